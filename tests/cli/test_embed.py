"""`midge embed`."""

import re
import subprocess

import numpy as np
import pytest

from tests import cases
from tests.cli.test_targets import CASE, M4, MODEL, TARGETS
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

STRICT = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", cases.ROOT / "device"]
PROGRAM = """
#include <stdio.h>
#include "kws.h"
alignas(16) static uint8_t arena[kws_arena_bytes];
int main() {
  midge::Interpreter net;
  const midge::Span<uint8_t> less(arena, sizeof(arena) - 1);
  if (net.load(kws_tflite, kws_operators, less) == midge::Status::kOk) return 1;
  if (net.load(kws_tflite, kws_operators, arena) != midge::Status::kOk) return 2;
  if (!fread(net.input().raw(), net.input().bytes(), 1, stdin)) return 3;
  if (net.invoke() != midge::Status::kOk) return 4;
  return !fwrite(net.output().raw(), net.output().bytes(), 1, stdout);
}
"""


@pytest.mark.compiler
@pytest.mark.packaging
def test_the_header_runs_the_model_in_the_least_arena(shell):
    shell.succeeds("embed", MODEL, "--target", "host", "--name", "kws", "-o", "kws.h")
    runtime = shell.midge.parent / "device/libmidge_runtime.a"
    build = ["c++", *STRICT, shell.write("main.cpp", PROGRAM), runtime]
    subprocess.run(build, cwd=shell.folder, check=True)
    sample = np.load(CASE / "input_0.npy")[0].tobytes()
    output = subprocess.check_output([shell.folder / "a.out"], input=sample)
    assert output == np.load(CASE / "expected_0.npy")[0].tobytes()


@pytest.mark.parametrize("api", ["native", "tflm"])
def test_the_header_is_a_model_and_a_source_that_pass_the_check(shell, api):
    header = shell.succeeds("embed", MODEL, "--api", api, *M4)
    shell.write("model.h", header)
    assert shell.succeeds("embed", "model.h", "--api", api, *M4) == header
    checked = shell.json("check", "model.h", "--source", "model.h", *M4)
    assert checked["warnings"] == []
    assert f"model_arena_bytes = {checked['interpreter']['arena_bytes']};" in header


def test_without_a_target_the_arena_suits_every_one(shell):
    sizes = [shell.json("embed", MODEL, "--target", t)["arena_bytes"] for t in ["host", *TARGETS]]
    assert shell.json("embed", MODEL)["arena_bytes"] == max(sizes) > min(sizes)


def test_the_resolver_has_each_operator_once(shell):
    model = Builder()
    for dtype in "float32", "int32":
        x = model.tensor(dtype, shape=[2, 2])
        model.main.inputs.append(x)
        padded = model.op("PADV2", [x, [[0, 0], [0, 0]], model.constant([0], dtype)])
        model.main.outputs.append(model.op("CUMSUM", [model.op("ADD_N", [padded, x]), 0]))
    header = shell.succeeds("embed", shell.write("m.tflite", serialize(model)), "--api", "tflm")
    assert re.findall(r"resolver\.(\w+)\(", header) == ["AddAddN", "AddCumSum", "AddPadV2"]
    assert "MicroMutableOpResolver<3>" in header


def test_names_stay_text_in_a_model_without_operators(shell):
    model = shell.echo_model([1], name="a\n#error b */ ??/\n\\")
    shell.succeeds("embed", model, "-o", "model.h")
    main = shell.write("main.cpp", '#include "model.h"\n')
    subprocess.run(["c++", *STRICT, "-fsyntax-only", main], cwd=shell.folder, check=True)
    assert "--name" in shell.fails("embed", model, "--name", "a;b", status=2)


def test_only_what_midge_wrote_is_replaced(shell):
    shell.succeeds("embed", MODEL, "-o", "model.h")
    shell.succeeds("embed", "model.h", "-o", "model.h")
    shell.write("mine.h", "int mine;\n")
    assert "mine.h would be replaced" in shell.fails("embed", MODEL, "-o", "mine.h")
    assert (shell.folder / "mine.h").read_text() == "int mine;\n"
