"""One build of the libraries for a Cortex-M4, which all tests share, and a board to run on."""

import fcntl
import functools
import subprocess
from contextlib import contextmanager

from scripts.arduino_library import cpu_flags, cross_build
from tests.cases import ROOT
from tests.integration.commands import run

CHIP = "cortex-m4/fpv4-sp-d16-hard"
FLAGS = cpu_flags(CHIP)
BOARD = ROOT / "examples/firmware/qemu"


@contextmanager
def turn_to_build():
    """pytest's workers are separate processes."""
    (ROOT / "build").mkdir(exist_ok=True)
    with (ROOT / "build/cortex-m4.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def build_folder():
    with turn_to_build():
        return cross_build(CHIP, "-DMIDGE_WERROR=ON")


def link(firmware, *arguments):
    """Builds C++11 firmware for the board, as its toolchain file does."""
    startup = ["-xc", BOARD / "startup.c", "-xnone", "--specs=rdimon.specs"]
    layout = "-Wl,--gc-sections,--undefined=vectors,--section-start=.vectors=0"
    language = ["-std=gnu++11", "-fno-exceptions", "-fno-rtti", "-DTF_LITE_STATIC_MEMORY"]
    run("arm-none-eabi-gcc", *FLAGS, *language, *startup, layout, *arguments, "-lm", "-o", firmware)
    return firmware


def emulate(firmware, stdin=b""):
    board = "-M mps2-an386 -display none -monitor none -serial none -semihosting"
    command = ["qemu-system-arm", *board.split(), "-kernel", firmware]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode()
