"""How a speaker would say the same sounds in a learnt accent."""

from dataclasses import dataclass, replace

import numpy as np

from voxgraph import Array, Frames, Segments, internal
from voxgraph_nodes.accent.envelope import BANDS_HZ, band_blur, level
from voxgraph_nodes.accent.learnt.model import AccentModel
from voxgraph_nodes.accent.learnt.speaker import Speaker, group_means, scaling, size_db
from voxgraph_nodes.accent.learnt.tokens import BANDS, LENGTH, POINTS, VOICING
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.revoicing import FORMANTS
from voxgraph_nodes.accent.tracks import blur, ramp, rows_at, soft_limit

# An average takes in slurred tokens and blurs their formants, so two averages differ less than two clear
# tokens do. These factors on their difference were tuned by the figures in docs/accent.md.
RESONANT_GAIN, CONSONANT_GAIN, LEVEL_GAIN, LENGTH_GAIN, VOICING_GAIN = 3, 1.1, 1.4, 1.2, 1.5
MOST_EXTRA_DB = 3.5  # that the first may add. With more, a vowel that moves far would become another.
# With less to learn from, a difference is partly chance or one teacher's habit, and is taken more gently.
ENOUGH_TOKENS, ENOUGH_SECONDS, CHANCE_DB = 30, 600, 1
SHARPEN = 1.2 * (band_blur(0) - band_blur(3)) * ramp(BANDS_HZ, 250, 500)
SMOOTH = band_blur(4) - band_blur(0)
# As a sound's difference in shape rises through these, it goes from kept to replaced: that between the two
# accents, or that of the speaker's own tokens, which for a native seldom reaches 2 dB.
ACCENTS_APART_DB, HABITS_APART_DB = (0.8, 2), (2, 3)
# A label that may be wrong is worth acting on only where much is to be gained: these are two differences in
# dB, and the shares of them that are taken. Toward American, more makes up for the r's that are missed.
GUESSED_SHARES = {"british": ((1.5, 3), (0, 1)), "american": ((1.2, 2.6), (0, 1.4))}
HABIT_DOUBT = 4  # tokens
# Deviations of smoothing, in frames of 5 ms. What flickers faster than the second is the voice's own.
JOIN_FRAMES, FLICKER_FRAMES = 2, 2.5
HIGH_FORMANTS = ramp(BANDS_HZ, 3100, 3700)  # in the average voice


@dataclass(frozen=True, eq=False)
class Aim:
    """On the source's clock.

    Args:
        target: The source as it should sound.
        match: The `pace` that is wanted, and the `trust` in each frame's label.
        formants: The accent's own F1 to F3 for each vowel, scaled to the source's vocal tract.
    """

    target: Reading
    match: Frames
    formants: Frames


class Timeline:
    """Spreads what is known at the points of the tokens over the frames of their recording."""

    def __init__(self, source: Reading, sounds: Segments, speaker: Speaker) -> None:
        times, firsts = source.envelope.times, POINTS * np.arange(len(sounds))
        edges, points = np.c_[sounds.starts, sounds.ends], np.c_[firsts, firsts + POINTS] - 0.5
        self.tokens, self.positions = sounds.at(times), np.interp(times, edges.ravel(), points.ravel())
        self.trust = source.speech & np.append(speaker.fits, False)[self.tokens]

    def track(self, values: Array) -> Array:
        """From tokens by points by columns to frames by columns. An axis of one point holds for all."""
        points = np.broadcast_to(values, (len(values), POINTS, values.shape[2]))
        return rows_at(points.reshape(len(values) * POINTS, -1).astype(np.float32), self.positions)

    def change(self, values: Array) -> Array:
        """A smooth `track`, which is 0 where the label is not trusted."""
        return blur(self.track(values) * self.trust[:, None], JOIN_FRAMES)


@internal
def aim_at_accent(
    source: Reading, sounds: Segments, speaker: Speaker, accent: AccentModel, has_words: bool = True
) -> Aim:
    """The source's target in a learnt accent. It changes only as far as the source's own accent differs.

    The melody stays the source's. Unless the source `has_words`, its sounds are guesses, and less is changed.
    """
    if len(sounds) != len(speaker.rest):
        raise ValueError("the speaker must come from separate_voice of these same sounds")
    frames = Timeline(source, sounds, speaker)
    way = speaker.tokens.predicted(accent.weights - speaker.weights)
    if not has_words:
        way *= np.interp(size_db(way), *GUESSED_SHARES[accent.dictionary])[:, None, None]
    habits = group_means(speaker.rest, speaker.tokens.sounds, HABIT_DOUBT) * has_words
    envelope = new_envelope(
        source.envelope.data, speaker, way[..., BANDS], habits[..., BANDS], accent, frames
    )
    voicing, length = frames.change(way[..., [VOICING, LENGTH]]).T
    target = replace(
        source,
        envelope=replace(source.envelope, data=envelope),
        voiced=source.voiced + VOICING_GAIN * voicing > 0.5,
        snr_db=source.snr_db + envelope - source.envelope.data,
    )
    pace = np.exp(LENGTH_GAIN * length)
    match = source.frames(accent_s=source.envelope.times, pace=pace, trust=frames.trust)
    # The vowels come first among the sounds, so any other takes the last row.
    hz = np.vstack([accent.formants_hz * speaker.ratio, np.full(3, np.nan)])
    f1, f2, f3 = hz.take(speaker.tokens.sounds[frames.tokens], axis=0, mode="clip").T
    return Aim(target, match, source.frames(f1_hz=f1, f2_hz=f2, f3_hz=f3))


def new_envelope(
    own: Array, speaker: Speaker, way: Array, habits: Array, accent: AccentModel, frames: Timeline
) -> Array:
    """`way` leads from the speaker's accent to the one that is wanted, and is added to every sound.

    That alone would leave a vowel's old formants standing. So where the accents really differ, its departure
    from the average goes too, and the new formants are sharpened. A consonant loses only the speaker's
    `habits`: what all the tokens of a sound have in common.
    """
    usual, resonant = speaker.usual[..., BANDS], speaker.tokens.resonant[:, None, None]
    heard = min(accent.seconds / ENOUGH_SECONDS, 1)
    size, habit_size = (size_db(side)[:, None, None] for side in (way, way - habits))
    chance = CHANCE_DB * (1 - heard)
    apart = np.maximum(ramp(size - chance, *ACCENTS_APART_DB), ramp(habit_size - chance, *HABITS_APART_DB))
    extra = soft_limit((RESONANT_GAIN - 1) * size, MOST_EXTRA_DB) / (size + 1e-6)
    extra *= heard * ramp(accent.counts[speaker.tokens.sounds], 0, ENOUGH_TOKENS)[:, None, None]
    to_own = scaling(1 / speaker.ratio)
    gains = frames.change(
        np.where(resonant, (1 + extra) * way, CONSONANT_GAIN * way - apart * habits) @ to_own
    )

    replaced = frames.change(apart * resonant)
    departure = blur(own - blur(frames.track(usual @ to_own), JOIN_FRAMES), FLICKER_FRAMES)
    gains -= replaced * (departure - departure.mean(axis=1, keepdims=True))
    gains += replaced * ((own + gains) @ SHARPEN)
    # The higher formants and the lowest harmonics carry the voice.
    gains += gains @ SMOOTH * (HIGH_FORMANTS @ to_own)
    gains *= 1 - frames.change(resonant) * (1 - FORMANTS)

    louder = LEVEL_GAIN * frames.change((level(usual + way) - level(usual))[..., None])
    gains += louder + (level(own) - level(own + gains))[:, None]
    return np.asarray(own + gains)
