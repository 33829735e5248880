"""Forced alignment: from a recording and its text to the times of its words and phones."""

from typing import Annotated

from voxgraph import Audio, Range, Scorer, Transcript, formerly
from voxgraph_nodes.acoustic.any_scorer import given_or_bundled
from voxgraph_nodes.acoustic.bundled import ALIGNER, Bundled
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import look_up_words, own_transcript
from voxgraph_nodes.acoustic.timing.channels import choose_channels
from voxgraph_nodes.acoustic.timing.paths import search_paths
from voxgraph_nodes.acoustic.timing.refining import Alignment, refine_boundaries
from voxgraph_nodes.acoustic.timing.scoring import score_states


@formerly(verbatim=True, bundled="0.1.0")
def align(
    audio: Audio,
    transcript: Transcript | None = None,
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    *,
    text: str = "",
    phones_column: str = "",
    least_confidence: Annotated[float, Range(0, 1)] = 0.4,
    for_training: bool = False,
    verbatim: bool | None = None,
    bundled: Bundled = ALIGNER,
) -> Alignment:
    """Find when each word and phone of a transcript is said.

    With no transcript or text, the recording's own is used. The model is any scorer of phones, by default
    the small English network. A lexicon adds words to the model's own, and overrules it. Names, notes and
    words that were not said are left out, and each speaker gets their own tiers.

    Args:
        text: The words themselves, in place of a transcript.
        phones_column: A manifest column that, where it is filled in, fixes the phones that are expected.
        least_confidence: A recording is flagged if any ten seconds of its speech fall below this, or any
            ten words in a row below half of it.
        for_training: Move boundaries the whole way to the changes of sound, and keep every short silence as
            a pause, so that a model trained on them does not inherit this one's habits. Only names and notes
            are left out.
        verbatim: Place every word as it is written, and leave nothing out. By default this is so only with a
            `phones_column`, which is for marking what should have been said.
        bundled: Which English model serves if none is given.

    >>> from voxgraph.testing import vowel
    >>> align(vowel(seconds=0.3), text="Ah!", least_confidence=0).phones.labels
    ('AA',)
    """
    if for_training and not (transcript or text.strip()):
        transcript = own_transcript(audio)  # whose refusal does not suggest one text for a whole corpus
    verbatim = bool(phones_column) and not for_training if verbatim is None else verbatim
    model = given_or_bundled(model, bundled)
    utterances = look_up_words(
        audio, transcript, model, lexicon, text=text, phones_column=phones_column, asides=not verbatim
    )
    utterances = choose_channels(audio, utterances, model)
    paths = search_paths(
        audio,
        utterances,
        score_states(audio, utterances, model),
        phones_column=phones_column,
        least_confidence=least_confidence,
        for_training=for_training,
        verbatim=verbatim,
    )
    return refine_boundaries(audio, paths, transcript, model)
