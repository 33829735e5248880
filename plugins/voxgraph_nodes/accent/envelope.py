"""The spectral envelope: a voice's spectrum without its harmonics, in dB at fixed frequencies."""

from functools import cache

import numpy as np

from voxgraph import Array, Audio, Clock, Frames, thread_map
from voxgraph_nodes.accent.tracks import blur, compact_type, median
from voxgraph_nodes.signal.checks import check_samples
from voxgraph_nodes.signal.fourier import padded, transform
from voxgraph_nodes.signal.mel import to_hz, to_mel
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.signal.spans import by_blocks, excerpt, overlapping
from voxgraph_nodes.signal.spectra import fft_size
from voxgraph_nodes.voice.grid import voiced_at

RATE, HOP = 16000, 80
BANDS_HZ = to_hz(np.linspace(0, 1, 80) * to_mel(np.array(RATE / 2)))
BAND_WIDTHS_HZ = np.gradient(BANDS_HZ)
COLUMNS = tuple(f"{hz:.0f}" for hz in BANDS_HZ)
SILENT_DB = -140.0
PERIODS = 3
UNVOICED_HZ = (130, 250)  # the pitches whose windows serve where there is none
PITCH_RANGE_HZ = (40, 1000)
MARGIN = PERIODS * RATE // PITCH_RANGE_HZ[0]  # the longest window
BLOCK_FRAMES = 1600


def envelope(audio: Audio, pitch: Frames, *, compact: bool = False) -> Frames:
    """The spectral envelope in dB every 5 ms, at 80 mel-spaced frequencies up to 8 kHz.

    A window of three periods gives the same spectrum wherever it falls in the period, and a mean over one
    harmonic spacing removes the harmonics, as in Morise's CheapTrick. Columns are named in Hz.

    Args:
        compact: Keep over two minutes of it in half precision, which holds a level to 0.06 dB.

    >>> import voxgraph
    >>> from voxgraph.testing import vowel
    >>> sound = vowel(formants_hz=(700, 1200, 2600))
    >>> shape = envelope(sound, voxgraph.stage("pitch")(sound))
    >>> abs(int(shape.columns[shape.data[100].argmax()]) - 700) < 50
    True
    """
    check_samples(audio, needed=1)
    samples = resample(audio, rate=RATE).samples
    clock = Clock(RATE, HOP, HOP, audio.duration, -HOP // 2)
    times = clock.times(np.arange(len(samples) // HOP + 1))
    f0_hz = window_pitch(continuous_pitch(pitch, times), voiced_at(pitch, times))
    dtype = compact_type(len(times)) if compact else np.float32
    return Frames(band_levels(samples, f0_hz, dtype), clock, COLUMNS)


def window_pitch(f0_hz: Array, voiced: Array) -> Array:
    """The pitch that each frame's window is made for."""
    return np.where(voiced, f0_hz, np.clip(median(f0_hz), *UNVOICED_HZ))


def band_levels(samples: Array, f0_hz: Array, dtype: type = np.float32) -> Array:
    """A row of the envelope for each pitch, a hop apart from the first sample on."""
    # Frames whose pitch is the same to the semitone share a window and a smoothing matrix.
    semitones = np.rint(12 * np.log2(f0_hz.clip(*PITCH_RANGE_HZ))).astype(int)
    db: Array = np.empty((len(f0_hz), len(BANDS_HZ)), dtype)

    def fill(first: int) -> None:
        block = semitones[first : first + BLOCK_FRAMES]
        sound = excerpt(samples, first * HOP - MARGIN, (first + len(block)) * HOP + MARGIN)
        for semitone in np.flatnonzero(np.bincount(block)):
            analysis, rows = analysis_at(int(semitone)), np.flatnonzero(block == semitone)
            width = len(analysis.taper)
            db[first + rows] = analysis(overlapping(sound[MARGIN - width // 2 :], width, HOP)[rows])

    list(thread_map(fill, range(0, len(db), BLOCK_FRAMES)))
    return db


class BandAnalysis:
    """From windows of a voice at one pitch to the power density in each band, in dB."""

    def __init__(self, f0_hz: float) -> None:
        taper = np.hanning(round(PERIODS * RATE / f0_hz) | 1)
        self.taper = (taper / np.linalg.norm(taper)).astype(np.float32)
        self.size = fft_size(len(taper) * 5 // 4)
        bin_hz = RATE / self.size
        # Below the first harmonic a voice tells nothing of its envelope, so that harmonic's level is held.
        centres, reach = np.maximum(BANDS_HZ, 0.9 * f0_hz), np.maximum(f0_hz / 2, 0.7 * BAND_WIDTHS_HZ)
        distance = np.abs(np.arange(self.size // 2 + 1)[:, None] * bin_hz - centres)
        shares = np.clip((reach - distance) / bin_hz + 0.5, 0, 1)
        self.means = (shares / shares.sum(axis=0) * self.size**2).astype(np.float32)

    def __call__(self, windows: Array) -> Array:
        offsets = windows @ (self.taper / self.taper.sum())
        spectra = transform(padded((windows - offsets[:, None]) * self.taper, self.size))
        return to_db(np.square(np.abs(spectra)) @ self.means)


@cache
def analysis_at(semitone: int) -> BandAnalysis:
    return BandAnalysis(2 ** (semitone / 12))


def continuous_pitch(pitch: Frames, times: Array) -> Array:
    """The pitch at each time, drawn straight across the unvoiced stretches."""
    f0_hz = pitch.column("f0_hz")
    voiced = f0_hz > 0
    if not voiced.any():
        return np.full(len(times), float(UNVOICED_HZ[0]))
    return np.asarray(np.exp(np.interp(times, pitch.times[voiced], np.log(f0_hz[voiced]))))


def to_db(power: Array) -> Array:
    return np.asarray(np.float32(10 / np.log(10)) * np.log(power + np.float32(10 ** (SILENT_DB / 10))))


def to_power(db: Array) -> Array:
    return np.asarray(np.exp(db * np.float32(np.log(10) / 10)))


def level(db: Array, weights: Array | float = 1.0) -> Array:
    """The level in dB of each row of an envelope, with a weight for each band."""
    shares = np.float32(weights * BAND_WIDTHS_HZ / (RATE / 2))
    powers = by_blocks(lambda rows: to_power(rows) @ shares, db.reshape(-1, len(BANDS_HZ)))
    return to_db(powers.reshape(db.shape[:-1]))


def band_blur(bands: float) -> Array:
    """The matrix that smooths the rows of an envelope by a Gaussian whose deviation is so many bands."""
    return blur(np.eye(len(BANDS_HZ)), bands).T


def regridded(known_hz: Array, wanted_hz: Array) -> Array:
    """The matrix that takes values at some frequencies to others, by straight lines. The ends are held."""
    places = np.arange(len(known_hz))
    return np.asarray(
        np.maximum(1 - np.abs(places[:, None] - np.interp(wanted_hz, known_hz, places)), 0), np.float32
    )
