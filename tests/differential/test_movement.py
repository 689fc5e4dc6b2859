"""What the peers cannot judge of the operators that move elements: errors, and memory."""

import json
import subprocess

import numpy as np
import pytest

from tests import cases
from tests.differential import oracle, registry
from tests.differential.families.graphs import emit_list_loop, emit_while
from tests.differential.serialize import serialize
from tests.differential.unjudged import assert_runs_or_is_refused_when_damaged, build, complaint


def floats(b, *shape):
    return b.input(shape, "float32")


def given(b, values, dtype="int32"):
    return b.input(np.shape(values), dtype, q=None, values=values)


def result(b, *shape):
    """A float32 tensor, of which -1 leaves a size open."""
    return b.tensor("float32", None, np.abs(shape), signature=shape)


def growing_loop(b):
    def body(_, __, x):
        return [b.op("CONCATENATION", [x, x])]

    return emit_while(b, 2, [floats(b, 2)], body)[0]


def state_as_resource(b):
    return b.op("READ_VARIABLE", [b.variable([], "resource")], result(b, 2))


OUT_OF_RANGE = "An index is out of range"
UNPLANNED = "differs from the one that was planned for"
VARIABLE = "has a shape that depends on the input data"

FAULTS = {
    "gather_past_end": (OUT_OF_RANGE, lambda b: b.op("GATHER", [floats(b, 3), given(b, [3])])),
    "gather_negative": (OUT_OF_RANGE, lambda b: b.op("GATHER", [floats(b, 3), given(b, [-1])])),
    "gather_beyond_32_bits": (
        OUT_OF_RANGE,
        lambda b: b.op("GATHER", [floats(b, 3), given(b, [1 << 32], "int64")]),
    ),
    "gather_constant": ("holds 3", lambda b: b.op("GATHER", [floats(b, 3), [0, 3]])),
    "gather_nd_inner_axis": (
        OUT_OF_RANGE,
        lambda b: b.op("GATHER_ND", [floats(b, 3, 3), given(b, [[0, 3]])]),
    ),
    "embedding": (
        OUT_OF_RANGE,
        lambda b: b.op(
            "EMBEDDING_LOOKUP", [given(b, [4]), b.weights([4, 2], "int4")], result(b, 1)
        ),
    ),
    "scatter": (
        OUT_OF_RANGE,
        lambda b: b.op("SCATTER_ND", [given(b, [[4]]), floats(b, 1), [4]], result(b, 4)),
    ),
    "sparse": (
        OUT_OF_RANGE,
        lambda b: b.op("SPARSE_TO_DENSE", [given(b, [-1]), [4], 1.0, 0.0], result(b, 4)),
    ),
    "segment": (OUT_OF_RANGE, lambda b: b.op("SEGMENT_SUM", [floats(b, 2), given(b, [0, 2])])),
    "sequence": (
        OUT_OF_RANGE,
        lambda b: b.op("REVERSE_SEQUENCE", [floats(b, 1, 3), given(b, [4])], seq_dim=1),
    ),
    "slice_start": (OUT_OF_RANGE, lambda b: b.op("SLICE", [floats(b, 4), given(b, [3]), [2]])),
    "slice_constant": ("holds 2", lambda b: b.op("SLICE", [floats(b, 4), [3], [2]])),
    "single_index": (
        OUT_OF_RANGE,
        lambda b: b.op(
            "STRIDED_SLICE", [floats(b, 4), given(b, [4]), [0], [1]], shrink_axis_mask=1
        ),
    ),
    "zero_stride": ("holds 0", lambda b: b.op("STRIDED_SLICE", [floats(b, 4), [0], [4], [0]])),
    "slice_size": (
        UNPLANNED,
        lambda b: b.op("SLICE", [floats(b, 4), [0], given(b, [3])], result(b, 2)),
    ),
    "reshape_from_data": (
        UNPLANNED,
        lambda b: b.op("RESHAPE", [floats(b, 6), given(b, [3, 2])], result(b, 2, 3)),
    ),
    "range_from_data": (
        UNPLANNED,
        lambda b: b.op("RANGE", [0.0, given(b, 5, "float32"), 1.0], result(b, 2)),
    ),
    "open_range": (VARIABLE, lambda b: b.op("RANGE", [0.0, floats(b), 1.0], result(b, -1))),
    "open_columns": (
        VARIABLE,
        lambda b: b.op("SLICE", [floats(b, 2, 4), [0, 0], given(b, [2, 3])], result(b, 2, -1)),
    ),
    "growing_loop": ("from one turn of the loop to the next", growing_loop),
    "repeated_axis": ("holds 1", lambda b: b.op("TRANSPOSE", [floats(b, 2, 2), [1, 1]])),
    "wide_mirror": ("holds 3", lambda b: b.op("MIRROR_PAD", [floats(b, 3), [[0, 3]]])),
    "huge_tile": ("limit", lambda b: b.op("TILE", [floats(b, 2, 2), [1 << 30, 1 << 30]])),
    "state_as_resource": ("has a type that midge cannot use", state_as_resource),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(midge, tmp_path, name):
    words, generate = FAULTS[name]
    message = complaint(midge, tmp_path, build(generate))
    assert message.startswith("midge exits with 1")
    assert words in message


@pytest.mark.parametrize(
    "family", ["shapes", "slicing", "rearranging", "indexing", "graphs", "bounded", "stablehlo"]
)
def test_a_damaged_model_runs_or_is_refused(midge, tmp_path, family):
    for seed, name in enumerate(registry.names([family])):
        assert_runs_or_is_refused_when_damaged(midge, tmp_path, name, seed)


@pytest.mark.parametrize("seed", range(4))
def test_a_later_signature_agrees_with_the_peers(midge, tmp_path, seed):
    case = registry.generate("graphs/signatures/int8", seed)
    answer = oracle.answer(case)
    case.subgraphs.reverse()
    for index, graph in enumerate(case.subgraphs):
        graph.index = index
    cases.save(
        tmp_path, serialize(case), case.feed(), answer.outputs, answer.tolerances, answer.oracle
    )
    assert cases.failure(midge, tmp_path, ["--signature", "main"]) is None


LARGE = 1 << 14  # Elements, beside which the steps take no room to speak of.


def split_in_two(b):
    halves = b.op("SPLIT", [0, floats(b, LARGE)], [result(b, -1), result(b, -1)], num_splits=2)
    return b.op("RESHAPE", [halves[1], [2, -1]])


def placed_parts(b):
    return b.op(
        "CONCATENATION", [b.op("FILL", [[LARGE // 4], floats(b)], result(b, -1)) for _ in range(4)]
    )


def update_in_a_loop(b):
    def body(_, __, x):
        return [b.op("DYNAMIC_UPDATE_SLICE", [x, [1.0], [5]])]

    return emit_while(b, 2, [floats(b, LARGE)], body)[0]


IN_PLACE = {
    "split": split_in_two,
    "concatenation": placed_parts,
    "pad": lambda b: b.op("PAD", [floats(b, 126, 126), [[1, 1], [1, 1]]]),
    "mirror_pad": lambda b: b.op("MIRROR_PAD", [floats(b, 126, 126), [[1, 1], [1, 1]]]),
    "update_in_a_loop": update_in_a_loop,
    "list_in_a_loop": lambda b: emit_list_loop(b, 3, floats(b, 3, 16), floats(b, LARGE // 16, 16)),
}


@pytest.mark.parametrize("name", IN_PLACE)
def test_a_large_tensor_exists_once(midge, tmp_path, name):
    model = tmp_path / "model.tflite"
    model.write_bytes(serialize(build(IN_PLACE[name])))
    report = subprocess.run([midge, "bench", model, "--json"], capture_output=True, check=True)
    assert 4 * LARGE <= json.loads(report.stdout)["arena_bytes"] < 1.1 * 4 * LARGE
