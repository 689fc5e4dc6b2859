"""Every operator that takes blockwise weights accepts and refuses the same ones."""

import numpy as np
import pytest

from tests.differential import Blockwise
from tests.differential.unjudged import build, complaint

READERS = {
    "DEQUANTIZE": lambda b, w: [w],
    "EMBEDDING_LOOKUP": lambda b, w: [b.input([1], "int32", values=[0]), w],
    "FULLY_CONNECTED": lambda b, w: [b.input([1, 32], "float32"), w],
}
FAULTS = {
    "zero_points": (Blockwise(np.ones([2, 1]), 32, 1), "blocks have zero points"),
    "few_scales": (Blockwise(np.ones([1, 1]), 32), "a scale for each block"),
    "many_scales": (Blockwise(np.ones([2, 2]), 32), "a scale for each block"),
    "blocks_across_rows": (Blockwise(np.ones([1, 1]), 64), "a scale for each block"),
}


def case_of(name, q):
    def generate(b):
        w = b.constant(np.ones([2, 32]), "int4")
        b.constant([[1], [2]], "int8")  # Tensor 1.
        w.q = q
        return b.op(name, READERS[name](b, w), b.tensor("float32"))

    return build(generate)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name", READERS)
def test_unusable_blocks_are_refused(midge, tmp_path, name, fault):
    q, words = FAULTS[fault]
    assert words in complaint(midge, tmp_path, case_of(name, q))


@pytest.mark.parametrize("name", READERS)
def test_zero_points_that_were_left_unset_are_none(midge, tmp_path, name):
    assert complaint(midge, tmp_path, case_of(name, Blockwise(np.ones([2, 1]), 32, 0))) is None
