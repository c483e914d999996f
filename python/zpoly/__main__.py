"""The `zpoly` command."""

import signal
import sys
from pathlib import Path

from zpoly import _native


def main() -> int:
    """Runs the program with the process's arguments, and gives its exit status."""
    # Ctrl-C is the program's business, and Python's handler would only make a note of it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The name counts: the program stands in for iscc when it is called so.
    name = "zpoly" if Path(sys.argv[0]).stem == "__main__" else sys.argv[0]
    return _native.run_program([name, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
