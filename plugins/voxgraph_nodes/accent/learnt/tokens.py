"""A token is one utterance of a sound. An accent predicts its measures at a few points."""

from dataclasses import dataclass

import numpy as np

from voxgraph import Array, Audio, Frames, Segments, internal
from voxgraph_nodes.accent.envelope import BANDS_HZ, continuous_pitch
from voxgraph_nodes.accent.learnt.sounds import SOUNDS, VOWELS, before_pauses
from voxgraph_nodes.accent.tracks import rows_at
from voxgraph_nodes.voice.formants import formants_at, usual_ceiling_hz
from voxgraph_nodes.voice.grid import voiced_at

POINTS = 6
# The measures at each point: the envelope in dB, whether it is voiced, and the log of the token's length.
BANDS, VOICING, LENGTH = slice(0, len(BANDS_HZ)), len(BANDS_HZ), len(BANDS_HZ) + 1
MEASURES = LENGTH + 1
SHORTEST_SECONDS = 0.01

# Voices differ in one way for vowels and their like, in another for nasals, and in a third for the rest.
RESONANT, NASAL, NOISY = range(3)
CLASSES = np.full(len(SOUNDS), NOISY)
CLASSES[np.isin(SOUNDS, (*VOWELS, "R", "L", "FEEL", "W", "Y"))] = RESONANT
CLASSES[np.isin(SOUNDS, ("M", "N", "NG"))] = NASAL

# A token's causes: its sound; the sound or pause on either side, which acts differently on a resonant; and
# whether it is the last or the last but one before a pause.
PAUSE = len(SOUNDS)
CAUSES = len(SOUNDS) + 4 * (PAUSE + 1) + 2


@dataclass(frozen=True, eq=False)
class Tokens:
    """The sounds of one recording or one speaker.

    Args:
        causes: For each token, the numbers of its four causes. The first is its sound.
        measures: Tokens by points by measures.
        f0_hz: The pitch of each.
    """

    causes: Array
    measures: Array
    f0_hz: Array

    @classmethod
    def of(cls, sounds: Segments, envelope: Frames, f0_hz: Array, voiced: Array) -> "Tokens":
        """`f0_hz` and `voiced` are on the clock of the envelope."""
        numbers = np.array([SOUNDS.index(label) for label in sounds.labels])
        paused, resonant = before_pauses(sounds.starts, sounds.ends), CLASSES[numbers] == RESONANT
        before = np.where(np.roll(paused, 1), PAUSE, np.roll(numbers, 1))
        after = np.where(paused, PAUSE, np.roll(numbers, -1))
        neighbours = [
            PAUSE + (PAUSE + 1) * (2 * side + resonant) + n for side, n in enumerate((before, after))
        ]
        causes = np.column_stack([numbers, *neighbours, CAUSES - 2 + (paused | np.roll(paused, -1))])
        lengths = np.maximum(sounds.ends - sounds.starts, SHORTEST_SECONDS)
        times = sounds.starts[:, None] + np.outer(lengths, (np.arange(POINTS) + 0.5) / POINTS)
        rows = np.interp(times, envelope.times, np.arange(len(envelope)))
        measures = np.empty((len(sounds), POINTS, MEASURES), np.float32)
        measures[..., BANDS] = rows_at(envelope.data, rows.ravel()).reshape(len(sounds), POINTS, -1)
        measures[..., VOICING] = voiced[np.rint(rows).astype(int)]
        measures[..., LENGTH] = np.log(lengths)[:, None]
        return cls(causes, measures, f0_hz[rows[:, POINTS // 2].astype(int)])

    @property
    def sounds(self) -> Array:
        return self.causes[:, 0]

    @property
    def resonant(self) -> Array:
        return np.asarray(CLASSES[self.sounds] == RESONANT)

    def predicted(self, weights: Array) -> Array:
        """The measures that an accent gives these tokens: the sum of their causes' weights."""
        return np.asarray(sum(weights[cause].astype(np.float32) for cause in self.causes.T))


@dataclass(frozen=True, eq=False)
class Lesson:
    """What is kept of a teacher's recording. `formants_hz` are F1 to F3 in the middle of each token."""

    tokens: Tokens
    formants_hz: Array
    digest: str
    seconds: float


@internal
def measure_sounds(audio: Audio, envelope: Frames, pitch: Frames, sounds: Segments) -> Lesson:
    """The spectrum, voicing, length and formants of each sound in a recording, for `learn_accent`."""
    f0_hz, voiced = continuous_pitch(pitch, envelope.times), voiced_at(pitch, envelope.times)
    if not voiced.any():
        raise ValueError("the recording has no voiced speech. Is it silent, whispered or only noise?")
    ceiling = usual_ceiling_hz(f0_hz[voiced])
    formants_hz = formants_at(audio, (sounds.starts + sounds.ends) / 2, [ceiling])[0]
    return Lesson(Tokens.of(sounds, envelope, f0_hz, voiced), formants_hz, audio.digest, audio.duration)
