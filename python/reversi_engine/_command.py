"""The `reversi` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv[0], sys.argv)
