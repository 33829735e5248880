"""How often models of SVD speakers flag other kinds of recording as unlike their own.

    python scripts/unlike_recordings.py SVD/manifest.csv OTHER/manifest.csv ...

Each model learns from a random 60 speakers, and none from the 100 who are tested. Of each other corpus,
at most 100 recordings are tested, evenly spaced.
"""

import sys
import warnings
from dataclasses import replace
from functools import partial

import numpy as np

import voxgraph
from voxgraph import Audio
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph_nodes.api import resample

MODELS, TRAINED, TESTED = 8, 60, 100
NOISE_DB = -20
random = np.random.default_rng(0)


def noisy(audio: Audio) -> Audio:
    level = audio.samples.std() * 10 ** (NOISE_DB / 20)
    return Audio(audio.samples + level * random.normal(size=len(audio.samples)), audio.rate)


def reverberant(audio: Audio, seconds: float, level_db: float) -> Audio:
    """The echoes fall by 60 dB in so many seconds, and their level is against the direct sound."""
    length = round(seconds * audio.rate)
    tail = random.normal(size=length) * np.geomspace(1, 1e-3, length)
    response = np.r_[1, tail / np.linalg.norm(tail) * 10 ** (level_db / 20)]
    return Audio(np.convolve(audio.samples, response)[: len(audio.samples)], audio.rate)


def main(own: str, *others: str) -> None:
    speakers = open_recordings(own, Audio, {})
    tested, rest = np.split(random.permutation(len(speakers)), [TESTED])
    changes = {
        "8 kHz": partial(resample, rate=8000),
        "noise": noisy,
        "mild echoes": partial(reverberant, seconds=0.3, level_db=-6),
        "strong echoes": partial(reverberant, seconds=0.6, level_db=0),
    }
    sets = {own: speakers.take(tested)}
    sets |= {name: sets[own].map(change) for name, change in changes.items()}
    for path in others:
        corpus = open_recordings(path, Audio, {})
        sets[path] = corpus.take(np.linspace(0, len(corpus) - 1, min(len(corpus), TESTED), dtype=int))
    learn = voxgraph.stage("condition")
    models = [learn(speakers.take(random.choice(rest, TRAINED, replace=False))) for _ in range(MODELS)]
    for name, corpus in sets.items():
        described = corpus.map(models[0].features).load()  # which every model would do alike
        answers = (replace(model, features=None).scores_and_unlikeness(described) for model in models)
        shares = [np.mean([unlikeness > 1 for _, unlikeness in each]) for each in answers]
        print(f"{np.mean(shares):5.0%} (from {min(shares):.0%} to {max(shares):.0%}) of {name}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", voxgraph.Doubt)
    main(*sys.argv[1:])
