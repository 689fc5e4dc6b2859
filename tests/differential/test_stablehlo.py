"""What the peers cannot judge of the StableHLO operators: the errors, and memory."""

import json
import subprocess

import numpy as np
import pytest

from tests.differential.families.stablehlo import body
from tests.differential.serialize import serialize
from tests.differential.test_movement import LARGE, floats, given
from tests.differential.unjudged import build, complaint


def window(b, name="MAXIMUM", x=None, **options):
    x = x or floats(b, 4)
    options = {"window_dimensions": [2], "body_subgraph_index": body(b, x, name)} | options
    return b.op("STABLEHLO_REDUCE_WINDOW", [x, b.constant(0, x.dtype, x.q)], **options)


def scatter(b, x, places, updates, name=None, **options):
    axes = {"inserted_window_dims": [0], "scatter_dims_to_operand_dims": [0], "index_vector_dim": 1}
    options = axes | {"update_computation_subgraph_index": body(b, x, name)} | options
    return b.op("STABLEHLO_SCATTER", [x, places, updates], **options)


def gather(b, x=None, starts=((0,),), **options):
    axes = {"offset_dims": [1], "start_index_map": [0], "index_vector_dim": 1, "slice_sizes": [2]}
    inputs = [x or floats(b, 4), given(b, starts, "int64")]
    return b.op("STABLEHLO_GATHER", inputs, **axes | options)


def pad(b, **options):
    return b.op("STABLEHLO_PAD", [floats(b, 4), 0.0], **options)


BAD_SHAPE = "has a shape that does not fit"
FAULTS = {
    "other_reducer": ("combines values in a way", lambda b: window(b, "SUB")),
    "no_reducer": ("does not combine", lambda b: window(b, None)),
    "missing_reducer": ("subgraph 7", lambda b: window(b, body_subgraph_index=7)),
    "quantized_sum": ("is quantised in a way", lambda b: window(b, "ADD", b.input([4], "int8"))),
    "empty_window": ("window size is 0", lambda b: window(b, window_dimensions=[0])),
    "window_of_other_rank": (BAD_SHAPE, lambda b: window(b, window_dimensions=[2, 2])),
    "vast_dilation": ("dilation is", lambda b: window(b, window_dilations=[1 << 40])),
    "vast_gaps": ("limit", lambda b: window(b, base_dilations=[1 << 28])),
    "long_slice": (BAD_SHAPE, lambda b: gather(b, slice_sizes=[5])),
    "unknown_axis": ("axis is 1", lambda b: gather(b, start_index_map=[1])),
    "vector_axis": ("index_vector_dim is 3", lambda b: gather(b, index_vector_dim=3)),
    "too_many_updates": (
        BAD_SHAPE,
        lambda b: scatter(b, floats(b, 4), given(b, [[0]]), floats(b, 2)),
    ),
    "cropped_past_nothing": (BAD_SHAPE, lambda b: pad(b, edge_padding_low=[-5])),
    "negative_gaps": ("interior padding is -1", lambda b: pad(b, interior_padding=[-1])),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(midge, tmp_path, name):
    words, generate = FAULTS[name]
    message = complaint(midge, tmp_path, build(generate))
    assert message.startswith("midge exits with 1")
    assert words in message


WILD = [[-(1 << 63)], [1 << 32], [1], [(1 << 63) - 1]]


def test_a_gather_clamps_any_index(midge, tmp_path):
    case = build(lambda b: gather(b, given(b, [1, 2, 3, 4]), WILD))
    assert (
        complaint(midge, tmp_path, case, [np.int32([[[1, 2], [3, 4], [2, 3], [3, 4]]] * 2)]) is None
    )


def test_a_scatter_drops_any_index_outside(midge, tmp_path):
    def generate(b):
        x, updates = given(b, [0, 0, 1], "bool"), given(b, [1, 1, 1, 1], "bool")
        return scatter(b, x, given(b, WILD, "int64"), updates, "STABLEHLO_OR")

    assert complaint(midge, tmp_path, build(generate), [np.bool_([[0, 1, 1]] * 2)]) is None


def test_a_scatter_works_in_place(midge, tmp_path):
    model = tmp_path / "model.tflite"
    case = build(lambda b: scatter(b, floats(b, LARGE), given(b, [[3]]), floats(b, 1)))
    model.write_bytes(serialize(case))
    report = subprocess.run([midge, "bench", model, "--json"], capture_output=True, check=True)
    assert 4 * LARGE <= json.loads(report.stdout)["arena_bytes"] < 1.1 * 4 * LARGE
