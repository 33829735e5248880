"""What is known of one reading, frame by frame."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from voxgraph import Array, Frames, Segments, internal
from voxgraph_nodes.accent.envelope import BANDS_HZ, COLUMNS, continuous_pitch, level
from voxgraph_nodes.accent.tracks import blur, bridged, in_pieces, median, percentiles, sampled
from voxgraph_nodes.phones import is_pause
from voxgraph_nodes.voice.grid import voiced_at

LEAST_VOICE_SECONDS = 0.06
LONGEST_CLOSURE_SECONDS = 0.12  # a longer silence is a pause
SPEECH_RANGE_DB = 35
NOISE_PERCENTILE = 8
STEADY_FRAMES = 1.5  # the smoothing after which a level is compared with the background
NASALS = ("m", "n", "ng", "ŋ")
# The weight of each band in a frame's loudness: none for rumble, and more for weak hisses.
SPEECH_WEIGHTS = np.where(BANDS_HZ > 130, np.clip(BANDS_HZ / 1000, 0.3, 3), 0)
VOWEL_BANDS, HISS_BANDS = (BANDS_HZ > 200) & (BANDS_HZ < 2000), BANDS_HZ > 3000
# How much weaker than the usual voiced frame creak may be in the vowel bands, and how much more it may hiss.
CREAK_LEVEL_DB, CREAK_TILT_DB = 12, 8


@dataclass(frozen=True, eq=False)
class Reading:
    """Tracks on the clock of the envelope.

    Args:
        envelope: It may be in half precision, to save memory.
        f0_hz: Drawn across the unvoiced frames, so that none is missing.
        speech: False in pauses and breaths.
        background_db: The level of the noise in each band.
        variety: From 0 for one word, in which a vowel cannot be told from the voice, to 1 for a sentence.
        snr_db: What 0.1.0 saved in place of the background: how far each frame of each band stands above it.
    """

    envelope: Frames
    f0_hz: Array
    voiced: Array
    speech: Array
    nasal: Array
    background_db: Array = field(default_factory=lambda: np.empty(0))
    variety: float = 1
    snr_db: Array | None = None

    def __post_init__(self) -> None:
        if self.snr_db is not None and not len(self.background_db):
            object.__setattr__(self, "background_db", (self.envelope.data - self.snr_db).mean(axis=0))

    @cached_property
    def sonorant(self) -> Array:
        """The frames that are voiced, or as loud and as low as voiced ones. Creak has no pitch to find."""
        low, high = (level(self.envelope.data, bands) for bands in (VOWEL_BANDS, HISS_BANDS))
        usual = self.voiced & self.speech
        loud, dark = (track - median(track[usual]) for track in (low, low - high))
        return np.asarray(self.voiced | ((loud > -CREAK_LEVEL_DB) & (dark > -CREAK_TILT_DB)))

    def shaped(self, data: Array) -> "Reading":
        """The same, with these levels as its envelope."""
        return replace(self, envelope=replace(self.envelope, data=data))

    def frames(self, **tracks: Array) -> Frames:
        """Named tracks on this reading's clock."""
        return Frames(np.column_stack(list(tracks.values())), self.envelope.clock, tuple(tracks))


@internal
def reading(envelope: Frames, pitch: Frames, phones: Segments) -> Reading:
    """Gather a reading's envelope and pitch, and tell its speech from its pauses and background noise."""
    if envelope.columns != COLUMNS:
        raise ValueError("these frames are not a spectral envelope. Take them from the node 'envelope'")
    times, step = envelope.times, envelope.clock.step
    voiced = voiced_at(pitch, times)
    spoken = labelled(phones, lambda label: not is_pause(label), times)
    nasal = labelled(phones, lambda label: label.casefold() in NASALS, times)
    if np.sum(voiced & spoken) * step < LEAST_VOICE_SECONDS:
        raise ValueError(
            f"the recording has under {LEAST_VOICE_SECONDS} s of voiced speech. "
            "Is it silent, whispered or only noise?"
        )
    loudness = blur(level(envelope.data, SPEECH_WEIGHTS), 2)
    quiet, loud = percentiles(loudness, 4), percentiles(loudness[voiced], 92)
    # Speech lies at least a quarter of the way from the quietest frames to the loudest vowels.
    audible = loudness >= max(quiet + (loud - quiet) / 4, loud - SPEECH_RANGE_DB)
    speech = bridged(audible & spoken, round(LONGEST_CLOSURE_SECONDS / step))
    steady = in_pieces(lambda db: blur(db, STEADY_FRAMES), envelope.data)[sampled(np.ones_like(speech))]
    background = percentiles(steady, NOISE_PERCENTILE)
    return Reading(envelope, continuous_pitch(pitch, times), voiced, speech, nasal, background)


def labelled(tier: Segments, test: Callable[[str], bool], times: Array) -> Array:
    """Whether each time lies in a segment whose label passes a test."""
    return np.asarray(np.array([*map(test, tier.labels), False])[tier.at(times)])


def check_clocks(source: Reading, *others: Frames) -> None:
    if any(len(other) != len(source.envelope) or other.clock != source.envelope.clock for other in others):
        raise ValueError("every input must be on the source's clock. Put the other reading through 'follow'")
