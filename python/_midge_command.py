"""Starts the `midge` command. It is outside the package so that this need not import NumPy."""

import os
import signal
import sys
from pathlib import Path

PATH = Path(__file__).parent / "midge/bin/midge"


def main() -> None:
    # Python ignores these, and a program that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PATH, ["midge", *sys.argv[1:]])
