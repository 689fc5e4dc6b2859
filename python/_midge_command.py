"""Starts the `midge` command. It is outside the package so that this need not import NumPy."""

import os
import signal
import sys
from pathlib import Path

PATH = Path(__file__).parent / "midge/bin" / ("midge.exe" if sys.platform == "win32" else "midge")


def main() -> None:
    if sys.platform == "win32":
        import subprocess

        # No program can take this one's place there. Ctrl-C reaches both, and the command decides.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, signal.SIG_IGN)
        sys.exit(subprocess.call([PATH, *sys.argv[1:]]))
    # Python ignores these, and a program that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PATH, ["midge", *sys.argv[1:]])
