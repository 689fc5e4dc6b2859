"""Outputs whose number of rows depends on the data."""

import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.cases import ROOT
from tests.cli.test_run import PLACES
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

NONE, FIRST, LAST, THREE = np.array(
    [[0, 0, 0, 0, 0], [7, 0, 0, 0, 0], [0, 0, 0, 0, 9], [1, 0, 2, 3, 0]], "int8"
)
PROGRAM = """
#include <string.h>
#include "net.h"
_Alignas(16) static uint8_t arena[NET_ARENA_BYTES];
int main(void) {
  net_init(arena);
  memcpy(net_input_0(arena), (int8_t[]){1, 0, 2, 3, 0}, NET_INPUT_0_BYTES);
  net_invoke(arena);
  return 10 * net_output_0_rows(arena) + net_output_1_rows(arena);
}
"""


def nonzero(threshold=0):
    """The places of the values above the threshold, and those values."""
    b = Builder()
    x = b.tensor("int8", shape=[5], name="x")
    wide = b.op("CAST", [x], b.tensor("int32", shape=[5]))
    mask = b.op("GREATER", [wide, [threshold]], b.tensor("bool", shape=[5]))
    places = b.op("WHERE", [mask], b.tensor("int64", shape=[1, 1], signature=(-1, 1), name="at"))
    flat = b.op("RESHAPE", [places, [-1]], b.tensor("int64", shape=[1], signature=(-1,)))
    values = b.op("GATHER", [x, flat], b.like(x, [1], signature=(-1,), name="values"))
    b.main.inputs, b.main.outputs = [x], [places, values]
    return serialize(b)


@pytest.fixture
def model(shell):
    return shell.write("nonzero.tflite", nonzero())


@pytest.mark.parametrize(("x", "places"), [(NONE, []), (FIRST, [0]), (THREE, [0, 2, 3])])
def test_only_the_true_rows_are_given(shell, model, x, places):
    words = model, "-i", shell.write("x.npy", x)
    assert_array_equal(shell.output(*words), np.array(places, "i8").reshape(-1, 1), strict=True)
    assert_array_equal(np.load(shell.folder / "out/output_1.npy"), x[places], strict=True)
    found, _ = shell.json("run", *words)["invocations"][0]["outputs"]
    assert (found["rows"], found["raw"]) == (len(places), places)
    assert f"int64 [up to 5, 1]\n  {len(places)} row" in shell.succeeds("run", *words)


@pytest.mark.parametrize("flags", PLACES)
def test_unequal_counts_are_written_as_rows_and_counts(shell, model, flags):
    shell.write("x.npy", np.stack([THREE, NONE, FIRST]))
    report = shell.succeeds("run", model, "-i", "x.npy", "-o", "out", *flags)
    assert "output_1_counts.npy" in report
    assert {path.stem: np.load(path).tolist() for path in shell.folder.glob("out/*")} == {
        "output_0_rows": [[0], [2], [3], [0]],
        "output_0_counts": [3, 0, 1],
        "output_1_rows": [1, 2, 3, 7],
        "output_1_counts": [3, 0, 1],
    }


def test_equal_counts_are_stacked(shell, model):
    shell.write("x.npy", np.stack([FIRST, LAST]))
    assert shell.output(model, "-i", "x.npy").tolist() == [[[0]], [[4]]]


def batch_of_one():
    """x[:, :n] + 1, where x is [1, 4, 2]."""
    b = Builder()
    x, end = b.tensor("int32", shape=[1, 4, 2]), b.tensor("int32", shape=[2])
    first = b.op("STRIDED_SLICE", [x, [0, 0], end, [1, 1]], b.like(x), begin_mask=1, end_mask=1)
    b.main.inputs, b.main.outputs = [x, end], [b.op("ADD", [first, 1])]
    return serialize(b)


def test_rows_can_lie_behind_a_batch(shell):
    x, end = np.arange(8, dtype="i4").reshape(1, 4, 2), np.int32([0, 3])
    words = shell.write("m.tflite", batch_of_one()), "-i", shell.write("x.npy", x)
    words += "-i", shell.write("end.npy", end)
    assert_array_equal(shell.output(*words), x[:, :3] + 1, strict=True)
    assert "int32 [1, up to 4, 2]\n  3 rows" in shell.succeeds("run", *words)
    assert shell.json("run", *words)["outputs"][0]["row_axis"] == 1


def test_the_bounded_entry_is_listed_only_where_it_is_needed(shell):
    shell.succeeds("embed", shell.write("m.tflite", batch_of_one()), "-o", "m.h")
    assert "ops::strided_slice_bounded," in (shell.folder / "m.h").read_text()
    shell.succeeds("embed", ROOT / "tests/models/while_gru/model.tflite", "-o", "gru.h")
    listed = (shell.folder / "gru.h").read_text()
    assert "ops::slice," in listed
    assert "_bounded" not in listed


def test_diff_tells_no_match_from_a_match_at_0(shell, model):
    other = shell.write("other.tflite", nonzero(threshold=8))
    places, _ = shell.json("diff", model, other, "-i", shell.write("x.npy", FIRST))["outputs"]
    assert (places["differing"], places["count"]) == (1, 1)


def test_extract_writes_the_true_rows_as_its_reference(shell, model):
    x = shell.write("x.npy", THREE)
    shell.start("extract", model, "-i", x, "--skip-unsupported", "-o", "out").communicate()
    assert "[3] = {\n    0, 2, 3,\n}" in (shell.folder / "out/output_ref_data.h").read_text()


def test_generated_code_gives_the_count(shell, model):
    shell.succeeds("compile", model, "--target", "generic", "--optimize", "ram", "-o", "net")
    sources = shell.write("main.c", PROGRAM), "net/net.cpp", "net/net_constants.c"
    subprocess.run(["cc", "-Inet", *sources, "-lm"], cwd=shell.folder, check=True)
    assert subprocess.run(shell.folder / "a.out").returncode == 33
