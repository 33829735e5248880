"""How a speaker would say the same sounds in a learnt accent."""

from dataclasses import dataclass, replace

import numpy as np

from voxgraph import Array, Frames, Segments, internal
from voxgraph_nodes.accent.envelope import level
from voxgraph_nodes.accent.learnt.model import AccentModel, bundled_accents
from voxgraph_nodes.accent.learnt.sounds import SOUNDS, VOWELS
from voxgraph_nodes.accent.learnt.speaker import Speaker, group_means, scaling, size_db
from voxgraph_nodes.accent.learnt.tokens import BANDS, CLASSES, LENGTH, POINTS, RESONANT, VOICING, Tokens
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.tracks import blur, ramp, rows_at

# Averaging blurs formants and takes in slurred tokens, so averages differ less than clear tokens do.
SPECTRUM_GAIN, CONSONANT_GAIN, LEVEL_GAIN, LENGTH_GAIN, VOICING_GAIN = 2.0, 1.4, 1.5, 1.2, 1.5
DIFFERENT_DB = (1.0, 2.5)
HABIT_DB = (2.5, 4.5)
HABIT_DOUBT = 4
BLUR_FRAMES = 2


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


@internal
def aim_at_accent(source: Reading, sounds: Segments, accent: AccentModel) -> Aim:
    """The source's target in a learnt accent. It changes only as far as the source's own accent differs."""
    tokens = Tokens.of(sounds, source.envelope, source.f0_hz, source.voiced)
    wanted = accent.weights.astype(np.float32)
    known = sorted((other.weights for other in bundled_accents()), key=lambda w: -size_db(w - wanted).mean())
    speaker = Speaker.of(tokens, [*known, wanted])
    usual, way = tokens.predicted(speaker.weights) + speaker.voice, tokens.predicted(wanted - speaker.weights)
    resonant = CLASSES[tokens.sounds] == RESONANT

    habits = group_means(speaker.rest, tokens.sounds, HABIT_DOUBT)
    apart = ramp(size_db(way), *DIFFERENT_DB)
    apart = np.maximum(apart, ramp(size_db(way - habits), *HABIT_DB))
    replaced = (apart * resonant)[:, None, None]
    change = way * np.where(resonant, SPECTRUM_GAIN, CONSONANT_GAIN)[:, None, None].astype(np.float32)
    change -= habits * (apart[:, None, None] - replaced)

    owners, positions = places(sounds, source.envelope.times)
    trust = source.speech & np.append(speaker.fits, False)[owners]

    def track(values: Array) -> Array:
        """From the points of the tokens to the frames."""
        points = np.broadcast_to(values, (len(sounds), POINTS, values.shape[-1]))
        return rows_at(points.reshape(len(sounds) * POINTS, -1), positions)

    own, to_own = source.envelope.data, scaling(1 / speaker.ratio)
    rest = own - blur(track(usual[..., BANDS] @ to_own), BLUR_FRAMES)
    rest -= rest.mean(axis=1, keepdims=True)
    gains = blur(track(change[..., BANDS] @ to_own) * trust[:, None], BLUR_FRAMES)
    gains -= blur(track(replaced) * trust[:, None], BLUR_FRAMES) * rest
    louder = LEVEL_GAIN * (level((usual + way)[..., BANDS]) - level(usual[..., BANDS]))
    gains += (blur(track(louder[..., None])[:, 0] * trust, BLUR_FRAMES) + level(own) - level(own + gains))[
        :, None
    ]

    voicing = VOICING_GAIN * track(way[..., [VOICING]])[:, 0]
    target = replace(
        source,
        envelope=replace(source.envelope, data=own + gains),
        voiced=source.voiced + voicing > 0.5,
        speech=trust,
        snr_db=source.snr_db + gains,
    )
    pace = np.exp(LENGTH_GAIN * track(way[..., [LENGTH]])[:, 0] * trust)
    hz = np.full((len(SOUNDS), 3), np.nan)
    hz[: len(VOWELS)] = accent.formants_hz * speaker.ratio
    f1, f2, f3 = np.where(owners >= 0, hz[tokens.sounds[owners]].T, np.nan)
    match = source.frames(accent_s=source.envelope.times, pace=pace, trust=trust)
    return Aim(target, match, source.frames(f1_hz=f1, f2_hz=f2, f3_hz=f3))


def places(sounds: Segments, times: Array) -> tuple[Array, Array]:
    """For each time, its token (or -1), and its position among the points of all the tokens."""
    edges = np.column_stack([sounds.starts, sounds.ends]).ravel()
    firsts = POINTS * np.arange(len(sounds))
    return sounds.at(times), np.interp(times, edges, np.column_stack([firsts, firsts + POINTS]).ravel() - 0.5)
