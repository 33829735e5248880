"""Rebuild the bundled graders, for the bundled network as it is.

    python scripts/train_grader.py speechocean762.csv american.csv british.csv

The first manifest has rated learners, with the columns path, speaker, text, phones and scores. The others
have natives of each accent, with path and text. The network should have learnt from none of their speakers,
or the graders will expect it to be surer than it is.
"""

import sys
from typing import cast

import voxgraph
from voxgraph import Corpus, Recording
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph_nodes.acoustic.bundled import DATA

HELD_OUT = 5  # every fifth learner, in order of name, is kept for measuring the graders
# The experts pass most doubtful sounds. With this, learners' good sounds fail about as often as natives'.
STRICTNESS = 2.5
STEPS = 2000


def taught_learners(manifest: str) -> Corpus[Recording]:
    corpus = cast(Corpus[Recording], open_recordings(manifest, Recording, {}))
    speakers = corpus.column("speaker")
    held_out = sorted(set(speakers))[::HELD_OUT]
    return corpus.take(row for row, speaker in enumerate(speakers) if speaker not in held_out)


def main(learners: str, american: str, british: str) -> None:
    for accent, natives in (("american", american), ("british", british)):
        given = {"audio": taught_learners(learners), "natives": natives, "accent": accent}
        given |= {"graded.strictness": STRICTNESS, "graded.steps": STEPS}
        model = voxgraph.run("train-grader", given, model=DATA / "network.npz")["model"]
        voxgraph.save(model.grader, DATA / f"{accent}-grader.npz")


if __name__ == "__main__":
    main(*sys.argv[1:])
