import numpy as np
import pytest


@pytest.fixture
def talk():
    """Makes three seconds of syllables at 16 kHz, each with its own pitch, formant and loudness."""

    def syllables(seed, f0_hz=120):
        chance, time, parts = np.random.default_rng(seed), np.arange(4000) / 16000, []
        for _ in range(8):
            pitch, formant = f0_hz * chance.uniform(0.8, 1.25), chance.uniform(400, 900)
            hz = pitch * np.arange(1, 6000 // pitch)
            response = 1 / (1 - (hz / formant) ** 2 + 0.2j * hz / formant) / np.sqrt(hz)
            wave = (response @ np.exp(2j * np.pi * np.outer(hz, time + 0.2 * time**2))).real
            parts += [wave / np.abs(wave).max() * np.hanning(4000) * chance.uniform(0.2, 0.5), np.zeros(2000)]
        return np.concatenate(parts) + chance.normal(0, 1e-4, 48000)

    return syllables
