"""Exact integer sets and relations: counting, dependences, schedules and loops.

>>> triangle = Set("[n] -> { S[i, j] : 0 <= j <= i < n }")
>>> triangle.card()(n=10)
55

In a notebook, `%load_ext zpoly` adds `%%zpoly` cells, which run the calculator's language.
"""

from typing import TYPE_CHECKING

from zpoly import _native
from zpoly._errors import (
    CancelledError,
    Error,
    FileError,
    InputError,
    InternalError,
    MemoryLimitError,
    NoScheduleError,
    ScriptWarning,
    TimeLimitError,
    TooLargeError,
    UnboundedError,
)
from zpoly._native import (
    Affine,
    Calculator,
    Constraint,
    Explanation,
    Fold,
    Function,
    Limit,
    Map,
    Plot,
    Polynomial,
    Quotient,
    Schedule,
    Scop,
    Set,
    Space,
    Table,
    Value,
    call,
    explain,
    plot,
    table,
)
from zpoly._point import Point

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__: str = _native.VERSION

__all__ = [
    "Affine",
    "Calculator",
    "CancelledError",
    "Constraint",
    "Error",
    "Explanation",
    "FileError",
    "Fold",
    "Function",
    "InputError",
    "InternalError",
    "Limit",
    "Map",
    "MemoryLimitError",
    "NoScheduleError",
    "Plot",
    "Point",
    "Polynomial",
    "Quotient",
    "Schedule",
    "Scop",
    "ScriptWarning",
    "Set",
    "Space",
    "Table",
    "TimeLimitError",
    "TooLargeError",
    "UnboundedError",
    "Value",
    "call",
    "explain",
    "plot",
    "table",
]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Adds `%%zpoly` and `%zpoly`. IPython calls this for `%load_ext zpoly`."""
    from zpoly._notebook import Cells

    shell.register_magic_function(Cells(shell).run, "line_cell", "zpoly")
