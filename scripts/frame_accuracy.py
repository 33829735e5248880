"""Frame accuracy of the phone classifiers on TIMIT speech that they have not heard.

    python scripts/frame_accuracy.py TIMIT/

The folder has a sub-folder for each speaker, with `.phn` files. The learners are fitted twice: to every frame
of the other speakers, and to the 15 strongest frames of each phone in the speaker's own other sentences.
The two sentences that everyone reads are left out, as are pauses and glottal stops.
"""

import sys
from pathlib import Path

import numpy as np

import voxgraph
from voxgraph import Audio, Examples, Scorer, Segments
from voxgraph_nodes.acoustic.posteriorgram import posteriorgram
from voxgraph_nodes.frame_classifiers.energy_select import energy_select
from voxgraph_nodes.phones import TIMIT_VARIANTS, is_pause

# The usual folding, except that closures and flaps count as stops, as they do in a dictionary.
FOLDED = TIMIT_VARIANTS | {"AO": "AA", "AX": "AH", "AX-H": "AH", "ZH": "SH", "DX": "T"}
LEARNERS = ("knn", "gaussian", "frame_svm", "tandem")


def folded(label: str) -> str:
    return FOLDED.get(label.upper(), label).lower()


def labelled(path: Path) -> tuple[Audio, Segments]:
    phones = voxgraph.load(path, Segments)
    spans = [
        (start, end, folded(label)) for start, end, label in phones if not is_pause(label) and label != "q"
    ]
    return voxgraph.load(path.with_suffix(".wav"), Audio), Segments.of(spans, phones.duration)


def hits(model: Scorer, speech: Examples) -> np.ndarray:
    """Whether each frame's best phone is the right one."""
    scored = speech.measure(model.score)
    phones = [column for column, label in enumerate(model.labels) if not is_pause(label)]
    names = np.array([folded(model.labels[column]) for column in phones])
    return names[scored.data[:, phones].argmax(axis=1)] == scored.labels


def main(folder: Path) -> None:
    paths = sorted(folder.glob("*/s[ix]*.phn"))
    examples = Examples.of(map(labelled, paths))
    speakers = np.array([path.parent.name for path in paths])[examples.sources]
    cepstra, network = voxgraph.stage("parts/cepstra.yaml"), posteriorgram()
    results: dict[str, list[np.ndarray]] = {"posteriorgram": [hits(network, examples)]}

    def try_learners(title: str, bank: Examples, speech: Examples) -> None:
        frames = bank.measure(cepstra)
        for name in LEARNERS:
            results.setdefault(f"{name}, {title}", []).append(hits(voxgraph.stage(name)(frames), speech))

    for speaker in sorted(set(speakers)):
        own = examples.take(speakers == speaker)
        try_learners("other speakers", examples.take(speakers != speaker), own)
        for sentence in sorted(set(own.sources)):
            bank = energy_select(own.take(own.sources != sentence))
            try_learners("own bank", bank, own.take(own.sources == sentence))
    for name, parts in results.items():
        frames = np.concatenate(parts)
        print(f"{name:28}{frames.mean():6.1%} of {len(frames):,} frames")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
