"""The page from top to bottom: the finding, the items to check, examples, and the folded tables and graph."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from itertools import islice
from math import inf
from pathlib import PurePath
from typing import Any

from voxgraph.report.arranging import arranged, timelines
from voxgraph.report.cues import CueSheet, Wish
from voxgraph.report.excerpts import draw_excerpts, shared_out
from voxgraph.report.findings import finding
from voxgraph.report.graph import draw_graph, elapsed
from voxgraph.report.items import Items
from voxgraph.report.joined import draw_joined
from voxgraph.report.markup import Html, remainder, shortened, tag
from voxgraph.report.painter import Painter, fold
from voxgraph.report.tables import draw_table, facts
from voxgraph.report.timeline import seconds_allowed
from voxgraph.runtime.outputs import JOINED, has_many
from voxgraph.runtime.result import Result
from voxgraph.values.corpus import Corpus
from voxgraph.values.figure import Figure
from voxgraph.values.table import Table

PARTS = ("page.css", "dagre.min.js", "timeline.js", "page.js")
MOST_FLAGS = 20
ESSENTIAL = 70
MOST_EXAMPLES, EXAMPLES_SAMPLES = 8, 2_000_000
MOST_BYTES = 14_000_000  # Excerpts are added while the page is smaller.
HINT = "Click whatever has a ▸, a word or a dot to hear it, or drag across a spectrogram."
KEYS = " Arrow keys move, Enter plays and Esc stops."


def page(result: Result) -> bytes:
    """The report of a finished run."""
    items = Items(
        {name: value for name, value in result.drawn.items() if has_many(value)}, result.having("failed")
    )
    shared = arranged({name: alone(value) for name, value in result.drawn.items() if not has_many(value)})
    painter = Painter(
        CueSheet(room_for([shared]), None if items.corpora else "", essential_wishes(result, items))
    )
    has_finding = has_figure(shared)
    sections = list(painter.sections(shared))
    if not has_finding:
        sections.insert(0, tag("section.finding", tag("h2", finding(result))))
    sections.insert(1, troubles(result, painter))
    names = (name + suffix for name in items.corpora for suffix in JOINED)
    paths = [result.folder / name for name in names if result.folder and name in result.record["outputs"]]
    joined = [draw_joined(path, painter.sheet, opened=not has_finding) for path in paths]
    listing = recordings(items, painter)
    chosen = dict(islice(items.values(wish.id for wish in sorted(painter.sheet.wishes)), MOST_EXAMPLES))
    # A drawing that was made for each item says more than the tables do.
    if any(map(has_figure, chosen.values())):
        joined.insert(0, examples(chosen, painter, opened=not has_finding))
    elif not has_finding:
        joined.append(examples(chosen, painter, opened=True))
    main = tag("main", sections, joined, listing, about(result))

    wishes = [wish for wish in painter.sheet.wishes if not items.corpora or items.whole(wish.id)]
    shares, excerpts, size = shared_out(wishes, MOST_BYTES - len(main)), [], len(main)
    for drawn in draw_excerpts(
        shares, items.values(shares) if items.corpora else [("", shared)], shared, painter
    ):
        if (size := size + len(drawn)) > MOST_BYTES:
            break
        excerpts.append(drawn)
    close = tag("button.close", "×", aria_label="Close")
    dock = tag("aside.dock", close, tag("p.said", role="status"), tag("div.across"), hidden="")
    return document(result.record["pipeline"]["name"], heading(result), main, dock, *excerpts)


def alone(value: Any) -> Any:
    """A lone item counts as the whole run."""
    return next(iter(value), None) if isinstance(value, Corpus) else value


def has_figure(values: dict[str, Any]) -> bool:
    return any(isinstance(value, Figure) for value in values.values())


def room_for(groups: list[dict[str, Any]], *samples: int) -> float:
    return seconds_allowed(
        [own for group in groups for value in group.values() for own in timelines(value)], *samples
    )


def essential_wishes(result: Result, items: Items) -> list[Wish]:
    """The flagged items and one of each speaker, in turn. The first of them come before all but the cards."""
    firsts = reversed({speaker: id for id, speaker in reversed(items.speakers.items())}.values())
    lists = (result.having("flagged"), firsts) if items.corpora else ()
    return [
        Wish((number - ESSENTIAL) / (2 * ESSENTIAL), id) for ids in lists for number, id in enumerate(ids)
    ]


def heading(result: Result) -> Html:
    record = result.record
    counts = ", ".join(f"{count:,} {status}" for status, count in record["items"].items())
    verdict = tag(f"span.verdict.{record['status']}", counts if len(result.status) > 1 else record["status"])
    given = " · ".join(shortened(PurePath(own["given"]).name, 40) for own in record["inputs"].values())
    return tag(
        "header",
        tag("div.title", tag("h1", record["pipeline"]["name"]), verdict, tag("span.note", given)),
        (tag("p.flag", reason) for reason in result.flags[:MOST_FLAGS]),
        remainder(MOST_FLAGS, len(result.flags), "flags"),
    )


def troubles(result: Result, painter: Painter) -> Html:
    rows = [(id, kind, why) for kind in ("failed", "flagged") for id, why in result.having(kind).items()]
    table = Table.of(("id", "status", "reason"), rows)
    return fold("Recordings to check", painter.draw(table), rows=table, opened=True) if rows else Html()


def recordings(items: Items, painter: Painter) -> Html | None:
    """They have whatever room for sound is left."""
    table, sheet = Table.of(("id", "speaker"), items.speakers.items()), CueSheet(item=None)
    drawn = draw_table(table, sheet)
    painter.sheet.wishes.extend(wish._replace(rank=inf) for wish in sheet.wishes)
    return fold("All the recordings", drawn, rows=table) if len(table) else None


def examples(chosen: dict[str, dict[str, Any]], painter: Painter, opened: bool) -> Html:
    """A few items in full."""
    seconds, folds = room_for(list(chosen.values()), EXAMPLES_SAMPLES), list[Html]()
    for id, values in chosen.items():
        own = replace(painter, sheet=replace(painter.sheet, seconds=seconds, item=id))
        folds.append(tag("div.item", fold(id, own.sections(values), opened=opened and not folds)))
    return tag("section", tag("h2", "Recordings in full"), folds) if folds else Html()


def about(result: Result) -> Iterator[Html]:
    record = result.record
    run = {"started": f"{record['started'][:16].replace('T', ' ')} UTC", "took": elapsed(record["seconds"])}
    inputs = {name: given["given"] for name, given in record["inputs"].items()}
    versions = {name: shortened(version, 20) for name, version in record["versions"].items()}
    yield fold(
        "How this was made", facts([*inputs.items(), *run.items(), *versions.items()]), draw_graph(record)
    )
    yield tag("p.note.hint", HINT, tag("span.keys", KEYS))


def document(name: str, *body: Html) -> bytes:
    """Its policy lets the browser run our script alone, and fetch nothing."""
    style, *scripts = (files("voxgraph.report").joinpath(file).read_text("utf-8") for file in PARTS)
    script = "\n".join(scripts)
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
