"""What a node can declare about itself beyond its types."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

Node = TypeVar("Node", bound=Callable[..., Any])


@dataclass(frozen=True)
class Range:
    """The values that an option may take, written as `count: Annotated[int, Range(1, 100)]`.

    The engine checks it before any audio is read. It holds for each member of a list, and never refuses
    `None` or text. `least` and `most` are allowed themselves, while `above` and `below` are not.

    >>> 0 in Range(0, 1), 0 in Range(above=0)
    (True, False)
    >>> print(Range(above=0, most=120))
    above 0 and at most 120
    """

    least: Any = None
    most: Any = None
    _: KW_ONLY
    above: Any = None
    below: Any = None

    def __contains__(self, value: Any) -> bool:
        if isinstance(value, list | tuple):
            return all(member in self for member in value)
        return isinstance(value, str | None) or (
            (self.least is None or value >= self.least)
            and (self.most is None or value <= self.most)
            and (self.above is None or value > self.above)
            and (self.below is None or value < self.below)
        )

    def __str__(self) -> str:
        if self.least is not None and self.most is not None:
            return f"from {self.least} to {self.most}"
        bounds = {"at least": self.least, "above": self.above, "at most": self.most, "below": self.below}
        return " and ".join(f"{words} {bound}" for words, bound in bounds.items() if bound is not None)


def internal(node: Node) -> Node:
    """Mark a node as a step of one method, which may change along with that method.

    >>> @internal
    ... def halve(value: float) -> float:
    ...     return value / 2
    >>> halve(3)
    1.5
    """
    vars(node)["internal"] = True
    return node


def formerly(**options: Any) -> Callable[[Node], Node]:
    """Say what a node did before it had these options, so that models saved then keep their answers.

    >>> @formerly(rounding="down")
    ... def halve(value: int, *, rounding: str = "nearest") -> int:
    ...     return value // 2 if rounding == "down" else round(value / 2)
    >>> halve(3)
    2
    """

    def marked(node: Node) -> Node:
        vars(node)["formerly"] = options
        return node

    return marked
