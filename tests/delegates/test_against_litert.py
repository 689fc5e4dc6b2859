"""One plugin binary is shown the same model by LiteRT and by midge, and gives the same results."""

import re

import numpy as np
import pytest
from ai_edge_litert.schema_py_generated import BufferT

from tests import cases
from tests.differential import registry
from tests.differential.builder import Builder
from tests.differential.oracle import answer
from tests.differential.serialize import serialize

GROUPING = ("preview", "partition", "plan")


def generate(name, seed):
    """A model, its inputs, and the answer without a plugin."""
    case = registry.generate(registry.names([name])[0], seed)
    expected = answer(case)
    return case, serialize(case, "litert"), expected


def assert_close(got, expected, steps=0):
    for y, wanted in zip(got, expected, strict=True):
        assert cases.mismatch(y, wanted, cases.tolerance(wanted, steps)) is None


def stored_case(name):
    folder = cases.ROOT / "tests/models" / name
    inputs = [np.load(path) for path in sorted(folder.glob("input_*.npy"))]
    return (folder / "model.tflite").read_bytes(), inputs, [np.load(folder / "expected_0.npy")]


@pytest.mark.parametrize("calls", ["one", "each"])
def test_branching_graphs(hosts, calls):
    reordered = merged = 0
    for seed in range(20):
        case, model, expected = generate("graphs/feed_forward/float32", seed)
        layers = range(len(case.main.operators))
        nodes = ",".join(str(layer) for layer in layers if case.rng.chance(0.8))
        ours = hosts.midge(model, case.feed(), nodes=nodes, calls=calls)
        theirs = hosts.litert(model, None, nodes=nodes, calls=calls)
        kinds = ("node", "tensor", "shape", *GROUPING)
        assert ours.lines(*kinds) == theirs.lines(*kinds), seed
        assert_close(ours.outputs, expected.outputs)
        if "litert" not in case.distrusted:
            theirs = hosts.litert(model, case.feed(), nodes=nodes, calls=calls)
            assert_close(ours.outputs, theirs.outputs)

        groups = [
            [int(n) for n in line[9:].split("]")[0].split()] for line in ours.lines("preview")
        ]
        reordered += any(group[-1] - group[0] >= len(group) for group in groups)
        merged += any(len(group) > 1 for group in groups)
    assert reordered >= 2, "some partitions must have passed over a layer"
    assert merged >= 5


@pytest.mark.parametrize("name", ["graphs/while/float32", "graphs/if/float32", "variables/float32"])
def test_control_flow_and_variables(hosts, name):
    inner = 0
    for seed in range(6):
        case, model, expected = generate(name, seed)
        ours = hosts.midge(model, case.feed(), shapes="dynamic")
        assert_close(ours.outputs, expected.outputs)
        layers = ours.placement["layers"]
        inner += any(x["accelerator"] and (x["subgraph"] or "variables" in name) for x in layers)
        # A branch that a constant rules out is never offered.
        if {x["subgraph"] for x in layers} >= {g.index for g in case.subgraphs if g.operators}:
            theirs = hosts.litert(model, None, shapes="dynamic")
            # Nor is a subgraph without layers.
            assert ours.lines(*GROUPING) == [x for x in theirs.lines(*GROUPING) if x != "plan []"]
    assert inner >= 2


@pytest.mark.parametrize("results", ["planned", "dynamic", "handle"])
def test_a_partly_mapped_int8_model(hosts, results):
    model, inputs, expected = stored_case("keyword_int8")
    options = {"results": results, "shapes": "dynamic"}
    ours, theirs = hosts.midge(model, inputs, **options), hosts.litert(model, inputs, **options)
    kinds = ("node", "tensor", "shape", "free", *GROUPING)
    assert ours.lines(*kinds) == theirs.lines(*kinds)
    assert_close(ours.outputs, theirs.outputs)
    assert_close(ours.outputs, expected, steps=1)  # The plugin rounds in real numbers.
    assert [x["operator"] for x in ours.placement["layers"] if x["reason"]] == ["SOFTMAX"]
    assert ours.lines("call") == [f"call {n + 1}" for n in range(len(inputs[0]))]
    assert ours.trace[-1] == "close device"


def test_the_plugin_sees_shapes_that_follow_from_the_inputs(hosts):
    model, inputs, expected = stored_case("open_batch_int8")
    inputs, expected = ([np.repeat(x[0][:, :1], 3, axis=1)] for x in (inputs, expected))
    ours = hosts.midge(model, inputs)
    assert ours.lines("partition")
    assert_close(ours.outputs, expected, steps=1)


def test_constants_are_aligned_even_where_the_file_has_not(hosts, monkeypatch):
    monkeypatch.setattr("tests.differential.serialize._AlignedBuffer", BufferT)
    b = Builder()
    x = b.tensor("int64", None, [2])
    b.main.inputs = [x]
    constants = [np.int64([0x1122334455 + k, 7]) for k in range(4)]
    for values in constants:
        x = b.op("ADD", [x, values], b.like(x, [2]))
    b.main.outputs = [x]
    model = serialize(b)
    assert any(model.index(values.tobytes()) % 8 for values in constants)
    tensors = " ".join(hosts.offered(model).lines("tensor"))
    assert "misaligned" not in tensors
    assert all(values.tobytes().hex() in tensors for values in constants)


def test_every_operator_is_described_alike(hosts):
    """Options, quantisation and constants, with one model from each generator."""
    generators = {name.rpartition("/")[0]: name for name in registry.names()}
    codes = set()
    for name in generators.values():
        case = registry.generate(name, 0)
        case.metadata["note"] = b"from the model"
        model = serialize(case, "litert")
        try:
            theirs = hosts.litert(model, None, shapes="dynamic", nodes="")
        except ValueError:  # Such as a look-up table's packed indices.
            continue
        ours = hosts.offered(model, shapes="dynamic", nodes="")
        shown = [line for line in ours.lines("node") if "midge-cpu" not in line]
        # LiteRT shows every Flex operator under that one name, where midge gives the file's.
        shown = [re.sub(r" Flex\w+ ", " Flex ", line) for line in shown]
        assert set(shown) <= set(theirs.trace), name
        if shown == theirs.lines("node"):
            assert ours.lines("tensor", "metadata") == theirs.lines("tensor", "metadata"), name
        codes |= {line.split()[2] for line in shown}
    assert len(codes) > 130
