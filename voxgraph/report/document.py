"""The page from top to bottom: the run, its values, its first items, its troubles and its graph."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from voxgraph.report.arranging import arranged, timelines
from voxgraph.report.graph import draw_graph, elapsed
from voxgraph.report.joined import draw_joined
from voxgraph.report.markup import Html, remainder, shortened, tag
from voxgraph.report.painter import Painter
from voxgraph.report.tables import draw_table, facts
from voxgraph.report.timeline import seconds_allowed
from voxgraph.runtime.outputs import JOINED
from voxgraph.runtime.result import Result
from voxgraph.values.corpus import Corpus
from voxgraph.values.figure import Figure
from voxgraph.values.table import Table

MOST_FLAGS = 20
HINT = "Click a label or drag across a spectrogram to hear it. Esc stops."


def page(result: Result) -> bytes:
    """The report of a finished run."""
    shared, items = split_by_item(result)
    groups = (shared, *items.values())
    painter = Painter(
        seconds_allowed([t for group in groups for value in group.values() for t in timelines(value)])
    )
    whole = list(sections(shared, painter))
    joined = [tag("section.small", tag("h2", path.stem), draw_joined(path)) for path in joined_files(result)]
    first = first_items(items, len(result.status), painter)
    # A drawing that was made for each item says more than the tables do.
    drawn = any(isinstance(value, Figure) for values in items.values() for value in values.values())
    graph = tag("section", tag("h2", "Pipeline"), draw_graph(result.record))
    main = tag("main", troubles(result), whole, (first, joined) if drawn else (joined, first), graph)
    versions = " · ".join(f"{name} {shortened(v, 20)}" for name, v in result.record["versions"].items())
    return document(result.record["pipeline"]["name"], heading(result), main, tag("footer", versions))


def split_by_item(result: Result) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """The values of the whole run, and those of each item by its id. A lone item counts as the whole run."""
    corpora = {name: value for name, value in result.drawn.items() if isinstance(value, Corpus)}
    items: dict[str, dict[str, Any]] = {}
    for name, corpus in corpora.items():
        for item in corpus.items:
            items.setdefault(item.id, {})[name] = item.value
    shared = {name: value for name, value in result.drawn.items() if name not in corpora}
    if is_single(result):
        return arranged(next(iter(items.values()), {}) | shared), {}
    return arranged(shared), {id: arranged(values) for id, values in items.items()}


def is_single(result: Result) -> bool:
    return len({id for v in result.drawn.values() if isinstance(v, Corpus) for id in v.ids}) <= 1


def joined_files(result: Result) -> list[Path]:
    if not result.folder or is_single(result):
        return []
    names = (name + suffix for name, v in result.drawn.items() if isinstance(v, Corpus) for suffix in JOINED)
    return [result.folder / name for name in names if name in result.record["outputs"]]


def sections(values: Mapping[str, Any], painter: Painter) -> Iterator[Html]:
    return (painter.section(name, value) for name, value in values.items())


def heading(result: Result) -> Html:
    record = result.record
    counts = "".join(f" · {count:,} {status}" for status, count in record["items"].items())
    started = record["started"][:16].replace("T", " ")
    about = f"{started} UTC · {elapsed(record['seconds'])}" + (counts if len(result.status) > 1 else "")
    verdict = tag(f"span.verdict.{record['status']}", record["status"])
    return tag(
        "header",
        tag("div.title", tag("h1", record["pipeline"]["name"]), verdict, tag("span.note", about)),
        facts((name, given["given"]) for name, given in record["inputs"].items()),
        tag("p.note.hint", HINT),
        (tag("p.flag", reason) for reason in result.flags[:MOST_FLAGS]),
        remainder(MOST_FLAGS, len(result.flags), "flags"),
    )


def troubles(result: Result) -> Html | None:
    rows = [(id, kind, why) for kind in ("failed", "flagged") for id, why in result.having(kind).items()]
    table = Table.of(("id", "status", "reason"), rows)
    return tag("section", tag("h2", "Items to check"), draw_table(table)) if rows else None


def first_items(items: Mapping[str, Mapping[str, Any]], total: int, painter: Painter) -> Html | None:
    folds = [
        tag("details.item", tag("summary", id), sections(values, painter), open=None if number else "")
        for number, (id, values) in enumerate(items.items())
    ]
    return tag("section", tag("h2", "Items"), remainder(len(items), total, "items"), folds) if items else None


def document(name: str, *body: Html) -> bytes:
    """Its policy lets the browser run our script alone, and fetch nothing."""
    style, script = (
        files("voxgraph.report").joinpath(f"page.{end}").read_text("utf-8") for end in ("css", "js")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{name} · voxgraph"),
        tag("style", Html(style)),
    )
    whole = tag("html", tag("head", head), tag("body", body, tag("script", Html(script))), lang="en")
    return f"<!doctype html>\n{whole}\n".encode(errors="backslashreplace")
