"""The exceptions and the warning."""

import re


class _Placed(Exception):
    position: tuple[int, int] | None = None
    """The line and the column, both counted from 1, if the cause is in a text."""

    excerpt: tuple[str, str, str] | None = None
    """That line in three parts: before the place, the place, and after it."""

    hint: str | None = None
    """The likely fix, or a counterexample to a failed `assert`."""

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            cls.__module__ = "zpoly"

    def __str__(self) -> str:
        lines = [super().__str__()]
        if self.excerpt and any(self.excerpt):
            before, place, after = (part.replace("\t", " ") for part in self.excerpt)
            lines += [f"  {before}{place}{after}", f"  {' ' * len(before)}{'^' * max(len(place), 1)}"]
        if self.hint:
            lines.append(f"hint: {self.hint}")
        # A user's text must not steer the terminal.
        return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", "\n".join(lines))


class Error(_Placed):
    """Why there is no answer. It has a `position`, an `excerpt` and a `hint`, each of which may be `None`."""


class InputError(Error, ValueError):
    """A mistake in a text, or a question that makes no sense for its operands."""


class UnboundedError(Error):
    """The question needs an optimum or finitely many points, and the set has no end."""


class TooLargeError(Error):
    """The input or the answer is past a stated limit."""


class NoScheduleError(Error):
    """No affine schedule respects the dependences."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class TimeLimitError(Error, TimeoutError):
    """The time of a `Limit` is up."""


class CancelledError(Error):
    """A `Limit` was cancelled."""


class MemoryLimitError(Error, MemoryError):
    """The call has taken half of the memory that was left."""


class InternalError(Error):
    """A bug in zpoly."""


class ScriptWarning(_Placed, UserWarning):
    """Something in a statement that is allowed, but rarely meant. It has the attributes of an `Error`."""
