"""What the peers cannot judge of bounded tensors: the errors, and tables without rows."""

import numpy as np
import pytest

from tests.differential.builder import Quantization
from tests.differential.families.bounded import op, open_like
from tests.differential.families.graphs import emit_while
from tests.differential.test_movement import OUT_OF_RANGE, UNPLANNED, VARIABLE, floats, given
from tests.differential.unjudged import build, complaint


def first(b, count, x=None):
    """So many rows of `x`, by a number that comes from data. There is room for 4."""
    return op(b, "STRIDED_SLICE", [x or floats(b, 4, 2), [0], given(b, [count]), [1]])


def flat(b, count):
    return first(b, count, floats(b, 4))


def pad_to(b, total, count):
    x = flat(b, count)
    rest = op(b, "SUB", [b.constant([total]), op(b, "SHAPE", [x], "int32")])
    margins = op(b, "RESHAPE", [op(b, "CONCATENATION", [b.constant([0]), rest]), [1, 2]])
    return op(b, "PAD", [x, margins])


def changed_in_a_loop(b):
    x = flat(b, 2)
    x.shape, x.signature = (4,), (-1,)
    return emit_while(b, 2, [x], lambda _, __, x: [b.op("FILL", [[4], 1.0], b.like(x))])[0]


def quantized_softmax(b):
    x = first(b, 2, b.input([4], "int8"))
    return b.op("SOFTMAX", [x], b.tensor("int8", Quantization(1 / 256, -128)), beta=1.0)


FAULTS = {
    "unequal_rows": (UNPLANNED, lambda b: op(b, "ADD", [first(b, 2), first(b, 3)])),
    "fewer_than_a_fixed_input": (UNPLANNED, lambda b: op(b, "ADD", [first(b, 2), floats(b, 4, 2)])),
    "gather_past_the_rows": (OUT_OF_RANGE, lambda b: op(b, "GATHER", [first(b, 2), given(b, [2])])),
    "gather_nd_past_the_rows": (
        OUT_OF_RANGE,
        lambda b: op(b, "GATHER_ND", [first(b, 2), given(b, [[0, 1], [2, 0]])]),
    ),
    "constant_index_without_rows": (OUT_OF_RANGE, lambda b: op(b, "GATHER", [first(b, 0), [0]])),
    "slice_past_the_rows": (OUT_OF_RANGE, lambda b: op(b, "SLICE", [flat(b, 2), [0], [3]])),
    "arg_max_of_nothing": (OUT_OF_RANGE, lambda b: op(b, "ARG_MAX", [flat(b, 0), 0], "int32")),
    "top_k_of_too_few": (
        OUT_OF_RANGE,
        lambda b: b.op("TOPK_V2", [flat(b, 2), 3], [b.tensor("float32"), b.tensor("int32")])[0],
    ),
    "uneven_reshape": (UNPLANNED, lambda b: op(b, "RESHAPE", [flat(b, 3), [-1, 2]])),
    "fixed_reshape": (UNPLANNED, lambda b: op(b, "RESHAPE", [flat(b, 3), [2, 2]])),
    "negative_padding": ("outside what the operator is defined for", lambda b: pad_to(b, 2, 3)),
    "rows_in_columns": (VARIABLE, lambda b: op(b, "TRANSPOSE", [first(b, 2), [1, 0]])),
    "two_open_axes": (
        VARIABLE,
        lambda b: op(b, "ADD", [flat(b, 2), op(b, "RESHAPE", [flat(b, 2), [-1, 1]])]),
    ),
    "split_of_rows": (
        VARIABLE,
        lambda b: b.op("SPLIT", [0, x := flat(b, 2)], [open_like(b, x) for _ in "ab"])[0],
    ),
    "reversed_rows": (VARIABLE, lambda b: op(b, "REVERSE_V2", [flat(b, 2), [0]])),
    "rows_as_depth": (VARIABLE, lambda b: op(b, "FULLY_CONNECTED", [flat(b, 2), floats(b, 1, 4)])),
    "rows_as_weights": (
        VARIABLE,
        lambda b: op(b, "FULLY_CONNECTED", [floats(b, 1, 2), first(b, 2)]),
    ),
    "operator_without_a_rule": (VARIABLE, lambda b: op(b, "MATRIX_DIAG", [flat(b, 2)])),
    "quantized_softmax": (VARIABLE, quantized_softmax),
    "loop_variable": (VARIABLE, changed_in_a_loop),
    "squeeze_of_any_axis": ("Name the axes", lambda b: op(b, "SQUEEZE", [flat(b, 2)])),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(midge, tmp_path, name):
    words, generate = FAULTS[name]
    message = complaint(midge, tmp_path, build(generate))
    assert message.startswith("midge exits with 1")
    assert words in message


def test_the_unused_index_of_a_suppression_gathers_zero_from_no_rows(midge, tmp_path):
    def generate(b):
        scores = first(b, 0, b.input([4], "int8", Quantization(1 / 256, -128)))
        return op(b, "GATHER", [scores, given(b, [0, 0])])

    assert complaint(midge, tmp_path, build(generate), [np.full((2, 2), -128, "int8")]) is None


def test_a_slice_in_a_subgraph_is_bounded_like_any_other(midge, tmp_path):
    """There, the start and the end of a tensor are views, for the sake of a loop's list."""

    def generate(b):
        with b.subgraph() as body:
            x, at = b.input([4], "int32"), b.input([1], "int32")
            head = op(b, "STRIDED_SLICE", [x, [0], at, [1]])
            tail = op(b, "STRIDED_SLICE", [x, at, [0], [1]], end_mask=1)
            sums = [op(b, "SUM", [op(b, "ADD", [part, 1]), [0]]) for part in (head, tail)]
            body.outputs = [op(b, "PACK", sums, values_count=2)]
        inputs = [given(b, [1, 10, 100, 1000]), given(b, [1])]
        return b.op("STABLEHLO_COMPOSITE", inputs, decomposition_subgraph_index=body)

    assert complaint(midge, tmp_path, build(generate), [np.int32([[2, 1113]] * 2)]) is None
