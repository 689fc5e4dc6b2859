"""The models of these tests: the converter's, and small ones that are built here."""

import numpy as np

from tests.cases import ROOT
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize
from tests.differential.sparsity import Sparse

DIGITS = ROOT / "examples/digits/model.tflite"
CONVERTED = sorted(path.parent.name for path in ROOT.glob("tests/models/*/expected_0.npy"))
IN_LITERT = [
    name
    for name in CONVERTED
    if b"Flex" not in (ROOT / "tests/models" / name / "model.tflite").read_bytes()
]
ONES = np.ones((1, 4), np.float32)


def converted(name):
    return ROOT / "tests/models" / name / "model.tflite"


def samples(name):
    """The inputs and the peers' outputs, with a leading axis of invocations."""
    folder = converted(name).parent
    return np.load(folder / "input_0.npy"), np.load(folder / "expected_0.npy")


def _input(b, name, shape, dtype="float32", q=None, **fields):
    tensor = b.tensor(dtype, q, shape, name=name, **fields)
    b.graph.inputs.append(tensor)
    return tensor


def echo(shape, dtype="float32", q=None, **fields):
    """No layers: the output shows what became of the input."""
    b = Builder()
    b.main.outputs = [_input(b, "x", shape, dtype, q and Quantization(*q), **fields)]
    return serialize(b)


def sum_and_difference():
    b = Builder()
    x, y = _input(b, "x", [1, 3]), _input(b, "y", [1, 3])
    b.main.outputs = [
        b.op("ADD", [x, y], b.like(x, [1, 3], name="sum")),
        b.op("SUB", [x, y], b.like(x, [1, 3], name="difference")),
    ]
    return serialize(b)


def chain():
    """Negates, squares and doubles, each of which could be done in the input's place."""
    b = Builder()
    x = _input(b, "x", [1, 4])
    negated = b.op("NEG", [x], b.like(x, [1, 4]))
    squared = b.op("SQUARE", [negated], b.like(x, [1, 4]))
    b.main.outputs = [b.op("MUL", [squared, [2.0]], b.like(x, [1, 4]))]
    return serialize(b)


def gather():
    b = Builder()
    indices = _input(b, "indices", [1], "int32")
    b.main.outputs = [b.op("GATHER", [[10.0, 20.0], indices], b.tensor("float32", shape=[1]))]
    return serialize(b)


class SparseWithoutBlockMap(Sparse):
    def encode(self, dense):
        values, parameters = super().encode(dense)
        parameters.blockMap = None
        return values, parameters


def sparse_weights(sparse):
    b = Builder()
    x = _input(b, "x", [1, 4])
    stored = b.constant([[0, 1.0, 0, 2], [0, 0, 3, 0]], sparse=sparse)
    weights = b.op("DENSIFY", [stored], b.like(x, [2, 4]))
    b.main.outputs = [b.op("FULLY_CONNECTED", [x, weights, None], b.like(x, [1, 2]))]
    return serialize(b)


def recurrent():
    """Adds up its steps in a variable tensor, which is tensor 1. It takes any number of steps."""
    b = Builder()
    x = _input(b, "x", [1, 1, 1], signature=(1, -1, 1))
    total = b.variable([1, 1], "float32")
    b.main.outputs = [
        b.op(
            "UNIDIRECTIONAL_SEQUENCE_RNN",
            [x, [[1.0]], [[1.0]], [0.0], total],
            b.like(x, [1, 1, 1]),
        )
    ]
    return serialize(b)


def any_picture():
    """Its height and width are open, and it cannot run at the file's 1 by 1."""
    b = Builder()
    x = _input(b, "x", [1, 1, 1, 1], signature=(1, -1, -1, 1))
    weights = np.ones((1, 3, 3, 1), np.float32)
    y = b.like(x, [1, 1, 1, 1], signature=(1, -1, -1, 1))
    b.main.outputs = [
        b.op("CONV_2D", [x, weights, [0.0]], y, padding="VALID", stride_w=1, stride_h=1)
    ]
    return serialize(b)


def slow():
    """About 20 million MACs in four layers, which share memory."""
    b = Builder()
    x = _input(b, "x", [1, 48, 48, 16])
    weights = np.random.default_rng(0).uniform(-0.2, 0.2, (16, 3, 3, 16)).astype(np.float32)
    for _ in range(4):
        operands = [x, weights, np.zeros(16, np.float32)]
        x = b.op("CONV_2D", operands, b.like(x, x.shape), padding="SAME", stride_w=1, stride_h=1)
    b.main.outputs = [x]
    return serialize(b)


def unnamed_main_graph():
    """Negates in the main graph, which has no signature, and squares in the signature "square"."""
    b = Builder()
    x = _input(b, "x", [2])
    b.main.outputs = [b.op("NEG", [x], b.like(x, [2]))]
    with b.subgraph() as graph:
        x = _input(b, "x", [2])
        graph.outputs = [b.op("SQUARE", [x], b.like(x, [2], name="y"))]
    b.signatures["square"] = graph
    return serialize(b)


def wide():
    """Much work for a sample of one number: the sum of 100,000 sines. And a running total."""
    b = Builder()
    x = _input(b, "x", [1, 1])
    angles = b.op("ADD", [x, np.arange(100_000, dtype=np.float32)], b.like(x, [1, 100_000]))
    sines = b.op("SIN", [angles], b.like(x, angles.shape))
    state = b.variable([1, 1], "float32")
    b.main.outputs = [
        b.op("SUM", [sines, [1]], b.like(x, [1], name="sum")),
        b.op("RNN", [x, [[1.0]], [[1.0]], [0.0], state], b.like(x, [1, 1], name="total")),
    ]
    return serialize(b)


def noise():
    """Two random layers that have no seeds of their own."""
    b = Builder()
    b.main.outputs = [b.op("RANDOM_UNIFORM", [[5]], b.tensor("float32", None, [5])) for _ in "ab"]
    return serialize(b)


def trainable(keys=("infer", "train", "save", "assign")):
    """Signatures around one variable, of which midge cannot run "train" and "save"."""
    b = Builder()

    def variable():
        return b.op("VAR_HANDLE", [], b.tensor("resource", None, []), shared_name="w")

    def signature(key):
        b.op("CALL_ONCE", [], [], init_subgraph_index=len(keys))
        x = _input(b, "x", [1, 4], "string" if key == "save" else "float32")
        y = b.tensor("float32", None, [1, 4], name="y")
        if key == "assign":
            b.op("ASSIGN_VARIABLE", [variable(), x], [])
        w = b.op("READ_VARIABLE", [variable()], b.like(y, [1, 4]))
        flex = {"train": "FlexReluGrad", "save": "FlexSave"}.get(key)
        b.graph.outputs = [b.custom(flex, [x, w], y) if flex else b.op("MUL", [x, w], y)]
        b.signatures[key] = b.graph

    signature(keys[0])
    for key in keys[1:]:
        with b.subgraph():
            signature(key)
    with b.subgraph():
        b.op("ASSIGN_VARIABLE", [variable(), [[1.0, 2.0, 3.0, 4.0]]], [])
    return serialize(b)
