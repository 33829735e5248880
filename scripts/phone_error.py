"""Phone error of `recognise` on TIMIT, with each bundled model.

    python scripts/phone_error.py TIMIT/

Sentences and folding are those of frame_accuracy.py.
"""

import sys
from itertools import pairwise
from pathlib import Path

from frame_accuracy import folded

import voxgraph
from voxgraph import Recording, Segments
from voxgraph_nodes.acoustic.bundled import english_model
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.recognition import recognise
from voxgraph_nodes.acoustic.text.edit_distance import counterparts
from voxgraph_nodes.phones import is_pause

RELEASES = {"dcl": ("d", "jh"), "tcl": ("t", "ch")} | {f"{stop}cl": (stop,) for stop in "bgpk"}


def said(path: Path) -> list[str]:
    """A closure and its release are one phone."""
    pairs = pairwise([*voxgraph.load(path.with_suffix(".phn"), Segments).labels, ""])
    kept = (label for label, following in pairs if following not in RELEASES.get(label, ()))
    return [folded(label) for label in kept if not is_pause(label) and label != "q"]


def edits(path: Path, model: AcousticModel) -> int:
    true, heard = said(path), list(map(folded, recognise(voxgraph.load(path, Recording), model).labels))
    pairs = [(phone, heard[place]) for phone, place in zip(true, counterparts(true, heard)) if place >= 0]
    return len(true) + len(heard) - 2 * len(pairs) + sum(one != other for one, other in pairs)


def main(folder: Path) -> None:
    paths = sorted(folder.glob("*/s[ix]*.wav"))
    phones = sum(len(said(path)) for path in paths)
    for kind in ("network", "small-network", "mixtures"):
        errors = sum(edits(path, english_model(kind)) for path in paths)
        print(f"{kind:14}{errors / phones:6.1%} of {phones:,} phones")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
