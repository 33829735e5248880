"""Jitter and shimmer: how much the length and the amplitude of glottal cycles vary from one to the next.

A term that is built from several neighbouring pulses counts for a span only if all of them lie in it.
"""

from typing import Annotated

import numpy as np

from voxgraph import Array, Audio, Duration, Range, Segments, Table, ms, thread_map
from voxgraph_nodes.signal.checks import check_source
from voxgraph_nodes.voice.intervals import Grouped, or_whole, ratio

# How many neighbouring cycles each measure compares.
JITTERS = {"local": 2, "rap": 3, "ppq5": 5}
SHIMMERS = {"local": 2, "apq3": 3, "apq5": 5, "apq11": 11}
AMPLITUDE_REACH = 0.2  # in periods, to either side of a pulse
BLOCK_PULSES = 4096

Period = Annotated[Duration, Range(above=ms(0), most=ms(100))]
Factor = Annotated[float, Range(above=1)]


def jitter(
    pulses: Segments,
    spans: Segments | None = None,
    *,
    shortest: Period = ms(0.1),
    longest: Period = ms(20),
    period_factor: Factor = 1.3,
) -> Table:
    """Praat's local, absolute, RAP and PPQ5 jitter, in a row for each span or one for the whole recording.

    Args:
        shortest: A shorter interval between pulses is not a period.
        longest: Nor is a longer one, which is taken for a voiceless stretch.
        period_factor: Neighbouring periods that differ by a greater factor are not compared.

    >>> times = np.cumsum([0.1, 0.0099, 0.0101, 0.0099, 0.0101])
    >>> points = Segments(times, times, ("",) * 5, duration=1.0, points=True)
    >>> jitter(points)["jitter_local"].round(3)
    array([0.02])
    """
    tier = or_whole(spans, pulses.duration)
    intervals, owners = np.diff(pulses.starts), common_span(tier.at(pulses.starts), 2)
    periods = as_periods(intervals, shortest, longest)
    steady = alike(periods, period_factor)
    # A period unlike the intervals on both sides of it is left out of the mean.
    unlike = ~alike(intervals, period_factor)
    isolated = (np.append(False, unlike) & np.append(unlike, False))[: len(periods)]
    stretches = np.append(0, np.cumsum(~steady))
    terms = {name: departures(periods, stretches, owners, count) for name, count in JITTERS.items()}
    mean = Grouped(len(tier), period=(np.where(isolated, np.nan, periods), owners), **terms).mean()
    columns = {f"jitter_{name}": mean[name] / mean["period"] for name in JITTERS}
    return Table(columns | {"jitter_absolute_s": mean["local"]})


def shimmer(
    audio: Audio,
    pulses: Segments,
    spans: Segments | None = None,
    *,
    shortest: Period = ms(0.1),
    longest: Period = ms(20),
    period_factor: Factor = 1.3,
    amplitude_factor: Factor = 1.6,
) -> Table:
    """Praat's local, dB, APQ3, APQ5 and APQ11 shimmer, in a row for each span or one for the whole recording.

    Args:
        shortest: A shorter interval between pulses is not a period.
        longest: Nor is a longer one, which is taken for a voiceless stretch.
        period_factor: A pulse between periods that differ by a greater factor is not measured.
        amplitude_factor: Neighbouring amplitudes that differ by a greater factor are not compared.

    >>> from voxgraph import stage
    >>> from voxgraph.testing import vowel
    >>> from voxgraph_nodes.voice.pulses import pulses
    >>> steady = vowel(100)
    >>> shimmer(steady, pulses(steady, stage("pitch")(steady)))["shimmer_local"].round(3)
    array([0.])
    """
    check_source(audio, pulses.duration, "the pulses")
    tier = or_whole(spans, pulses.duration)
    periods = as_periods(np.diff(pulses.starts), shortest, longest)
    regular = np.flatnonzero(alike(periods, period_factor))
    times, owners = pulses.starts[regular + 1], common_span(tier.at(pulses.starts), 3)[regular]
    size = amplitudes(audio, times, periods[regular], periods[regular + 1])
    steady = alike(size, amplitude_factor) & (np.diff(times) <= longest.seconds)
    stretches = np.append(0, np.cumsum(~steady))
    terms = {name: departures(size, stretches, owners, count) for name, count in SHIMMERS.items()}
    terms["db"] = departures(20 * np.log10(size), stretches, owners, 2)
    # Praat's mean leaves out the last amplitude.
    mean = Grouped(len(tier), size=(size[:-1], common_span(owners, 2)), **terms).mean()
    columns = {f"shimmer_{name}": mean[name] / mean["size"] for name in SHIMMERS}
    return Table(columns | {"shimmer_db": mean["db"]})


def as_periods(intervals: Array, shortest: Duration, longest: Duration) -> Array:
    """The intervals that can be periods. The others become missing."""
    if shortest >= longest:
        raise ValueError(f"shortest ({shortest}) must be less than longest ({longest})")
    return np.where((intervals >= shortest.seconds) & (intervals <= longest.seconds), intervals, np.nan)


def alike(values: Array, factor: float) -> Array:
    """Whether each value and the next are present and within a factor of each other."""
    return np.asarray((values[1:] <= factor * values[:-1]) & (values[:-1] <= factor * values[1:]))


def common_span(owners: Array, count: int) -> Array:
    """The span that holds all of each run of `count` neighbours, or -1. `owners` has the span of each."""
    last = owners[count - 1 :]
    return np.where(owners[: len(last)] == last, last, -1)


def departures(values: Array, stretches: Array, owners: Array, count: int) -> tuple[Array, Array]:
    """Each value's distance from the mean of `count` around it (for two, from the next), and its span.

    Args:
        stretches: Numbers the unbroken stretches. Values are compared only within one.
    """
    if len(values) < count:
        return values[:0], owners[:0]
    weights = np.array([1.0, -1.0]) if count == 2 else np.eye(count)[count // 2] - 1 / count
    unbroken = stretches[count - 1 :] == stretches[: 1 - count]
    return np.abs(np.correlate(values, weights)), np.where(unbroken, common_span(owners, count), -1)


def amplitudes(audio: Audio, times: Array, before: Array, after: Array) -> Array:
    """The root mean square around each pulse, under a Hann window a fifth of a period to either side."""
    reaches = (AMPLITUDE_REACH * audio.rate * np.array([before, after])).astype(np.float32)
    centres, taps = times * audio.rate - 0.5, np.arange(int(reaches.sum(axis=0).max(initial=0)) + 1)

    def mean_squares(start: int) -> Array:
        """The arrays are taps by pulses."""
        centre, (left, right) = (
            centres[start : start + BLOCK_PULSES],
            reaches[:, start : start + BLOCK_PULSES],
        )
        first = np.ceil(centre - left).astype(int)
        distance = (first - centre).astype(np.float32) + taps.astype(np.float32)[:, None]
        window = 1 + np.cos(np.pi * np.minimum(np.maximum(distance / -left, distance / right), 1))
        sound = audio.samples.take(first + taps[:, None], mode="clip") * window
        return ratio(np.square(sound).sum(axis=0), np.square(window).sum(axis=0))

    found = np.concatenate([np.empty(0), *thread_map(mean_squares, range(0, len(times), BLOCK_PULSES))])
    return np.asarray(np.sqrt(np.where(found > 0, found, np.nan)))
