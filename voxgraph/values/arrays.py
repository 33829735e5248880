"""Read-only arrays and mappings inside frozen dataclasses."""

from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
# The metadata of a field that is neither saved nor part of a cache key.
INCIDENTAL = {"incidental": True}


def read_only(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A view that cannot be written through. The caller's own array stays writable.

    >>> read_only([1, 2]).flags.writeable
    False
    """
    view = np.asarray(values, dtype).view()
    view.flags.writeable = False
    return view


class ReadOnlyDict(dict[str, Any]):
    """Unlike the standard library's read-only mapping, this one can travel to a worker."""

    def refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError("the columns are read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadOnlyDict, (dict(self),)


def settle(value: object, **fields: object) -> None:
    """Set fields of a frozen dataclass from its `__post_init__`."""
    vars(value).update(fields)
