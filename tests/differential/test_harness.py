"""The harness must be able to fail, and its files must mean to the peers what we intend."""

import numpy as np
import pytest

from tests import cases
from tests.differential import Blockwise, Quantization, Sparse, oracle, registry
from tests.differential.serialize import serialize
from tests.differential.unjudged import empty_case


@pytest.fixture
def b():
    return empty_case()


def answer(b, *outputs):
    b.main.outputs = list(outputs)
    return oracle.answer(b)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (np.int8([1, -128]), np.int8([1, 127])),
        (np.int64([2**62]), np.int64([2**62 + 1])),
        (np.array([True]), np.array([False])),
        (np.float32([np.nan]), np.float32([1])),
        (np.float32([np.inf, 1.001]), np.float32([np.inf, 1])),
        (np.int8([[1]]), np.int8([1])),
        (np.int16([1]), np.int8([1])),
    ],
)
def test_a_difference_is_noticed(got, expected):
    assert cases.mismatch(got, expected, cases.tolerance(expected))
    assert not cases.mismatch(got, got, 0)


def test_a_seed_gives_one_model():
    name = registry.names(["conv_2d/int8"])[0]
    first, again, other = (serialize(registry.generate(name, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_case_that_nothing_runs_has_no_answer(b):
    x = b.input([3], "float32")
    y = b.custom("Twice", [x], b.like(x, [3]), factor=2)
    with pytest.raises(oracle.NoOracleError):
        answer(b, y)
    b.expect(lambda x: 2 * x)
    np.testing.assert_array_equal(answer(b, y).outputs[0], 2 * b.feed()[0])


def test_only_tflm_must_match_exactly(b):
    x = b.input([8], "int8")
    y = b.op("ADD", [x, x])
    b.tolerate("for this test", steps=1)
    assert answer(b, y).tolerances == [0]
    b.distrust("tflm", "for this test")
    assert answer(b, y).tolerances == [1]


def test_the_peers_never_see_a_stale_shape(b):
    x = b.input([2, 6], "float32")
    y = b.op("RESHAPE", [x, [-1, 4]], b.like(x, stale=[1, 1]))
    result = answer(b, y)
    assert (result.oracle, result.outputs[0].shape) == ("tflm", (b.steps, 3, 4))
    assert serialize(b, "tflm") != serialize(b, "midge")


@pytest.mark.parametrize(
    "sparse",
    [Sparse(), Sparse(block=(2, 4), index_type="Uint8"), Sparse(compressed=(0, 1), order=(1, 0))],
)
def test_sparse_constants(b, sparse):
    dense = b.rng.values([6, 16], "float32") * (b.rng.random([6, 16]) < 0.1)
    y = b.op("DENSIFY", [b.constant(dense, sparse=sparse)])
    np.testing.assert_array_equal(answer(b, y).outputs[0][0], dense)


def test_int4_constants(b):
    x = b.input([3, 3], "int8", Quantization(1.0), values=np.eye(3))
    w = b.random_constant([5, 3], "int4", Quantization(1.0))
    y = b.op("FULLY_CONNECTED", [x, w, None])
    np.testing.assert_array_equal(answer(b, y).outputs[0][0], w.values.T)


def test_blockwise_constants(b):
    x = b.input([64, 64], "float32", values=np.eye(64))
    w = b.random_constant([4, 64], "int4", Blockwise(b.rng.uniform(0.1, 1, [4, 2]), 32))
    b.optimized_litert = True
    y = b.op("FULLY_CONNECTED", [x, w, None])
    np.testing.assert_allclose(answer(b, y).outputs[0][0], w.real().T, atol=1e-2)


def test_subgraphs_get_their_shapes(b):
    with b.subgraph() as negate:
        negate.outputs = [b.op("NEG", [b.input([3], "float32")])]
    with b.subgraph() as square:
        square.outputs = [b.op("SQUARE", [b.input([3], "float32")])]
    flags = iter([True, False])
    flag, x = b.input([1], "bool", values=lambda: next(flags)), b.input([3], "float32")
    y = b.op("IF", [flag, x], b.like(x), then_subgraph_index=negate, else_subgraph_index=square)
    b.signatures["choose"] = b.main
    b.metadata["note"] = b"text"
    result, (first, second) = answer(b, y), b.feed()[1]
    assert result.oracle == "tflm"
    np.testing.assert_array_equal(result.outputs[0], [-first, second**2])


def test_state_is_carried(b):
    x = b.input([1, 1], "float32", values=1)
    one, state = b.constant([[1.0]]), b.variable([1, 1], "float32")
    y = b.op("RNN", [x, one, one, [0.0], state])
    b.steps = 3
    assert b.shape_of(y) == (1, 1)
    assert answer(b, y).outputs[0].ravel().tolist() == [1, 2, 3]
