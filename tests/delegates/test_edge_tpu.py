"""A plugin with libedgetpu's habits, on models with the form that edgetpu_compiler gives."""

import numpy as np
import pytest

from tests import cases
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize

Q = Quantization(1 / 16, 3)


def compiled_model(stateful=False):
    """Three compiled nodes, of which two are neighbours, and a CPU layer on a branch."""
    b = Builder()
    x = b.tensor("int8", Q, [1, 4, 4, 2], signature=[-1, 4, 4, 2])
    b.main.inputs.append(x)
    state = [b.variable([1, 6], "int8", Q)] if stateful else []
    first = b.custom("edgetpu-custom-op", [x], b.like(x, [1, 2, 2, 2]), b"first package")
    side = b.op("TRANSPOSE", [x, [0, 2, 1, 3]], b.like(x, x.shape))
    pair = [b.like(x, [1, 6]), b.like(x, [1, 3])]
    b.custom("edgetpu-custom-op", [first, *state], pair, b"second")
    last = b.custom("edgetpu-custom-op", [side, pair[0]], b.like(x, [1, 5]), b"third")
    b.main.outputs = [b.op("CONCATENATION", [last, pair[1]], b.like(x, [1, 8]), axis=1)]
    return serialize(b)


def noise(batch=1):
    return [np.random.default_rng(1).integers(-128, 128, [3, batch, 4, 4, 2], np.int8)]


@pytest.mark.parametrize("registration", [64, 88])
@pytest.mark.parametrize(("stateful", "batch"), [(False, 1), (True, 1), (False, 3)])
def test_matches_litert(hosts, registration, stateful, batch):
    model, inputs = compiled_model(stateful), noise(batch)
    ours = hosts.midge(model, inputs, device="edgetpu", registration=registration)
    theirs = hosts.litert(model, inputs, device="edgetpu")
    assert ours.trace == theirs.trace
    assert len(ours.lines("partition")) == 3
    assert ours.outputs[0].shape == (3, batch, 8)
    np.testing.assert_array_equal(ours.outputs[0], theirs.outputs[0])


def test_says_what_the_compiler_left(hosts):
    files = hosts.files(compiled_model(), noise())
    text = hosts.shell.succeeds("run", *files, *hosts.flags(device="edgetpu"))
    assert "libtest_plugin.so runs 3 layers in 3 partitions. The CPU runs 2 layers" in text
    rows = [line.split(maxsplit=3) for line in text.splitlines()]
    assert ["1", "TRANSPOSE", "CPU", "edgetpu_compiler left it for the CPU"] in rows
    placement = hosts.shell.json("run", *files, *hosts.flags(device="edgetpu"))["placement"]
    assert placement["accelerated_share"] is None
    assert placement["layers"][0]["macs"] is None


def test_an_uncompiled_model_is_an_error(hosts):
    model = cases.ROOT / "tests/models/keyword_int8/model.tflite"
    words = ["bench", model, *hosts.flags(device="edgetpu")]
    errors = hosts.shell.fails(*words)
    assert "Nothing would run on libtest_plugin.so" in errors
    assert "not compiled for the Edge TPU; run edgetpu_compiler" in errors
    assert "Nothing is accelerated" in hosts.shell.succeeds(*words, "--fallback", "full")


def test_a_missing_device_gets_corals_advice(hosts):
    library = hosts.shell.write("lib/libedgetpu.so.1", hosts.plugin.read_bytes())
    files = hosts.files(compiled_model(), noise())
    errors = hosts.shell.fails(
        "run", *files, "--delegate", library, "--delegate-option=device=none"
    )
    assert "opened no device" in errors
    assert "plugdev" in errors


def test_another_plugin_does_not_hide_the_need_for_the_edge_tpu(hosts):
    files = hosts.files(compiled_model(), noise())
    assert "Edge TPU" in hosts.shell.fails("run", *files, *hosts.flags(), "--fallback=full")
