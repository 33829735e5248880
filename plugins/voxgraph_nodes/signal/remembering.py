"""Several steps ask the same of one sound or track. Values are frozen, so the first answer can stand."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Like `functools.cache`, but results go when their first argument does, and do not keep it alive."""
    results: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(function)
    def look_up(value: Any, *others: Any) -> Any:
        known = results.setdefault(value, {})
        if others not in known:
            known[others] = function(value, *others)
        return known[others]

    return cast(Function, look_up)
