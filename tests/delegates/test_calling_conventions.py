"""On the Arm boards that have these devices, a registration of any size arrives intact."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

pytestmark = pytest.mark.cross

SOURCE = ROOT / "tests/delegates/replace_call_check.cpp"
FOLDERS = ["host", "host/litert_abi/include"]
FLAGS = ["-std=c++17", "-O2", "-static", *(f"-I{ROOT / folder}" for folder in FOLDERS)]
# Bare-metal Arm passes arguments as Linux does, and has the smaller toolchain.
START = ".global _start; _start: bl main; mov r7, #1; svc 0"


def test_aarch64(tmp_path):
    run("aarch64-linux-gnu-g++", *FLAGS, SOURCE, "-o", tmp_path / "check")
    run("qemu-aarch64", tmp_path / "check")


def test_32_bit_arm(tmp_path):
    start = tmp_path / "start.s"
    start.write_text(START + "\n")
    flags = [*FLAGS, "-fno-exceptions", "-nostartfiles", "-Wl,-Ttext=0x10000"]
    run("arm-none-eabi-gcc", *flags, SOURCE, start, "-o", tmp_path / "check")
    run("qemu-arm", tmp_path / "check")
