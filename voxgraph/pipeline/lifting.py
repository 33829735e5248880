"""What happens when a corpus meets a step.

A step that wants one item is lifted: it gives a corpus of deferred calls, one for each item. If the step
itself returns a corpus, the result is nested, and each of its items holds that recording's pieces.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from voxgraph.values.arrays import INCIDENTAL
from voxgraph.values.corpus import Corpus, Item, Pieces
from voxgraph.values.deferred import Deferred, refuse
from voxgraph.values.sheet_columns import beside


@dataclass(frozen=True, eq=False, repr=False)
class Traced(Corpus[Any]):
    """A corpus on an edge of the graph, which knows the names of the inputs that it came from."""

    inputs: frozenset[str] = field(default=frozenset(), metadata=INCIDENTAL)
    nested: bool = field(default=False, metadata=INCIDENTAL)


def traced(value: Any, name: str) -> Any:
    """A corpus that enters the graph here comes from `name`."""
    is_new = isinstance(value, Corpus) and not isinstance(value, Traced)
    return Traced(value.items, frozenset([name])) if is_new else value


def lift(call: Callable[..., Any], corpora: Mapping[str, Traced]) -> tuple[Item, ...]:
    """Corpora meet by id. An item with no partner fails, unless a step chose among one input's items."""
    first, *others = corpora.values()
    if not others:
        return first.map(call).items
    related = first.inputs.intersection(*(other.inputs for other in others))
    by_id = [{item.id: item for item in corpus.items} for corpus in corpora.values()]
    names = [min(corpus.inputs, default=name) for name, corpus in corpora.items()]
    if all(by_id) and not set(first.ids).intersection(*by_id):
        raise ValueError(pairing_error(names, [corpus.ids[0] for corpus in corpora.values()], bool(related)))
    lifted = []
    for id in dict.fromkeys(id for items in by_id for id in items):
        partners = [items[id] for items in by_id if id in items]
        if len(partners) == len(by_id):
            task = Deferred(call, tuple([item.value for item in partners]))
        elif related:
            continue
        else:
            lacking = next(name for name, items in zip(names, by_id) if id not in items)
            task = Deferred(refuse, (f"{lacking}= has no file of this name and sub-folder to pair it with",))
        columns: dict[str, str] = {}
        for item in reversed(partners):
            columns |= item.columns
        lifted.append(Item(id, columns, task, partners[0].identity))
    return tuple(lifted)


def pairing_error(names: list[str], first_ids: list[str], related: bool) -> str:
    if related:
        return (
            f"its corpora have no item in common: they begin with {' and '.join(map(repr, first_ids))}. "
            "To pair pieces with their recordings, put this step before any that takes the whole corpus"
        )
    firsts = " and ".join(dict.fromkeys(f"'{id}' in {name}=" for name, id in zip(names, first_ids)))
    return (
        f"files are paired by name and sub-folder, and none pair: the first are {firsts}. "
        "Name and nest them alike. For one file, give it and not its folder"
    )


def as_corpus(value: Any, name: str) -> Any:
    """For a parameter that takes a whole corpus. One value is a corpus of one, and pieces are joined."""
    if isinstance(value, Traced) and value.nested:
        tasks = (Deferred(spread, (item.id, item.columns, item.value)) for item in value.items)
        return Traced(value.holding(tasks).load().items, value.inputs)
    if value is None or isinstance(value, Corpus):
        return value
    return traced(Corpus.of({getattr(value, "id", name): value}), name)


def spread(id: str, columns: Mapping[str, str], value: Any) -> Any:
    if not isinstance(value, Corpus):
        return value
    pieces = pieces_of(id, columns, value).items
    return Pieces([item.holding(Deferred(spread, (item.id, item.columns, item.value))) for item in pieces])


def pieces_of(id: str, columns: Mapping[str, str], corpus: Corpus[Any]) -> Corpus[Any]:
    """The pieces of one recording take its id before their own, if they have one, and inherit its columns."""
    inherited = beside({name for item in corpus.items for name in item.columns}, columns)
    items = (
        Item(f"{id}/{item.id}" if item.id else id, {**inherited, **item.columns}, item.value)
        for item in corpus.items
    )
    return Corpus(tuple(items))
