"""One build of the libraries for a Cortex-M4, which all tests share, and a board to run on."""

import fcntl
import functools
import os
import subprocess

from tests.cases import ROOT
from tests.integration.commands import run

CHIP = "cortex-m4/fpv4-sp-d16-hard"
FLAGS = ["-mcpu=cortex-m4", "-mthumb", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"]
BOARD = ROOT / "examples/firmware/qemu"
CMAKE_VARIABLES = {
    "CMAKE_BUILD_TYPE": "MinSizeRel",
    "CMAKE_C_COMPILER": "arm-none-eabi-gcc",
    "CMAKE_CXX_COMPILER": "arm-none-eabi-gcc",
    "CMAKE_CXX_FLAGS": " ".join([*FLAGS, "-nostdinc++", "-fno-threadsafe-statics"]),
    "CMAKE_SYSTEM_NAME": "Generic",
    "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    "MIDGE_KERNEL_OPTIONS": "-O2",
    "MIDGE_WERROR": "ON",
}


@functools.cache
def build_folder():
    build = ROOT / "build" / CHIP.replace("/", "-")
    build.mkdir(parents=True, exist_ok=True)
    definitions = [f"-D{name}={value}" for name, value in CMAKE_VARIABLES.items()]
    with (ROOT / "build/cortex-m4.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # pytest's workers are separate processes.
        subprocess.run(["cmake", "-GNinja", "-S", ROOT, "-B", build, *definitions], check=True)
        subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
    return build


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
