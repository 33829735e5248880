"""Taking the voice out of the other reading, so that what still differs from the source is accent.

What holds throughout a reading is taken for voice, microphone and room. What differs from one sound to the
next is taken for accent.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from voxgraph import Array, internal
from voxgraph_nodes.accent.envelope import BANDS_HZ, band_blur, level, regridded
from voxgraph_nodes.accent.reading import Reading, check_clocks
from voxgraph_nodes.accent.tracks import blur, in_pieces, median, percentiles, ramp, sampled, widened

RATIOS = np.exp(np.linspace(-0.4, 0.4, 41))  # those that are tried, from 0.67 to 1.49
FORMANT_BANDS = (BANDS_HZ > 250) & (BANDS_HZ < 4500)
PERCENTILES = np.linspace(2, 98, 7)
FORMANTS_WITH_PITCH = 0.27  # women's formants are some 17% above men's, and their pitch 80%
EMPTY_DB = 55  # a band that never comes this near the strongest holds nothing
VOWEL_RANGE_DB = 6  # voiced frames further below their median are nasals and voiced consonants
LARGEST_WIDENING = 3  # of a pitch range
FEWEST_FRAMES = 10
BROAD_BANDS = 10
HIGH_VOICE_HZ, HIGHER_VOICE, UNSEEN_HARMONICS = (200, 250), (1.3, 1.6), 1.8
NASAL_SHARE = 0.2  # of a difference between two nasals. The rest is the shape of the nose.
ACCENT_SHARE = 0.92  # of any difference. The whole of it would change more words.

# Matrices that keep what is accent in a difference of shape. A vowel's lies in its first three formants,
# whose peaks are sharpened since the envelope has blunted them. Above them, in its lowest harmonics, and in
# the fine shape of a consonant lies the voice.
FORMANTS = ramp(BANDS_HZ, 150, 300) * ramp(BANDS_HZ, 5600, 4500)
SHARP = 1.4 * band_blur(0) - 0.4 * band_blur(2)
VOWEL_ACCENT = FORMANTS * (SHARP + (band_blur(4) - SHARP) * ramp(BANDS_HZ, 2400, 3400))
CONSONANT_ACCENT = np.maximum(FORMANTS, 0.7) * band_blur(1.2)


@internal
def tract_ratio(source: Reading, accent: Reading) -> float:
    """How much higher the other reader's formants lie: the source's vocal tract length over theirs.

    It is the mean of two estimates: the factor that brings their vowels closest, which an accent can
    mislead, and the one that is usual for their two pitches. For a single word it is the second.
    """
    rows = sampled(both_voiced(source, accent))
    usual = median(accent.f0_hz[rows] / source.f0_hz[rows]) ** FORMANTS_WITH_PITCH
    loudness = level(source.envelope.data[rows])
    rows = rows[loudness >= median(loudness) - VOWEL_RANGE_DB]
    own, other = (widened(side.envelope.data[rows]) for side in (source, accent))
    best = closest_ratio(own, other)
    return float(usual * (best / usual) ** (accent.variety / 2))


def closest_ratio(fixed: Array, moved: Array) -> float:
    """What the frequencies of some rows of an envelope are divided by, to be most like other rows.

    Each side's mean and each row's level are left out, since they say nothing of where the formants lie.
    """
    fixed, moved = fixed - fixed.mean(axis=0), moved - moved.mean(axis=0)
    squares, products = moved.T @ moved, moved.T @ fixed[:, FORMANT_BANDS]

    def misfit(ratio: float) -> float:
        """The summed squares of `moved @ scaling - fixed`, less those of `fixed`, which never change."""
        scaling = regridded(BANDS_HZ, BANDS_HZ[FORMANT_BANDS] * ratio)
        scaling -= scaling.mean(axis=1, keepdims=True)
        return float(np.vdot(scaling, squares @ scaling - 2 * products))

    return float(min(RATIOS, key=misfit))


@internal
def scale_formants(reading: Reading, ratio: float) -> Reading:
    """Divide a reading's formant frequencies by a ratio, as if its vocal tract were that much longer."""
    if not 0.5 <= ratio <= 2:
        raise ValueError(f"ratio is from 0.5 to 2, not {ratio}")
    scaling = regridded(BANDS_HZ, BANDS_HZ * ratio)
    scaled = reading.shaped(in_pieces(lambda db: db @ scaling, reading.envelope.data))
    return replace(scaled, background_db=reading.background_db @ scaling)


@internal
def revoice(source: Reading, accent: Reading) -> Reading:
    """The other reading as the source's voice would give it: the target of the conversion.

    In each band, vowels and noises apart, levels are mapped so that their distribution becomes the
    source's. That takes out the voice's colour, the microphone and the depth of the noise. Nasals, the lowest
    harmonics and the higher formants mostly stay the source's. Pitch is brought to its median and range.
    """
    voiced = both_voiced(source, accent)
    vowels, noises = source.sonorant & accent.sonorant, ~source.sonorant & ~accent.sonorant
    as_vowel = equaliser(source, accent, vowels)
    as_noise = (
        equaliser(source, accent, noises) if np.sum(noises & accent.speech) >= FEWEST_FRAMES else as_vowel
    )
    # Where the other recording is empty, as above a telephone's band, it has nothing to teach.
    tops = percentiles(accent.envelope.data[sampled(accent.speech)], 98)
    empty = tops < tops.max() - EMPTY_DB

    def revoiced(own: Array, other: Array, noisy: Array, *tracks: Array) -> Array:
        target = (1 - noisy) * as_vowel(other) + noisy * as_noise(other)
        target = accent_only(np.where(empty, own, target), own, *tracks)
        return np.where(empty, own, own + ACCENT_SHARE * (target - own))

    data = in_pieces(
        revoiced,
        source.envelope.data,
        accent.envelope.data,
        blur(~source.sonorant, 2)[:, None],
        blur(vowels, 2),
        source.nasal & accent.nasal,
        unseen_below_hz(source, accent),
    )
    f0_hz = in_range(accent.f0_hz, source.f0_hz, voiced)
    return replace(accent.shaped(data), f0_hz=f0_hz, background_db=source.background_db)


def accent_only(target: Array, own: Array, vocalic: Array, nasal: Array, unseen_hz: Array) -> Array:
    """The source's envelope at the target's level, with those differences in shape that are accent."""
    wanted_level = level(target)
    shape = target - own
    shape -= (wanted_level - level(own))[:, None]
    shape[nasal] *= NASAL_SHARE
    shape *= ramp(BANDS_HZ / (unseen_hz[:, None] + 1), 0.8, 1.3)
    result = shape @ (VOWEL_ACCENT - CONSONANT_ACCENT)
    result *= vocalic[:, None]
    result += shape @ CONSONANT_ACCENT
    result += own
    result += (wanted_level - level(result))[:, None]
    return np.asarray(result)


def unseen_below_hz(source: Reading, accent: Reading) -> Array:
    """For each frame, the frequency below which the other reader's harmonics are too few to show a formant.

    It is 0 unless that voice is high, and far higher than the source's.
    """
    high = ramp(accent.f0_hz, *HIGH_VOICE_HZ) * ramp(accent.f0_hz / source.f0_hz, *HIGHER_VOICE)
    return blur(UNSEEN_HARMONICS * accent.f0_hz * high * accent.voiced, 2)


def both_voiced(source: Reading, accent: Reading) -> Array:
    check_clocks(source, accent.envelope)
    voiced = accent.speech & source.voiced & accent.voiced
    if voiced.sum() < FEWEST_FRAMES:
        raise ValueError("the two readings have too little voiced speech in common. Record a whole sentence")
    return np.asarray(voiced)


def equaliser(source: Reading, accent: Reading, chosen: Array) -> Callable[[Array], Array]:
    """The map of each band's levels that gives the other reader's chosen frames the source's percentiles.

    Without variety that would take the vowel out with the voice, so only the broad slope is then matched.
    """
    rows = sampled(chosen & accent.speech)
    given, wanted = (percentiles(side.envelope.data[rows], PERCENTILES).T for side in (accent, source))
    slope = blur((wanted - given).mean(axis=1), BROAD_BANDS)[:, None]
    moves = slope + accent.variety * (wanted - given - slope)
    return lambda db: db + np.array(list(map(np.interp, db.T, given, moves)), np.float32).T


def in_range(other_hz: Array, own_hz: Array, voiced: Array) -> Array:
    """A pitch contour with the median and the spread of another."""
    (low, middle, high), (own_low, own_middle, own_high) = (
        percentiles(np.log(hz[voiced]), [15, 50, 85]) for hz in (other_hz, own_hz)
    )
    scale = min((own_high - own_low + 0.01) / (high - low + 0.01), LARGEST_WIDENING)
    return np.asarray(np.exp(own_middle + (np.log(other_hz) - middle) * scale))
