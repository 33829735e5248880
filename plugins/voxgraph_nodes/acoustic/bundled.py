"""The English models and lexicon that come with voxgraph. Each is opened once, when first needed."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

import voxgraph
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.text.lexicon import Lexicon

DATA = Path(__file__).parent / "data"

# "0.1.0" is the small network as that release used it, with its own grader and no learnt boundaries.
Bundled = Literal["network", "small-network", "mixtures", "0.1.0"]
# The deeper network tells phones apart better, but the small one places their boundaries better.
ALIGNER: Bundled = "small-network"
Accent = Literal["american", "british"]


def english_model(kind: Bundled = "network") -> AcousticModel:
    """The bundled acoustic model, whose states are scored by a network, a smaller one or Gaussian mixtures.

    >>> len(english_model().labels), english_model().labels[-1]
    (41, 'sil')
    """
    return opened_model(kind)  # `cache` would tell the default from the same kind given by name.


@cache
def opened_model(kind: Bundled) -> AcousticModel:
    if kind == "0.1.0":
        return replace(english_model("small-network"), learnt_boundaries=False)
    model: AcousticModel = voxgraph.load(DATA / f"{kind}.npz", AcousticModel)
    grader = english_grader("american") if kind == "network" else model.grader
    return replace(model, grader=grader, learnt_boundaries=True)


@cache
def boundary_network() -> Network:
    """What says how much each moment sounds like each kind of boundary."""
    network: Network = voxgraph.load(DATA / "boundaries.npz", Network)
    return network


@cache
def english_grader(accent: Accent) -> Network:
    """What marks the phones that the bundled network hears, for a learner who aims at an accent."""
    grader: Network = voxgraph.load(DATA / f"{accent}-grader.npz", Network)
    return grader


@cache
def stressed_lexicon() -> Lexicon:
    """CMUdict, in which each vowel has a digit for its stress, but AH0 is written AX.

    >>> stressed_lexicon()["insult"]
    [('IH2', 'N', 'S', 'AH1', 'L', 'T'), ('IH1', 'N', 'S', 'AH2', 'L', 'T')]
    """
    lexicon: Lexicon = voxgraph.load(DATA / "lexicon.npz", Lexicon)
    return lexicon


@cache
def english_lexicon() -> Lexicon:
    """The bundled lexicon, which is CMUdict without stress marks.

    >>> english_lexicon()["tomato"]
    [('T', 'AX', 'M', 'EY', 'T', 'OW'), ('T', 'AX', 'M', 'AA', 'T', 'OW')]
    """
    stressed = stressed_lexicon()
    lines = np.frombuffer(stressed.lines.tobytes().translate(None, b"012"), np.uint8)  # no word has a digit
    phones = tuple(sorted({phone.rstrip("012") for phone in stressed.phones}))
    return replace(stressed, lines=lines, phones=phones)
