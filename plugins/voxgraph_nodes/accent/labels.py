"""A reading's words and phones, from the best source that there is."""

from dataclasses import dataclass

from voxgraph import Audio, Scorer, Scores, Segments, Tiers, Transcript, internal
from voxgraph_nodes.acoustic.alignment import align
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.utterances import transcript_of
from voxgraph_nodes.frame_classifiers.labelling import smooth
from voxgraph_nodes.phones import is_pause
from voxgraph_nodes.signal.spans import merged

SHORTEST_PAUSE_SECONDS = 0.12
OVERHANG_SECONDS = 0.05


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
    any scorer of phones, by default the bundled English one.

    Args:
        text: The words that were read.
        rough: In place of recognition, take each frame's likeliest phone from `posteriors`, which is quick.
            The times of a transcript's utterances are ignored, as they are those of the other reading.
    """
    if alignment is None and len(text.split()) == 1:
        # One word is being practised. The source says it over and over, and the other reader may say more.
        word = transcript_of(audio, transcript, text).text  # which refuses the name of a file
        text = "" if rough else f"{word} " * len(phrases(spoken(recognise(audio, model), "phones", audio)))
    if alignment is None and (text.strip() or transcript):
        if rough and transcript:
            transcript = Transcript(transcript.text)
        alignment = align(audio, transcript, model, lexicon, text=text, verbatim=True).tiers
    elif alignment is None and rough and posteriors:
        alignment = Tiers((smooth(posteriors, window=5, share=0.5, passes=1),))
    elif alignment is None:
        alignment = Tiers((recognise(audio, model),))
    phones = spoken(alignment["phones"], "phones", audio)
    if "words" in alignment:
        return Labels(spoken(alignment["words"], "words", audio), phones)
    return Labels(phrases(phones), phones)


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
