"""Sidecars are the files of labels and text that lie beside a recording, under the same name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from voxgraph.formats.labels.line_formats import TIMIT_RATE, read_timit
from voxgraph.formats.labels.speakers import speech_tiers
from voxgraph.formats.labels.tiers import find_phones, labelled, phone_tier
from voxgraph.formats.labels.transcripts import (
    TEXT_SUFFIXES,
    is_timed,
    named_tiers,
    plain_transcript,
    tiers_transcript,
)
from voxgraph.formats.last_file import cache_last_file
from voxgraph.formats.sound.span import LENGTH_TOLERANCE_SECONDS, WHOLE, Span
from voxgraph.formats.text import read_text
from voxgraph.values.audio import Audio, Recording
from voxgraph.values.doubt import flag
from voxgraph.values.segments import Segments, Tiers, Transcript, cropped

LabelReader = Callable[[Path], Tiers]
_read_labels_once = cache_last_file(lambda path, read: read(path))


def read_recording(
    audio: Audio,
    id: str,
    columns: Mapping[str, str],
    named_transcript: Transcript | None,
    praat_clock: tuple[float, float] | None,
    readers: Sequence[tuple[str, LabelReader]],
    *paths: Path,
) -> Recording:
    """Join audio with its manifest row and its sidecars.

    Args:
        named_transcript: From the file that the manifest names.
        praat_clock: That of an MP3, unless the audio has its clocks.
        readers: The suffix and the reader of each of `paths`, in order of preference.
    """
    span = Span.parse(columns.get("start", ""), columns.get("end", ""))
    tier_name, text_tier_name = columns.get("tier", ""), columns.get("text_tier", "")
    if not isinstance(audio, Recording):
        audio = Recording(audio.samples, audio.rate)
    if praat_clock:
        audio = replace(audio, clocks=(praat_clock,))
    tiers, sidecar_text = _read_sidecars(audio, span, tier_name, readers, paths)
    phones, words = None, []
    if tiers is not None:
        phones = phone_tier(tiers, tier_name)
        words = named_tiers(tiers, text_tier_name) if text_tier_name else speech_tiers(tiers)
    texts_by_preference = [
        Transcript(columns.get("text", "")),
        named_transcript,
        None if words and text_tier_name else sidecar_text,
        tiers_transcript(words, readers[0][0]) if words else None,
    ]
    transcript = next((text for text in texts_by_preference if text is not None and text.text), None)
    clocks = audio.clocks if span == WHOLE else ()  # No other program has a stretch to itself.
    return replace(
        audio, id=id, columns=columns, transcript=transcript, tiers=tiers, phones=phones, clocks=clocks
    )


def _read_sidecars(
    audio: Recording,
    span: Span,
    tier_name: str,
    readers: Sequence[tuple[str, LabelReader]],
    paths: Sequence[Path],
) -> tuple[Tiers | None, Transcript | None]:
    """The tiers of the label files up to the first that has phones, and the first file of plain words.

    Labels that cannot be read are flagged, and no other file takes their place.
    """
    tiers: list[Segments] = []
    texts: list[Transcript] = []
    wants_labels, timit_rate = True, None
    for (suffix, read), path in zip(readers, paths):
        holds_labels = suffix not in TEXT_SUFFIXES
        try:
            if not holds_labels:
                text = read_text(path)
                holds_labels = is_timed(text, suffix)
            if not holds_labels:
                texts.append(plain_transcript(text, suffix))
            elif wants_labels or (suffix == ".wrd" and timit_rate):  # TIMIT's words go with its phones.
                if read is read_timit:
                    timit_rate = timit_rate or _timit_rate(path, audio, span)
                    found = read_timit(path, timit_rate)
                else:
                    found = read(path) if span == WHOLE else _read_labels_once(path, read)
                found = _fit_to_audio(found, audio, span)
                # The same speech in a second format is not a second speaker's.
                has_phones = find_phones(found) is not None
                if has_phones or not speech_tiers(Tiers(tuple(tiers))):
                    tiers += found
                wants_labels = wants_labels and not (tier_name or has_phones)
        except (ValueError, OSError) as error:
            # Flags are cached by content, so this one holds no folder.
            flag(f"{path.name} beside it was not used: {str(error).replace(str(path), 'it')}")
            if holds_labels:
                wants_labels = False
    # A text without times is the whole file's, and says nothing about a stretch of it.
    whole_text = next((text for text in texts if text.text and span == WHOLE), None)
    return Tiers(tuple(tiers)) if tiers else None, whole_text


def _timit_rate(path: Path, audio: Audio, span: Span) -> int:
    """The sound's own rate, unless the labels fit TIMIT's better because the sound was resampled."""
    if span != WHOLE or audio.rate == TIMIT_RATE:
        return audio.rate

    def misfit(rate: int) -> tuple[bool, float]:
        overrun = read_timit(path, rate).tiers[0].duration - audio.duration
        return overrun > LENGTH_TOLERANCE_SECONDS, abs(overrun)

    return min(audio.rate, TIMIT_RATE, key=misfit)


def _fit_to_audio(tiers: Tiers, audio: Recording, span: Span) -> Tiers:
    """Put the tiers on the clock of the stretch that was read, with its exact duration."""
    if span == WHOLE:
        last = max((float(labelled(tier).ends.max(initial=0)) for tier in tiers), default=0.0)
        if last > audio.duration + LENGTH_TOLERANCE_SECONDS:
            flag(f"its labels run to {last:g} s, but its sound lasts {audio.duration:g} s. Are they its own?")
    return cropped(tiers, span.start + audio.lag_of(tiers), audio.duration)
