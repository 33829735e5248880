"""The third step of alignment: how well each frame fits each state and phone."""

from collections.abc import Sequence
from dataclasses import dataclass

from voxgraph import Audio, Scorer, Scores, internal, thread_map
from voxgraph_nodes.acoustic.any_scorer import given_or_bundled
from voxgraph_nodes.acoustic.bundled import ALIGNER, Bundled
from voxgraph_nodes.acoustic.text.utterances import Utterance


@dataclass(frozen=True, eq=False)
class StateScores:
    """One utterance's scores, with times counted from its start.

    Args:
        states: Log-likelihoods of three states for each phone, and last of silence.
        phones: The probability of each phone, and last of silence.
        allows_gaps: Whether a search may pass over sound or words. With a model of 0.1.0 it places them all.

    >>> from voxgraph.testing import silence
    >>> (scores,) = score_states(silence(), [Utterance(0, 16000, ())])
    >>> scores.states.columns[:4], scores.phones.columns[:2]
    (('AA_1', 'AA_2', 'AA_3', 'AE_1'), ('AA', 'AE'))
    """

    states: Scores
    phones: Scores
    allows_gaps: bool = True


@internal
def score_states(
    audio: Audio, utterances: Sequence[Utterance], model: Scorer | None = None, *, bundled: Bundled = ALIGNER
) -> list[StateScores]:
    """Score every frame of each utterance, with no regard to its words. This is the third step of `align`.

    Args:
        model: Any scorer of phones.
        bundled: Which English model serves if none is given.
    """
    acoustic = given_or_bundled(model, bundled)

    def scored(utterance: Utterance) -> StateScores:
        states = acoustic.evidence(utterance.sound(audio))
        return StateScores(states, acoustic.phone_posteriors(states), allows_gaps=acoustic.learnt_boundaries)

    # The first goes alone, so that a model which loads itself when first used does so in one thread.
    return [*map(scored, utterances[:1]), *thread_map(scored, utterances[1:])]
