"""Imports run one way, plugins use only the public API, and every node is checked."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import voxgraph
from voxgraph_nodes import voxgraph_nodes

ROOT = Path(__file__).parents[1]
BELOW = {
    "values": set(),
    "formats": {"values", "catalogue", "suggest"},
    "pipeline": {"values", "formats", "catalogue", "declaring", "suggest"},
    "runtime": {"values", "formats", "pipeline", "catalogue", "suggest"},
}
REQUIRED = {"numpy", "pluggy", "soundfile", "yaml", "rich", "charset_normalizer", "threadpoolctl", "typer"}
EXTRAS = {"matplotlib", "av", "distributed", "pandas"}


def imports(folder):
    """Each (file, module, names)."""
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name, set()) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and "tests" not in path.relative_to(ROOT).parts:
                yield path, node.module, {alias.name for alias in node.names}


def test_each_layer_imports_only_those_below_it():
    for layer, below in BELOW.items():
        for path, module, names in imports(f"voxgraph/{layer}"):
            if module == "voxgraph":
                assert names <= {"__version__", "_imported_ns"}, path
            elif module.startswith("voxgraph."):
                assert module.split(".")[1] in {layer, *below}, (path, module)


def test_no_packages_of_nodes_import_each_other():
    graph = TopologicalSorter()
    for path, module, _ in imports("plugins/voxgraph_nodes"):
        own = Path(path.relative_to(ROOT).parts[2]).stem
        if module.startswith("voxgraph_nodes.") and module.split(".")[1] != own:
            graph.add(own, module.split(".")[1])
    order = list(graph.static_order())
    assert order.index("signal") < order.index("voice") < order.index("accent")


def checked_by(test, file):
    """The names that a test gives `check_node`: directly, or from a list in it or named by it."""
    named = {part.id for part in ast.walk(test) if isinstance(part, ast.Name)}
    lists = [top for top in file.body if isinstance(top, ast.Assign) and ast.unparse(top.targets[0]) in named]
    parts = [part for top in (test, *lists) for part in ast.walk(top)]
    calls = [part for part in parts if isinstance(part, ast.Call) and ast.unparse(part.func) == "check_node"]
    listed = [member for part in parts if isinstance(part, ast.List | ast.Tuple) for member in part.elts]
    return {ast.unparse(node) for node in [*(call.args[0] for call in calls), *listed] if calls}


def test_every_node_goes_through_check_node():
    files = (ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "tests/nodes").rglob("*.py"))
    checked = {name for file in files for test in file.body for name in checked_by(test, file)}
    assert set(voxgraph_nodes()) - checked == set()


def test_the_engine_knows_no_node():
    assert [path for path, module, _ in imports("voxgraph") if module.startswith("voxgraph_")] == []


def test_plugins_use_only_the_public_api():
    for path, module, names in imports("plugins"):
        assert not module.startswith("voxgraph."), (path, module)
        assert module != "voxgraph" or names <= set(voxgraph.__all__), path


def test_the_product_imports_only_what_it_declares():
    used = {
        module.split(".")[0]
        for top in ("voxgraph", "plugins/voxgraph_nodes")
        for _, module, _ in imports(top)
    }
    assert used - sys.stdlib_module_names - REQUIRED - EXTRAS == {"voxgraph", "voxgraph_nodes"}


def test_type_checkers_see_the_same_public_names():
    stated = {
        name
        for path, _, names in imports("voxgraph")
        if path == ROOT / "voxgraph/__init__.py"
        for name in names
    }
    assert stated - {"import_module", "time_ns", "TYPE_CHECKING", "Any"} == set(voxgraph.__all__)
    assert all(getattr(voxgraph, name) for name in voxgraph.__all__)


def test_help_imports_no_numpy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "voxgraph", "--help"], capture_output=True, text=True
    )
    assert "run" in done.stdout
    assert "typer" in done.stderr
    assert "numpy" not in done.stderr
