"""Points, which are tuples that know the name of their space."""

import functools
import operator
from collections.abc import Iterable
from typing import Any, ClassVar, SupportsIndex


class Point(tuple[int, ...]):
    """The coordinates of an element, such as `S[1, 2]`.

    It is equal to the plain tuple of its coordinates, but not to a point that has another name.
    """

    __module__ = "zpoly"
    __slots__ = ()

    name: ClassVar[str | None] = None
    """The name of its tuple."""

    def __new__(cls, coordinates: Iterable[SupportsIndex], name: str | None = None) -> "Point":
        return tuple.__new__(class_of(name), map(operator.index, coordinates))

    def __repr__(self) -> str:
        return super().__repr__() if self.name is None else f"{self.name}{list(self)}"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Point) and None not in (self.name, other.name) and self.name != other.name:
            return False
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Point, (tuple(self), self.name)


@functools.lru_cache(maxsize=4096)
def class_of(name: str | None) -> type[Point]:
    """The name is kept in the class, so that a point is as small as a tuple and as quick to make."""
    return Point if name is None else type("Point", (Point,), {"__module__": "zpoly", "__slots__": (), "name": name})
