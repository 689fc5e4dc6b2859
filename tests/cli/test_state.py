"""Whether each sample starts from the last one's state."""

import numpy as np
import pytest

from tests.cli.test_run import PLACES
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

AFRESH, CARRIED = [3, 3], [3, 6]


def summing(steps, *, time_major=False, beside=None, **fields):
    """A recurrent layer that adds up its steps. `beside` adds a variable: "read" or "written"."""
    b = Builder()
    x = b.tensor("float32", shape=[steps, 1, 1] if time_major else [1, steps, 1], **fields)
    b.main.inputs = [x]

    def handle():
        return b.op("VAR_HANDLE", [], b.tensor("resource", shape=[]), shared_name="v")

    if beside:
        with b.subgraph() as start:
            b.op("ASSIGN_VARIABLE", [handle(), np.zeros(x.shape, "f4")], [])
        b.op("CALL_ONCE", [], [], init_subgraph_index=start)
        offset = b.op("READ_VARIABLE", [handle()], b.like(x, x.shape))
        if beside == "written":
            b.op("ASSIGN_VARIABLE", [handle(), offset], [])
        x = b.op("ADD", [x, offset], b.like(x, x.shape))
    operands = [x, [[1.0]], [[1.0]], [0.0], b.variable([1, 1], "float32")]
    y = b.op("UNIDIRECTIONAL_SEQUENCE_RNN", operands, b.like(x, x.shape), time_major=time_major)
    b.main.outputs = [y]
    return serialize(b)


def totals(shell, model, shape, *flags):
    """Runs two samples that each add up to 3."""
    shell.write("x.npy", np.full(shape, 6 / np.prod(shape), "f4"))
    words = shell.write("sum.tflite", model), "-i", "x.npy", *flags
    return shell.output(*words).reshape(2, -1)[:, -1].tolist()


@pytest.mark.parametrize("flags", PLACES)
def test_a_whole_sequence_starts_afresh(shell, flags):
    assert totals(shell, summing(3), (2, 3, 1), *flags) == AFRESH


@pytest.mark.parametrize(
    ("model", "shape", "flags", "expected"),
    [
        (summing(3), (2, 3), [], AFRESH),
        (summing(3, time_major=True), (2, 3), [], AFRESH),
        (summing(3, beside="read"), (2, 3, 1), [], AFRESH),
        (summing(3), (2, 3, 1), ["--state", "carry"], CARRIED),
        (summing(3), (2, 1, 3, 1), [], CARRIED),
        (summing(3), (2, 1, 3, 1), ["--state", "reset"], AFRESH),
        (summing(1), (2, 1, 1), [], CARRIED),
        (summing(1), (2, 1, 1), ["--state", "reset"], AFRESH),
        (summing(3, beside="written"), (2, 1, 3, 1), [], CARRIED),
        (summing(3, beside="written"), (2, 3, 1), ["--state", "reset"], AFRESH),
    ],
    ids=lambda value: "model" if isinstance(value, bytes) else str(value),
)
def test_what_is_done_is_reported(shell, model, shape, flags, expected):
    assert totals(shell, model, shape, *flags) == expected
    words = "sum.tflite", "-i", "x.npy", *flags
    said = "state: reset" if expected == AFRESH else "state: carried"
    assert said in shell.succeeds("run", *words)
    assert said in shell.succeeds("diff", *words)
    assert shell.json("run", *words)["state"] == ("reset" if expected == AFRESH else "carry")


def test_a_model_of_both_kinds_needs_the_flag(shell):
    model = shell.write("both.tflite", summing(3, beside="written"))
    shell.write("x.npy", np.ones((2, 3, 1), "f4"))
    assert "--state carry" in shell.fails("run", model, "-i", "x.npy")


def test_an_open_batch_with_state_for_one_sample_names_the_flag(shell):
    assert totals(shell, summing(3, signature=(-1, 3, 1)), (2, 3, 1), "--shape", "1,3,1") == AFRESH
    assert "add --shape 1,3,1." in shell.fails("run", "sum.tflite", "-i", "x.npy")


def test_the_flag_carries_state_between_files(shell):
    shell.write("in/a.npy", np.ones((1, 1, 1), "f4"))
    shell.write("in/b.npy", np.ones((1, 1, 1), "f4"))
    words = shell.write("sum.tflite", summing(1)), "-i", "in"
    assert shell.output(*words).ravel().tolist() == [1, 1]
    assert shell.output(*words, "--state", "carry").ravel().tolist() == [1, 2]


def test_nothing_is_said_of_a_model_without_state(shell):
    shell.write("x.npy", np.ones((2, 3), "f4"))
    assert "state" not in shell.succeeds("run", shell.echo_model([1, 3]), "-i", "x.npy")


def test_variables_that_never_get_a_value_are_refused(shell):
    b = Builder()
    weights = b.op("VAR_HANDLE", [], b.tensor("resource", shape=[]), shared_name="w")
    b.main.outputs = [b.op("READ_VARIABLE", [weights], b.tensor("float32", shape=[2]))]
    assert "has lost its weights" in shell.fails("run", shell.write("m.tflite", serialize(b)))
