"""Flex TensorList operators, in loops and branches. No peer has them, so NumPy runs the graph."""

import numpy as np

from tests.differential import generator
from tests.differential.families.graphs import emit_while, parameters, scalar
from tests.differential.flex import flex

LENGTH = 3


def evaluate(graph, inputs, zeros):
    """A list is an array here, and nothing is ever changed in place."""
    values = {x: x.values for x in graph.tensors} | dict(zip(graph.inputs, inputs, strict=True))

    def set_item(items, index, item):
        items = items.copy()
        items[index] = item
        return items

    def loop(options, *variables):
        while evaluate(options["cond_subgraph_index"], variables, zeros)[0]:
            variables = evaluate(options["body_subgraph_index"], variables, zeros)
        return variables

    def branch(options, condition, *arguments):
        return evaluate(
            options[f"{'then' if condition else 'else'}_subgraph_index"], arguments, zeros
        )

    plain = {
        "ADD": np.add,
        "SUB": np.subtract,
        "LESS": np.less,
        "GATHER": lambda items, index: items[index],
        "FlexTensorListReserve": lambda _, __: zeros,
        "FlexTensorListFromTensor": lambda tensor, _: tensor,
        "FlexTensorListStack": lambda items, _: items,
        "FlexTensorListGetItem": lambda items, index, _: items[index],
        "FlexTensorListSetItem": set_item,
        "FlexTensorListLength": len,
    }
    for op in graph.operators:
        given = [values[x] for x in op.inputs]
        if op.name in plain:
            results = [plain[op.name](*given)]
        else:
            results = {"WHILE": loop, "IF": branch}[op.name](op.options, *given)
        values.update(zip(op.outputs, results, strict=True))
    return [values[y] for y in graph.outputs]


class Writer:
    """Adds random statements to the current graph, which work on an item and some lists."""

    def __init__(self, b, reserved_shape, index, item, lists, depth=0):
        self.b, self.rng, self.reserved_shape, self.depth = b, b.rng, reserved_shape, depth
        self.index, self.item, self.lists = index, item, list(lists)
        self.earlier = list(lists)  # Reading one must not show what was written since.
        self.sizes = np.array(item.shape, "int32")
        # Where it is not, a list's first item must be written or read before the list is swapped.
        self.is_shape_known = np.array_equal(reserved_shape, self.sizes)

    def new_list(self):
        return self.b.tensor("variant", None, [])

    def any_index(self):
        return self.rng.pick(self.index, self.index, self.rng.between(0, LENGTH - 1))

    def reserve(self):
        inputs = [self.reserved_shape, LENGTH]
        return flex(
            self.b, "TensorListReserve", inputs, self.new_list(), element_dtype=self.item.dtype
        )

    def stack(self, items):
        whole = self.b.like(self.item, [LENGTH, *self.item.shape])
        length = self.rng.pick(-1, LENGTH)
        return flex(self.b, "TensorListStack", [items, self.sizes], whole, num_elements=length)

    def write(self, slot):
        inputs = [self.lists[slot], self.any_index(), self.item]
        self.lists[slot] = flex(self.b, "TensorListSetItem", inputs, self.new_list())

    def read(self, _):
        b, items, found = self.b, self.rng.pick(*self.earlier), self.b.like(self.item, self.sizes)
        if self.rng.chance():
            flex(b, "TensorListGetItem", [items, self.any_index(), self.sizes], found)
        else:
            b.op("GATHER", [self.stack(items), self.any_index()], found)
        self.item = b.op("ADD", [self.item, found], b.like(found, self.sizes))

    def index_from_the_end(self, slot):
        b = self.b
        length = flex(b, "TensorListLength", [self.lists[slot]], scalar(b))
        self.index = b.op("SUB", [b.op("SUB", [length, 1], scalar(b)), self.index], scalar(b))

    def replace(self, slot):
        if self.is_shape_known:
            self.lists[slot] = (
                self.rng.pick(*self.earlier) if self.rng.chance(0.7) else self.reserve()
            )

    def inner(self, index, item, *lists):
        return Writer(self.b, self.reserved_shape, index, item, lists, self.depth + 1)

    def loop(self, _):
        def body(counter, _, *variables):
            return self.inner(counter, *variables).grow()

        turns = self.rng.pick(0, 2, LENGTH, LENGTH)
        self.item, *self.lists = emit_while(self.b, turns, [self.item, *self.lists], body)

    def branch(self, _):
        b, inputs, graphs = self.b, [self.index, self.item, *self.lists], []
        for is_first in (True, False):
            with b.subgraph() as graph:
                writer = self.inner(*parameters(b, inputs))
                for slot in range(len(self.lists) if is_first and not self.is_shape_known else 0):
                    writer.write(slot)
                graph.outputs = writer.grow()
            graphs.append(graph)
        self.item, *self.lists = b.op(
            "IF",
            [b.op("LESS", [self.index, 1], scalar(b, "bool")), *inputs],
            [b.like(x, x.shape) for x in inputs[1:]],
            then_subgraph_index=graphs[0],
            else_subgraph_index=graphs[1],
        )

    def grow(self):
        statements = [self.write] * 3 + [
            self.read,
            self.read,
            self.index_from_the_end,
            self.replace,
        ]
        statements += [self.loop, self.loop, self.branch] * (self.depth < 2)
        for _ in range(self.rng.between(0, 3)):
            self.rng.pick(*statements)(self.rng.integers(len(self.lists)))
            self.earlier += self.lists
        return [self.item, *self.lists]


@generator("float32", "int32")
def tensor_list(b, rng, scheme):
    shape = rng.shape((0, 3), most=40)
    item, whole = b.input(shape, scheme.dtype), b.input([LENGTH, *shape], scheme.dtype)
    index = b.input([], "int32", low=0, high=LENGTH - 1)
    reserved_shape = np.array(rng.pick(shape, -1, [-1, *shape[1:]] if shape else -1), "int32")
    writer = Writer(b, reserved_shape, index, item, [])
    # Converters give several loops one reserved list, as for a bidirectional layer.
    writer.lists = [writer.reserve()] * rng.between(1, 2)
    if rng.chance():
        writer.lists.append(
            flex(b, "TensorListFromTensor", [whole, writer.sizes], writer.new_list())
        )
    writer.earlier += writer.lists
    writer.loop(None)
    writer.grow()
    zeros = np.zeros(whole.shape, scheme.dtype)
    b.expect(lambda *inputs: evaluate(b.main, inputs, zeros))
    return [writer.item, *map(writer.stack, writer.lists)]
