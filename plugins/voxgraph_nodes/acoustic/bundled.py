"""The English models and lexicon that come with voxgraph. Each is opened once, when first needed."""

from functools import cache
from pathlib import Path
from typing import Literal

import voxgraph
from voxgraph_nodes.acoustic.model import AcousticModel
from voxgraph_nodes.acoustic.text.lexicon import Lexicon

DATA = Path(__file__).parent / "data"

Bundled = Literal["network", "mixtures"]


@cache
def english_model(kind: Bundled = "network") -> AcousticModel:
    """The bundled acoustic model, whose states are scored by a network or by Gaussian mixtures.

    >>> len(english_model().labels), english_model().labels[-1]
    (41, 'sil')
    """
    model: AcousticModel = voxgraph.load(DATA / f"{kind}.npz", AcousticModel)
    return model


@cache
def english_lexicon() -> Lexicon:
    """The bundled lexicon, which is CMUdict without stress marks.

    >>> english_lexicon()["tomato"]
    [('T', 'AX', 'M', 'EY', 'T', 'OW'), ('T', 'AX', 'M', 'AA', 'T', 'OW')]
    """
    lexicon: Lexicon = voxgraph.load(DATA / "lexicon.npz", Lexicon)
    return lexicon
