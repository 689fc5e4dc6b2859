"""The smallest model for each kind of fault that a fuzzer has found."""

import numpy as np
import pytest

from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize


def with_input(b, shape, dtype="float32", q=None):
    b.graph.inputs.append(b.tensor(dtype, q, shape))
    return b.graph.inputs[-1]


def test_the_compiler_folds_a_constant_that_is_not_aligned(shell):
    b = Builder()
    b.main.outputs = [b.op("NEG", [b.constant(np.arange(3, dtype="i8"))])]
    # Every part moves by four bytes. Only the offset of the root has to follow.
    file = serialize(b)
    root = int.from_bytes(file[:4], "little") + 4
    model = shell.write("m.tflite", root.to_bytes(4, "little") + file[4:8] + bytes(4) + file[8:])
    shell.succeeds("compile", model, "--target", "host", "-o", "net")
    assert shell.output(model).tolist() == [0, -1, -2]


def test_extract_reads_a_layer_whose_result_is_then_copied(shell):
    b = Builder()
    x = with_input(b, [1, 1, 1, 4], "int8", Quantization(0.5))
    recent = b.custom("CIRCULAR_BUFFER", [x], b.like(x, [1, 3, 1, 4]), cycles_max=2)
    window = {"filter_height": 3, "filter_width": 1, "stride_h": 1, "stride_w": 1}
    b.main.outputs = [b.op("MAX_POOL_2D", [recent], padding="VALID", **window)]
    model = shell.write("m.tflite", serialize(b))
    process = shell.start("extract", model, "--skip-unsupported", "-o", "out")
    assert "MAX_POOL_2D" not in process.communicate()[1]
    assert process.returncode == 0
    headers = "".join(path.read_text() for path in (shell.folder / "out").iterdir())
    assert "FILTER_Y 3\n" in headers


def test_extract_names_a_layer_whose_rows_depend_on_the_data(shell):
    b = Builder()
    x, mask = with_input(b, [4, 3], "int8", Quantization(0.5)), with_input(b, [4], "bool")
    places = b.op("WHERE", [mask], b.tensor("int64", None, [4, 1]))
    chosen = b.op("GATHER_ND", [x, places], b.like(x, [4, 3]))
    b.main.outputs = [b.op("PAD", [chosen, [[0, 1], [1, 1]]], b.like(x, [5, 5]))]
    model = shell.write("m.tflite", serialize(b))
    assert "PAD: its sizes depend on the data" in shell.fails("extract", model, "-o", "out")


def test_a_circular_buffer_skips_to_the_end_when_the_last_layer_is_folded(shell):
    b = Builder()
    x = with_input(b, [1, 1, 1, 1], "int8", Quantization(0.5))
    recent = b.custom("CIRCULAR_BUFFER", [x], b.like(x, [1, 2, 1, 1]), cycles_max=2)
    b.main.outputs = [recent, b.op("NEG", [[1.0]])]
    inputs = shell.write("x.npy", np.arange(1, 4, dtype="i1").reshape(3, 1, 1, 1, 1))
    recents = shell.output(shell.write("m.tflite", serialize(b)), "-i", inputs)
    assert recents.reshape(3, 2).tolist() == [[0, 1], [1, 2], [2, 3]]


@pytest.mark.parametrize("count", [1, 600])
def test_a_skipped_output_is_the_same_whether_or_not_it_is_folded(shell, count):
    b = Builder()
    x = with_input(b, [1, 1, 1, 1], "int8", Quantization(0.5))
    b.custom("CIRCULAR_BUFFER", [x], b.like(x, [1, 2, 1, 1]), cycles_max=2)
    b.main.outputs = [b.op("NEG", [b.constant(np.ones(count, "f4"))])]
    inputs = shell.write("x.npy", np.zeros((3, 1, 1, 1, 1), "i1"))
    outputs = shell.output(shell.write("m.tflite", serialize(b)), "-i", inputs)
    assert outputs[:, 0].tolist() == [0, -1, -1]


@pytest.mark.parametrize("name", ["DIV", "FLOOR_DIV", "FLOOR_MOD"])
def test_the_compiler_makes_no_table_that_would_divide_by_zero(shell, name):
    b = Builder()
    x = with_input(b, [256], "int8", Quantization(1) if name == "DIV" else None)
    b.main.outputs = [b.op(name, [x, x])]
    shell.succeeds("compile", shell.write("m.tflite", serialize(b)), "--target=host", "-o", "net")
    assert "Lookup8" not in (shell.folder / "net/net.cpp").read_text()
