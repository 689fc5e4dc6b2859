"""A compiler that is not on the PATH is found where an IDE put it, or is named."""

import os
import shutil
from pathlib import Path

import pytest

from tests.cli.test_targets import MODEL

pytestmark = pytest.mark.cross

ARDUINO = ".arduino15/packages/arduino/tools/arm-none-eabi-gcc/7-2017q4/bin/arm-none-eabi-"
PLATFORMIO = ".platformio/packages/toolchain-gccarmnoneeabi/bin/arm-none-eabi-"
ESP_IDF = ".espressif/tools/riscv32-esp-elf/esp-14.2.0/riscv32-esp-elf/bin/riscv32-esp-elf-"
ARM = "arm-none-eabi-"
BENCH = ["bench", MODEL, "--compiled", "--target"]


@pytest.fixture
def machine(shell):
    """An environment with an empty home folder, and only the emulators on the PATH."""
    home, programs = shell.folder / "my дом", shell.folder / "bin"
    programs.mkdir()
    for name in "qemu-system-arm", "qemu-system-riscv32":
        (programs / name).symlink_to(shutil.which(name))
    return {
        "HOME": str(home),
        "PATH": str(programs),
        "MIDGE_CACHE_DIR": str(shell.folder / "cache"),
    }


def install(machine, prefix, real_prefix, gcc_start="", gcc_flags=""):
    """Scripts over Debian's tools stand in for the maker's. Returns the path of the gcc."""
    for tool in "gcc", "ar", "size", "objdump":
        before, flags = (gcc_start, gcc_flags) if tool == "gcc" else ("", "")
        script = Path(machine["HOME"], prefix + tool)
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f'#!/bin/sh\n{before}\n{shutil.which(real_prefix + tool)} {flags} "$@"\n')
        script.chmod(0o755)
    return Path(machine["HOME"], prefix + "gcc")


def test_the_newest_compiler_that_knows_the_chip_is_taken(shell, machine):
    as_version_7 = 'case "$*" in *cortex-m55*) echo unknown cpu >&2; exit 1;; *-dM*) '
    as_version_7 += 'echo "#define __GNUC__ 7"; exit;; esac'
    old = install(machine, ARDUINO, ARM, as_version_7)
    assert f"Built with {old}.\n" in shell.succeeds(*BENCH, "cortex-m4", **machine)
    message = shell.fails(*BENCH, "cortex-m55", **machine)
    assert f"{old} was tried, and said: unknown cpu" in message
    assert "sudo apt install gcc-arm-none-eabi libnewlib-arm-none-eabi\n" in message

    new = install(machine, PLATFORMIO, ARM)
    assert f"Built with {new}.\n" in shell.succeeds(*BENCH, "cortex-m4", **machine)


def test_esp_idfs_compiler_serves_the_esp32_c3(shell, machine):
    """It brings its own C library, and knows nothing of Debian's."""
    no_picolibc = 'case "$*" in *picolibc*) exit 1;; esac'
    gcc = install(machine, ESP_IDF, "riscv64-unknown-elf-", no_picolibc, "--specs=picolibc.specs")
    assert f"Built with {gcc}.\n" in shell.succeeds(*BENCH, "rv32imc", **machine)


def test_a_compiler_can_be_named(shell, machine):
    gcc = os.path.relpath(install(machine, "gcc/bin/my-", ARM), shell.folder)
    words = ["compile", MODEL, "--target", "cortex-m0plus", "--archive", "-o", "net"]
    assert "set MIDGE_ARM_GCC to its path" in shell.fails(*words, **machine)
    shell.succeeds(*words, MIDGE_ARM_GCC=gcc, **machine)
    assert (shell.folder / "net/cortex-m0plus/libnet.a").is_file()


def test_a_named_compiler_that_fails_is_not_replaced_by_another(shell):
    message = shell.fails(*BENCH, "cortex-m4", MIDGE_ARM_GCC="/bin/false")
    assert "MIDGE_ARM_GCC names /bin/false, which cannot build for cortex-m4" in message
