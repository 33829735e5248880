"""A reading's words and phones, from the best source that there is."""

from dataclasses import dataclass, replace

from voxgraph import Audio, Recording, Scorer, Scores, Segments, Tiers, Transcript, flag, internal
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.frame_classifiers.labelling import smooth
from voxgraph_nodes.phones import is_pause
from voxgraph_nodes.signal.spans import merged

SHORTEST_PAUSE_SECONDS = 0.12
OVERHANG_SECONDS = 0.05
LEAST_CONFIDENCE = 0.3  # The right text gives learners 0.4 or more, and a wrong one about 0.2.
RARE_SHARE = 0.01  # of the frames: no class counts as rarer


@dataclass(frozen=True, eq=False)
class Labels:
    """Pauses are gaps. Where the words are not known, `words` numbers the stretches between pauses."""

    words: Segments
    phones: Segments

    @property
    def tiers(self) -> Tiers:
        return Tiers((self.words, self.phones))

    @property
    def has_words(self) -> bool:
        return self.words.labels != tuple(str(n + 1) for n in range(len(self.words)))


@internal
def text_of(audio: Recording, transcript: Transcript | None = None, *, text: str = "") -> Transcript:
    """The words that were given, else those beside the recording or in its manifest, else none.

    Args:
        text: The words themselves, in place of a transcript.
    """
    if not (text.strip() or transcript or audio.transcript):
        return Transcript("")
    from voxgraph_nodes.acoustic.text.utterances import transcript_of

    return transcript_of(audio, transcript, text)


@internal
def label_reading(
    audio: Audio,
    posteriors: Scores | None = None,
    alignment: Tiers | None = None,
    transcript: Transcript | None = None,
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    *,
    text: str = "",
    rough: bool = False,
) -> Labels:
    """Words and phones: those of a TextGrid if there is one, else aligned to the text, else recognised.

    The TextGrid needs a tier `phones`, and may have a tier `words`. The model that aligns or recognises is
    any scorer of phones, by default the bundled English one. A wrong text is flagged and not used.

    Args:
        text: The words that were read.
        rough: It is the other reading, whose labels nobody reads. It may say more than the text, so its
            phones are the likeliest of its `posteriors`.
    """
    if alignment is None and not rough and (text.strip() or (transcript and transcript.text.strip())):
        alignment = aligned(audio, transcript, text, model, lexicon)
    if alignment is None:
        alignment = Tiers((likeliest(posteriors) if rough and posteriors else recognise(audio, model),))
    phones = spoken(alignment["phones"], "phones", audio)
    if "words" in alignment:
        return Labels(spoken(alignment["words"], "words", audio), phones)
    return Labels(phrases(phones), phones)


def aligned(
    audio: Audio, transcript: Transcript | None, text: str, model: Scorer | None, lexicon: Lexicon | None
) -> Tiers | None:
    """None if the text is not what was said. A file beside a recording may hold notes, in any language."""
    # Imported late, which saves a run with no text 10 ms.
    from voxgraph_nodes.acoustic.alignment import align
    from voxgraph_nodes.acoustic.text.utterances import transcript_of

    said = transcript_of(audio, transcript, text)
    words = said.text.split()
    if len(words) == 1:  # It is being practised, over and over.
        said = Transcript(" ".join(words * len(phrases(spoken(recognise(audio, model), "phones", audio)))))
    try:
        alignment = align(audio, said, model, lexicon, verbatim=True, bundled="network")
        if alignment.confidence >= LEAST_CONFIDENCE:
            return alignment.tiers
        flag("the text was not used, since it is not what was said")
    except ValueError as error:
        flag(f"the text was not used: {error}")
    return None


def likeliest(posteriors: Scores) -> Segments:
    """Each class is weighed against its usual share, or silence would take the closures and weak hisses."""
    odds = posteriors.data / (posteriors.data.mean(axis=0) + RARE_SHARE)
    return smooth(replace(posteriors, data=odds), window=5, share=0.5, passes=1)


def spoken(tier: Segments, name: str, audio: Audio) -> Segments:
    """A tier without its pauses."""
    if tier.points or abs(tier.duration - audio.duration) > OVERHANG_SECONDS:
        raise ValueError(
            f"the tier '{name}' must hold intervals over this recording's {audio.duration:.2f} s, but has "
            f"{'points' if tier.points else 'intervals'} over {tier.duration:.2f} s. Are these its labels?"
        )
    spans = ((start, end, label.strip()) for start, end, label in tier if not is_pause(label))
    return Segments.of(spans, tier.duration, name)


def phrases(phones: Segments) -> Segments:
    starts, ends = merged(phones.starts, phones.ends, SHORTEST_PAUSE_SECONDS)
    return Segments(starts, ends, tuple(str(n + 1) for n in range(len(starts))), phones.duration, "words")
