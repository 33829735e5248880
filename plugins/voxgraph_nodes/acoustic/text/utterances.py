"""The first step of alignment: a recording's transcript, cut into utterances and looked up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from voxgraph import Audio, Recording, Scorer, Transcript, flag, internal
from voxgraph_nodes.acoustic.any_scorer import acoustic_model
from voxgraph_nodes.acoustic.bundled import english_lexicon
from voxgraph_nodes.acoustic.text.asides import read_with_asides
from voxgraph_nodes.acoustic.text.lexicon import Lexicon
from voxgraph_nodes.acoustic.text.other_languages import (
    english_guesses,
    flag_other_language,
    given_phones,
    spelt_out,
)
from voxgraph_nodes.acoustic.text.words import Reader, Word
from voxgraph_nodes.phones import alphabet_of
from voxgraph_nodes.signal.voices import on_channel

SHORTEST_SECONDS = 0.05  # of an utterance
MOST_SIGNS_PER_SECOND = 200  # ten times the fastest speech


@dataclass(frozen=True, eq=False)
class Utterance:
    """Words that are said between two samples of a recording. A plain transcript is one utterance.

    Args:
        speaker: Who says them, if the transcript keeps several people apart.
        channel: The speaker's own, counted from 1, or None for the mixture.

    >>> from voxgraph.testing import tone
    >>> Utterance(4000, 12000, (Word("ah", (("AA",),)),)).sound(tone(rate=16000)).duration
    0.5
    """

    start_sample: int
    end_sample: int
    words: tuple[Word, ...]
    speaker: str = ""
    channel: int | None = None

    def sound(self, audio: Audio) -> Audio:
        """Its part of the recording."""
        return on_channel(audio, self.channel, slice(self.start_sample, self.end_sample))


@internal
def look_up_words(
    audio: Audio,
    transcript: Transcript | None = None,
    model: Scorer | None = None,
    lexicon: Lexicon | None = None,
    *,
    text: str = "",
    phones_column: str = "",
    asides: bool = False,
) -> list[Utterance]:
    """Find the ways to say each word of a transcript. This is the first step of `align`.

    With no transcript or text, the recording's own is used. Words are sought in `lexicon`, and then in the
    model's own lexicon or the bundled English one. The rest are guessed from their spelling.

    Args:
        text: The words themselves, in place of a transcript.
        phones_column: A manifest column that may give the phones, so that the words need not be known.
        asides: Mark titles, names, times, notes and false starts, which may not have been said.
    """
    own = None if model is None else acoustic_model(model).lexicon
    lexicons = [own] if lexicon is None else [lexicon, own]
    transcript = transcript_of(audio, transcript, text)
    if given := given_phones(audio, phones_column):
        return utterances_of(audio, transcript, [spelt_out(transcript.text, given), *lexicons])
    found = utterances_of(audio, transcript, lexicons, asides=asides)
    if own is not None:
        return found
    words = [word for utterance in found for word in utterance.words]
    if lexicon is None or alphabet_of(lexicon.phones) == "arpabet":
        flag_other_language(words)
        return found
    guesses = english_guesses(words, lexicon)
    return [replace(one, words=tuple(guesses.get(word, word) for word in one.words)) for one in found]


def transcript_of(audio: Audio, transcript: Transcript | None = None, text: str = "") -> Transcript:
    """The transcript that was given, else the recording's own."""
    if text.strip() and transcript:
        raise ValueError("give text= or transcript=, not both")
    if re.fullmatch(r"(?i)\S+\.(txt|lab|textgrid|eaf|cha|srt|vtt)", text.strip()):
        raise ValueError(f"text= is the words themselves. Give a file as transcript={text.strip()}")
    if text.strip():
        return Transcript(text)
    return transcript or own_transcript(audio, 'Give text="the words" or transcript=FILE, put')


def own_transcript(audio: Audio, advice: str = "Put") -> Transcript:
    """The transcript that was read with a recording."""
    if isinstance(audio, Recording) and audio.transcript:
        return audio.transcript
    if isinstance(audio, Recording) and audio.tiers:
        advice = f"Of the tiers {', '.join(audio.tiers.names)}, name one with audio.text_tier=NAME. {advice}"
    raise ValueError(
        f"there is no transcript. {advice} a transcript of the same name beside the recording, or use a "
        "manifest with a text column"
    )


def utterances_of(
    audio: Audio, transcript: Transcript, lexicons: Sequence[Lexicon | None], *, asides: bool = False
) -> list[Utterance]:
    """The utterances that have words. A lexicon of None is the bundled one."""
    if len(transcript.text) > MOST_SIGNS_PER_SECOND * max(audio.duration, 60):
        raise ValueError(f"{len(transcript.text):,} characters cannot be said in {audio.duration:.1f} s")
    reader = Reader([english_lexicon() if lexicon is None else lexicon for lexicon in lexicons])
    found, reached = [], dict[str, int]()
    for start, end, text, speaker in passages(transcript, audio.duration):
        if start > audio.duration:
            raise ValueError(
                f"an utterance starts at {start:g} s, but the recording ends at {audio.duration:g} s"
            )
        first = max(round(start * audio.rate), reached.get(speaker, 0))
        last = reached[speaker] = max(min(round(end * audio.rate), len(audio.samples)), first)
        words = read_with_asides(reader, text) if asides else reader.read(text)
        if words and transcript.utterances and last - first < SHORTEST_SECONDS * audio.rate:
            flag(f"the utterance at {start:.2f} s was left out: it has no time of its own")
        elif words:
            found.append(Utterance(first, last, tuple(words), speaker))
    if not found:
        raise ValueError("the transcript has no words")
    return found


def passages(transcript: Transcript, duration: float) -> list[tuple[float, float, str, str]]:
    """Each utterance's start, end, text and speaker. Those that meet, given their slack, are joined."""
    found: list[tuple[float, float, str, str]] = []
    latest: dict[str, int] = {}
    spans, slack = transcript.utterances or [(0.0, duration, transcript.text)], transcript.slack
    for (start, end, text), speaker in zip(spans, transcript.speakers or repeat("")):
        if slack and speaker in latest and start - slack < (earlier := found[latest[speaker]])[1]:
            first, last, said, _ = earlier
            found[latest[speaker]] = (first, max(end + slack, last), f"{said}\n{text}", speaker)
        else:
            latest[speaker] = len(found)
            found.append((start - slack, end + slack, text, speaker))
    return found
