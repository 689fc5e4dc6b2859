"""What a TensorList costs, and what is said of one that midge cannot plan."""

import numpy as np
import pytest

from tests.differential.case import Case
from tests.differential.draws import Random
from tests.differential.families.graphs import emit_while
from tests.differential.flex import flex, options
from tests.differential.serialize import serialize


class Lists(Case):
    def __init__(self):
        super().__init__(Random(np.random.PCG64(0)))
        self.x, self.n = self.input([1, 64], "float32"), self.input([], "int32")

    def new(self, name, inputs, **attributes):
        return flex(
            self, f"TensorList{name}", inputs, self.tensor("variant", None, []), **attributes
        )

    def reserve(self, length=4, shape=(-1, 64), dtype="float32"):
        return self.new("Reserve", [list(shape), length], element_dtype=dtype)

    def write(self, items, index=0, item=None, **attributes):
        return self.new("SetItem", [items, index, item or self.x], **attributes)

    def stack(self, items, **attributes):
        return flex(self, "TensorListStack", [items, -1], self.like(self.x, []), **attributes)


def model(shell, build):
    b = Lists()
    b.main.outputs = [build(b)]
    return shell.write("lists.tflite", serialize(b))


@pytest.mark.parametrize("flags", [[], ["--compiled"]])
def test_a_loop_writes_its_list_in_place(shell, flags):
    def build(b):
        _, items = emit_while(
            b, 500, [b.x, b.reserve(500)], lambda i, _, x, items: [x, b.write(items, i, x)]
        )
        return b.stack(items)

    report = shell.json("check", model(shell, build), *flags)
    assert 128000 < report["compiled" if flags else "interpreter"]["arena_bytes"] < 132000


def test_an_index_is_checked_while_running(shell):
    path = model(shell, lambda b: b.stack(b.write(b.reserve(), b.n)))
    x = shell.write("x.npy", np.ones((1, 64), "float32"))
    written = shell.output(path, "-i", x, "-i", shell.write("n.npy", np.int32(3)))
    assert written.sum(axis=(1, 2)).tolist() == [0, 0, 0, 64]
    for index in (-1, 4):
        n = shell.write("n.npy", np.int32(index))
        assert "index is out of range" in shell.fails("run", path, "-i", x, "-i", n)


def damaged(b):
    raw = options("TensorListReserve", element_dtype="float32").replace(b"\x2a\x13", b"\x2a\x7f")
    return b.stack(b.custom("FlexTensorListReserve", [-1, 4], b.tensor("variant", None, []), raw))


def swapped_unseen(b):
    lists = emit_while(b, 1, [b.reserve(), b.reserve()], lambda _, __, p, q: [q, p])
    return b.stack(b.write(lists[0]))


REFUSALS = [
    ("length depends on the input's values", lambda b: b.stack(b.write(b.reserve(b.n)))),
    ("holds -2", lambda b: b.stack(b.write(b.reserve(-2)))),
    ("limit of", lambda b: b.stack(b.write(b.reserve(1 << 30)))),
    ("8 dimensions", lambda b: b.stack(b.reserve(shape=[1] * 8))),
    ("holds 4", lambda b: b.stack(b.write(b.reserve(), 4))),
    ("dynamic_size", lambda b: b.stack(b.write(b.reserve(0), resize_if_index_out_of_bounds=True))),
    ("full element_shape", lambda b: b.stack(b.reserve())),
    ("full element_shape", swapped_unseen),
    ("does not fit", lambda b: b.stack(b.write(b.reserve(shape=[-1, 63])))),
    ("does not fit", lambda b: b.stack(b.write(b.write(b.reserve()), 1, b.constant([1.0])))),
    ("does not fit", lambda b: b.stack(b.write(b.reserve()), num_elements=5)),
    ("has a type", lambda b: b.stack(b.write(b.reserve(dtype="int32")))),
    ("has a type", lambda b: b.stack(b.write(b.tensor("variant", None, [])))),
    ("are not numbers", lambda b: b.stack(b.reserve(dtype="string"))),
    ("out of its inputs and outputs", lambda b: b.write(b.reserve())),
    ("out of its inputs and outputs", lambda b: b.reserve()),
    ("FlexTensorListPushBack", lambda b: b.stack(b.new("PushBack", [b.reserve(), b.x]))),
    ("attributes are damaged", damaged),
]


@pytest.mark.parametrize(("words", "build"), REFUSALS)
def test_a_refusal_names_its_cause(shell, words, build):
    assert words in shell.fails("inspect", model(shell, build))
