"""docs/api.md names all that is public, and its two plugins give right answers."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import voxgraph
from voxgraph import Corpus, Measures
from voxgraph.testing import check_node, tone
from voxgraph_nodes import api

PAGE = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")


def plugin(name):
    names = {}
    exec(re.search(rf"`{name}`:\n\n```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    return names


@pytest.mark.parametrize("module", [voxgraph, api], ids=lambda module: module.__name__)
def test_the_page_lists_exactly_the_public_names(module):
    section = PAGE.split(f"\n## `{module.__name__}`\n")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"`(\w+)[^`]*`", first_cells)) == set(module.__all__)


def test_loading_the_plugin_does_not_load_the_api():
    code = "import sys, voxgraph_nodes; sys.exit('voxgraph_nodes.api' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_centroid_of_a_tone_is_its_frequency():
    track = check_node(plugin("brightness.py")["centroid"], api.framing(tone(1000), emphasis=0))
    np.testing.assert_allclose(track.column("centroid_hz"), 1000, rtol=0.005)


def test_the_classifier_scores_by_distance_to_each_mean():
    rows = [Measures(("x",), np.array([x])) for x in (0, 2, 10, 12, 4)]
    model = plugin("nearest.py")["nearest_mean"](Corpus.of(rows[:4], label=["a", "a", "b", "b"]))
    assert [scores.tolist() for scores in model.scores(Corpus.of(rows[4:]))] == [[-3, -7]]
