"""The labels and text that lie beside a recording, under the same name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from voxgraph.formats.labels.tiers import labelled, phone_tier
from voxgraph.formats.labels.timed import TIMIT_RATE, read_timit
from voxgraph.formats.labels.transcripts import is_timed, plain, spoken, word_tier
from voxgraph.formats.latest import keeping_latest
from voxgraph.formats.sound.span import WHOLE, Span
from voxgraph.formats.text import read_text
from voxgraph.values.audio import Audio, Recording
from voxgraph.values.doubt import flag
from voxgraph.values.segments import Segments, Tiers, Transcript

OVERRUN = 0.25  # Seconds by which labels may outlast their sound, as decoders of MP3 disagree on its length.
TEXTS = (".lab", ".txt")

Sources = Sequence[tuple[str, Callable[[Path], Tiers]]]
_kept_labels = keeping_latest(lambda path, read: read(path))


def read_recording(
    audio: Audio,
    id: str,
    columns: Mapping[str, str],
    given: Transcript | None,
    sources: Sources,
    *paths: Path,
) -> Recording:
    """Audio with what is known about it.

    Args:
        given: The transcript from a file that the manifest names.
        sources: The suffix and the reader of each of `paths`, in order of preference.
    """
    span = Span.parse(columns.get("start", ""), columns.get("end", ""))
    tier, text_tier = columns.get("tier", ""), columns.get("text_tier", "")
    tiers, beside = _read_files(audio, span, tier, sources, paths)
    phones = words = None
    if tiers is not None:
        phones = phone_tier(tiers, tier)
        words = tiers[text_tier] if text_tier else word_tier(tiers)
    texts = [
        Transcript(columns.get("text", "")),
        given,
        None if words is not None and text_tier else beside,
        None if words is None else spoken(words),
    ]
    transcript = next((text for text in texts if text is not None and text.text), None)
    return Recording(
        audio.samples, audio.rate, id=id, columns=columns, transcript=transcript, tiers=tiers, phones=phones
    )


def _read_files(
    audio: Audio, span: Span, tier: str, sources: Sources, paths: Sequence[Path]
) -> tuple[Tiers | None, Transcript | None]:
    """The label files up to the first that has phones, and the first file of words.

    Labels that cannot be read are flagged, and no other file takes their place.
    """
    tiers: list[Segments] = []
    texts: list[Transcript] = []
    settled, timit_rate = False, None
    for (suffix, read), path in zip(sources, paths):
        timed = suffix not in TEXTS
        try:
            if not timed and not (timed := is_timed(text := read_text(path), suffix)):
                texts.append(plain(text))
            elif not settled or (suffix == ".wrd" and timit_rate):
                if read is read_timit:
                    timit_rate = timit_rate or _timit_rate(path, audio, span)
                    found = read_timit(path, timit_rate)
                else:
                    found = read(path) if span == WHOLE else _kept_labels(path, read)
                found = _fitted(found, audio, span)
                tiers += found
                settled = settled or bool(tier) or phone_tier(found) is not None
        except (ValueError, OSError) as error:
            # Flags are cached by content, so this one holds no path.
            flag(f"the {suffix} file beside it was not used: {str(error).replace(str(path), 'it')}")
            settled = settled or timed
    # A text without times is the whole file's, and says nothing about a stretch of it.
    whole_text = next((text for text in texts if text.text and span == WHOLE), None)
    return Tiers(tuple(tiers)) if tiers else None, whole_text


def _timit_rate(path: Path, audio: Audio, span: Span) -> int:
    """Samples count at the sound's rate, unless they fit TIMIT's own better: the sound was resampled."""
    if span != WHOLE or audio.rate == TIMIT_RATE:
        return audio.rate
    ends = {rate: read_timit(path, rate).tiers[0].duration for rate in (audio.rate, TIMIT_RATE)}
    return min(
        ends, key=lambda rate: (ends[rate] > audio.duration + OVERRUN, abs(ends[rate] - audio.duration))
    )


def _fitted(tiers: Tiers, audio: Audio, span: Span) -> Tiers:
    """On the clock of the stretch that was read, and of its exact duration."""
    last = max((float(labelled(tier).ends.max(initial=0)) for tier in tiers if span == WHOLE), default=0.0)
    if last > audio.duration + OVERRUN:
        flag(f"its labels run to {last:g} s, but its sound lasts {audio.duration:g} s. Are they its own?")
    return Tiers(tuple(_cropped(tier, span.start, audio.duration) for tier in tiers))


def _cropped(tier: Segments, start: float, duration: float) -> Segments:
    starts, ends = (tier.starts - start).clip(0, duration), (tier.ends - start).clip(0, duration)
    instant = (tier.starts == tier.ends) & (starts == tier.starts - start)
    # A rounded `start` leaves a sliver of the label before, which is not spoken here.
    whole = ends - starts >= (tier.ends - tier.starts).clip(max=0.002) / 2
    rows = (instant | (whole & (ends > starts))).nonzero()[0]
    labels = tuple(tier.labels[row] for row in rows)
    return replace(tier, starts=starts[rows], ends=ends[rows], labels=labels, duration=duration)
