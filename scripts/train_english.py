"""Rebuild the bundled English models.

    python scripts/train_english.py LibriSpeech/ speechocean762.csv

The first argument is a LibriSpeech folder or a manifest. The second is a manifest of rated learners with the
columns path, speaker, text, phones and scores. The two models share their alignment through the cache.
"""

import logging
import sys
from typing import cast

import voxgraph
from voxgraph import Corpus, Recording
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph_nodes.acoustic.bundled import DATA
from voxgraph_nodes.acoustic.model import AcousticModel

HELD_OUT = 5  # every fifth learner, in order of name, is kept for measuring the grader


def graded(network: AcousticModel, learners: str) -> AcousticModel:
    corpus = cast(Corpus[Recording], open_recordings(learners, Recording, {}))
    speakers = corpus.column("speaker")
    held_out = sorted(set(speakers))[::HELD_OUT]
    taught = corpus.take(row for row, speaker in enumerate(speakers) if speaker not in held_out)
    return cast(AcousticModel, voxgraph.run("train-grader", audio=taught, model=network)["model"])


def main(speech: str, learners: str) -> None:
    mixtures = voxgraph.run("train-acoustic", audio=speech)["model"]
    network = graded(voxgraph.run("train-network", audio=speech)["model"], learners)
    voxgraph.save(mixtures, DATA / "mixtures.npz")
    voxgraph.save(network, DATA / "network.npz")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    main(*sys.argv[1:])
