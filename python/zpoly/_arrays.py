"""Counts at many points. This is imported only once an argument is a NumPy array."""

from collections.abc import Callable
from typing import Any

import numpy


def evaluate(function: Callable[..., Any], point: tuple[Any, ...], values: dict[str, Any] | None) -> Any:
    """The value for each element of the broadcast arguments.

    The result holds `int64` if all values fit. Otherwise it holds Python's own numbers, so that none is rounded.
    """
    named = values or {}

    def at(*arguments: Any) -> Any:
        return function(*arguments[: len(point)], **dict(zip(named, arguments[len(point) :], strict=True)))

    exact = numpy.frompyfunc(at, len(point) + len(named), 1)(*point, *named.values())
    fits = all(isinstance(value, int) and -(2**63) <= value < 2**63 for value in exact.flat)
    return exact.astype(numpy.int64) if fits else exact
