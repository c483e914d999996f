"""`%%zpoly` cells, whose variables are those of the notebook."""

import contextlib
import re
import sys
import warnings
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from zpoly._errors import Error, ScriptWarning
from zpoly._native import (
    Calculator,
    Explanation,
    Fold,
    Function,
    Map,
    Plot,
    Polynomial,
    Quotient,
    Set,
    Table,
    Value,
    call,
)

_NAME = re.compile(r"[^\W\d]\w*'*")


class Cells:
    """Runs each cell in a new calculator, so that the notebook holds the only copy of a variable."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._variables = shell.user_ns
        # A function from an earlier cell may use a variable that the present cell does not mention.
        self._mentioned: set[str] = set()

    def run(self, line: str, cell: str | None = None) -> Any:
        """Runs statements in zpoly's language, and shares their variables with Python.

        `%%zpoly` shows each result of its cell. `%zpoly EXPRESSION` gives the value to Python.
        """
        if cell is not None and line.strip():
            raise UsageError("`%%zpoly` stands alone on its line")
        statements = line if cell is None else cell
        calculator = self._calculator_for(statements)
        results: list[Any] = []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ScriptWarning)
            try:
                calculator.for_each_result(statements, results.append if cell is None else _show)
            except Error as error:
                # The calls that led here are of no use to the reader. IPython shows these lines in their place.
                error._render_traceback_ = [f"error: {error}"].copy  # type: ignore[attr-defined]
                raise
            finally:
                self._variables.update({name: calculator[name] for name in calculator.changed_keys()})
                for warning in caught:
                    print(f"warning: {warning.message}", file=sys.stderr)
        return results[-1] if results else None

    # Braces and `$` belong to the language, so IPython must not put Python's values in their place.
    run._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]

    def _calculator_for(self, statements: str) -> Calculator:
        calculator = Calculator()
        self._mentioned.update(_NAME.findall(statements))
        for name in self._mentioned & self._variables.keys():
            # An object that the language has no value for is not one of its variables.
            with contextlib.suppress(TypeError, Error):
                calculator[name] = self._variables[name]
        return calculator


def _show(result: object) -> None:
    if isinstance(result, Set | Map | Polynomial | Fold | Quotient | Function | Explanation | Value | Plot | Table):
        display(result)  # type: ignore[no-untyped-call]
    elif isinstance(result, tuple) and any(isinstance(item, Set | Map | Polynomial | Fold) for item in result):
        for item in result:
            _show(item)
    else:
        # As the calculator writes it, which for a large integer Python would refuse to.
        print(result if isinstance(result, str) else call("+", "", result))
