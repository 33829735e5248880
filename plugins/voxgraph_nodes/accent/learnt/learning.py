"""Learning an accent from its speakers' sounds."""

from collections.abc import Sequence

import numpy as np

from voxgraph import Corpus, internal
from voxgraph_nodes.accent.learnt.model import AccentModel, bundled_accents
from voxgraph_nodes.accent.learnt.sounds import BEFORE_R, SOUNDS, VOWELS
from voxgraph_nodes.accent.learnt.speaker import AVERAGE_F0_HZ, Speaker, shape
from voxgraph_nodes.accent.learnt.tokens import CAUSES, LENGTH, Lesson, Tokens

LEAST_SECONDS, LEAST_SPOKEN_SECONDS = 60, 30
ENOUGH_TOKENS = 30  # a speaker's further tokens of a sound count less and less, so that others are heard too
# As how many tokens the bundled accents count: for a sound itself, and for its effect on a neighbour.
SOUND_PRIOR, NEIGHBOUR_PRIOR = 2, 30
R_SOUNDS = np.flatnonzero(np.isin(SOUNDS, ("ER", "LETTER", *BEFORE_R.values())))


@internal
def learn_accent(lessons: Corpus[Lesson]) -> AccentModel:
    """Learn how each sound is said, by ridge regression on the sound and its neighbours.

    Each speaker's voice is taken out first. What was seldom heard comes from the mixture of the bundled
    accents that is most like the speakers.
    """
    speakers = by_speaker(lessons)
    heard = [lesson for own in speakers for lesson in own]
    seconds = sum(lesson.seconds for lesson in heard)
    spoken = sum(np.exp(lesson.tokens.measures[:, 0, LENGTH]).sum() for lesson in heard)
    if seconds < LEAST_SECONDS or spoken < LEAST_SPOKEN_SECONDS:
        raise ValueError(
            f"the recordings last {int(seconds)} s without copies, of which {int(spoken)} s is speech. "
            "An accent needs at least a minute of running speech, and three are better. Give more recordings"
        )
    return fitted(speakers, bundled_accents())


def by_speaker(lessons: Corpus[Lesson]) -> list[list[Lesson]]:
    """Without copies. Where the speakers are not named, high voices are at least kept from low ones."""
    speakers: dict[str | bool, list[Lesson]] = {}
    for item in {item.value.digest: item for item in lessons.entries()}.values():
        is_high = bool(np.median(item.value.tokens.f0_hz) > AVERAGE_F0_HZ)
        speakers.setdefault(item.columns.get("speaker") or is_high, []).append(item.value)
    return list(speakers.values())


def fitted(speakers: Sequence[Sequence[Lesson]], known: Sequence[AccentModel]) -> AccentModel:
    """`known` are an accent that says every r, and one that does not."""
    american, british = (accent.weights.astype(np.float32) for accent in known)
    # The normal equations, and the sum of the speakers' own mixtures of the known accents.
    gram, moments, prior = np.zeros((CAUSES, CAUSES)), np.zeros(american.shape), np.zeros(american.shape)
    sounds, formants_hz = [], []
    for lessons in speakers:
        tokens = Tokens(*map(np.concatenate, zip(*(vars(lesson.tokens).values() for lesson in lessons))))
        speaker = Speaker.of(tokens, [american, british])
        shares = speaker.fits / (1 + np.bincount(tokens.sounds)[tokens.sounds] / ENOUGH_TOKENS)
        design = np.zeros((len(shares), CAUSES), np.float32)
        np.put_along_axis(design, tokens.causes, 1, axis=1)
        weighted = design.T * shares.astype(np.float32)
        gram += weighted @ design
        moments += np.tensordot(weighted, speaker.rest + tokens.predicted(speaker.weights), 1)
        prior += len(shares) * speaker.weights
        sounds.append(tokens.sounds)
        formants_hz += [lesson.formants_hz / speaker.ratio for lesson in lessons]
    said, hz = np.concatenate(sounds), np.concatenate(formants_hz)
    ridge = np.diag(np.where(np.arange(CAUSES) < len(SOUNDS), SOUND_PRIOR, NEIGHBOUR_PRIOR))
    wanted = moments + np.tensordot(ridge, prior / len(said), 1)
    weights = np.linalg.solve(gram + ridge, wanted.reshape(CAUSES, -1)).reshape(wanted.shape)
    nearest = min(known, key=lambda accent: np.mean(shape(weights - accent.weights)[R_SOUNDS] ** 2))
    medians = [np.nanmedian([*hz[said == n], nearest.formants_hz[n]], axis=0) for n in range(len(VOWELS))]
    heard = [lesson for lessons in speakers for lesson in lessons]
    return AccentModel(
        labels=SOUNDS,
        trained_on=tuple(lesson.digest for lesson in heard),
        weights=weights.astype(np.float16),
        formants_hz=np.round(medians),
        counts=np.bincount(said, minlength=len(SOUNDS)),
        seconds=sum(lesson.seconds for lesson in heard),
        dictionary=nearest.dictionary,
    )
