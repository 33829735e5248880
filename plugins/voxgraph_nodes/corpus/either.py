"""Joining the routes of a pipeline whose input takes several types."""

from collections.abc import Sequence
from typing import Any


def either(routes: Sequence[Any]) -> Any:
    """The first of some results that was not left out, where an input takes several types.

    >>> either(["read", "measured"])
    'read'
    """
    if not routes:
        raise ValueError("every route was left out, so no step takes the type that was given")
    return routes[0]
