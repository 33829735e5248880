from importlib.resources import files

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Segments, Tiers
from voxgraph.testing import vowel

DEMO = files("voxgraph") / "cli" / "demo"


@pytest.fixture(scope="session")
def speech():
    """Five seconds of a reading."""
    whole = voxgraph.load(DEMO / "source.flac", Audio)
    return Audio(whole.samples[:80_050], whole.rate)


@pytest.fixture(scope="session")
def reading():
    """Its words and phones."""
    tiers = voxgraph.load(DEMO / "source.TextGrid", Tiers)
    return Tiers(Segments.of([span for span in tier if span[1] < 5], 5, tier.name) for tier in tiers)


@pytest.fixture(scope="session")
def said():
    """Makes a recording of (label, F1, F2, F3) in turn, and its phones. `scale` raises every formant."""

    def make(tokens, f0_hz=110, scale=1.0, name="phones"):
        heights = [scale * np.array([*hz, 3500, 4500, 5500]) for _, *hz in tokens]
        sounds = [np.pad(vowel(f0_hz, hz, 0.2).samples * np.hanning(3200) ** 0.2, 800) for hz in heights]
        spans = [(0.3 * n + 0.05, 0.3 * n + 0.25, token[0]) for n, token in enumerate(tokens)]
        samples = np.concatenate(sounds)
        samples += np.random.default_rng(0).normal(0, 1e-4, len(samples))
        return Audio(samples, 16000), Segments.of(spans, 0.3 * len(tokens), name)

    return make
