"""Separate interpreters on separate threads, and the thread pool, are clean under TSan."""

import subprocess

import numpy as np
import pytest

from tests.differential.case import Case
from tests.differential.draws import Random
from tests.differential.serialize import serialize


@pytest.fixture
def race_check(midge, tmp_path):
    if midge.parent.name == "sanitize":
        pytest.skip("TSan cannot be combined with ASan")
    b = Case(Random(np.random.PCG64(0)))
    x = b.input([1, 64, 64, 16], "int8")
    for name, shape in ("CONV_2D", [16, 3, 3, 16]), ("DEPTHWISE_CONV_2D", [1, 3, 3, 16]):
        weights = b.weights(shape, "int8")
        result = b.sums("int8", x, weights, terms=9 * shape[0])
        x = b.op(name, [x, weights], result, padding="SAME", stride_h=1, stride_w=1)
    b.main.outputs = [x]
    model = tmp_path / "model.tflite"
    model.write_bytes(serialize(b))

    def run(mode):
        command = [midge.with_name("race_check"), mode, model]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("mode", ["separate", "pool"])
def test_there_is_no_race(race_check, mode):
    done = race_check(mode)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_race_in_a_kernel_is_noticed(race_check):
    report = race_check("shared").stderr
    assert "ThreadSanitizer: data race" in report
    assert "midge/kernels/" in report
