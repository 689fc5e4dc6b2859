"""`midge compile`, and --compiled for the commands that run a model."""

import re
import subprocess

import numpy as np
import pytest

from tests import cases
from tests.cli.test_targets import CASE, M4, MODEL, TARGETS

COMPILE = "compile", MODEL, "--target", "generic", "--name", "kws", "-o", "kws"
PROGRAM = """
#include <stdio.h>
#include "kws.h"
_Alignas(16) static uint8_t arena[KWS_ARENA_BYTES];
int main(void) {
  if (kws_init(arena) || !fread(kws_input_0(arena), KWS_INPUT_0_BYTES, 1, stdin)) return 1;
  return kws_invoke(arena) || !fwrite(kws_output_0(arena), KWS_OUTPUT_0_BYTES, 1, stdout);
}
"""


def test_the_folder_builds_by_itself_with_a_c_program(shell):
    report = shell.json(*COMPILE)
    folder = shell.folder / "kws"
    written = [path for path in folder.rglob("*") if path.is_file()]
    assert sorted(written) == sorted(folder / name for name in report["files"])
    assert f"KWS_ARENA_BYTES {report['arena_bytes']}\n" in (folder / "kws.h").read_text()

    sources = [path for path in written if path.suffix in (".c", ".cpp", ".S")]
    build = ["cc", "-O2", "-I", folder, shell.write("main.c", PROGRAM), *sources, "-lm"]
    subprocess.run(build, cwd=shell.folder, check=True)
    sample = np.load(CASE / "input_0.npy")[0].tobytes()
    output = subprocess.check_output([shell.folder / "a.out"], input=sample)
    assert output == np.load(CASE / "expected_0.npy")[0].tobytes()


def test_only_what_midge_wrote_is_replaced(shell):
    shell.succeeds(*COMPILE)
    shell.succeeds(*COMPILE)
    (shell.folder / "kws/kws.h").unlink()
    shell.write("kws/CMakeLists.txt", "project(mine)\n")
    assert f"kws{shell.separator}CMakeLists.txt would be replaced" in shell.fails(*COMPILE)
    assert (shell.folder / "kws/CMakeLists.txt").read_text() == "project(mine)\n"
    assert not (shell.folder / "kws/kws.h").exists()


def test_too_little_ram_is_told_what_would_do(shell):
    message = shell.fails(*COMPILE, "--ram", "0.125K")
    assert "128 bytes" in message
    assert not (shell.folder / "kws").exists()
    enough = int(re.search(r"--ram (\d+)", message)[1])
    assert shell.json(*COMPILE, "--ram", enough)["arena_bytes"] <= enough


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["compile", MODEL, "-o", "kws"], "--target is required"),
        ([*COMPILE[:4], "--name", "my-net", "-o", "kws"], "letters, digits and underscores"),
        ([*COMPILE, "--ram", "lots"], "64K"),
        ([*COMPILE, "--optimize", "size"], "speed, ram"),
        (["bench", MODEL, "--optimize", "ram"], "add --compiled"),
    ],
)
def test_wrong_usage(shell, words, expected):
    assert expected in shell.fails(*words, status=2)


@pytest.mark.compiler
@pytest.mark.parametrize(
    "target", ["host", *(pytest.param(name, marks=pytest.mark.cross) for name in TARGETS)]
)
def test_compiled_code_gives_the_peers_bytes(midge, target):
    assert cases.failure(midge, CASE, ["--target", target, "--compiled"]) is None


@pytest.mark.compiler
def test_bench_times_compiled_layers_on_the_host(shell):
    layers = shell.json("bench", MODEL, "--compiled")["layers"]
    assert [layer["operator"] for layer in layers][:2] == ["CONV_2D", "CONV_2D"]


@pytest.mark.cross
def test_bench_measures_the_code_that_compile_writes(shell):
    report = shell.json("bench", MODEL, *M4, "--compiled", "--firmware", "kept.elf")
    assert report["arena_bytes"] == shell.json("compile", MODEL, *M4, "-o", "net")["arena_bytes"]
    in_layers = sum(layer["instructions"] for layer in report["layers"])
    assert in_layers == pytest.approx(report["instructions"], rel=0.02)
    symbols = subprocess.check_output(
        ["arm-none-eabi-nm", "-C", shell.folder / "kept.elf"], text=True
    )
    assert "net_invoke" in symbols
    assert "Interpreter" not in symbols
    assert "report_layer" not in symbols
