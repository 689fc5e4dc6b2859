"""The small models that the C++ tests open by name."""

import numpy as np

from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize


def floats(b, shape, **fields):
    tensor = b.tensor("float32", None, shape, **fields)
    b.main.inputs.append(tensor)
    return tensor


def twice_plus_one(b):
    x = floats(b, [1, 2], signature=[-1, 2], name="x")
    twice = b.op("ADD", [x, x], b.like(x, [1, 2], name="twice"))
    return b.op("ADD", [twice, np.float32([1])], b.like(x, [1, 2], name="y"))


def reshape(b):
    x = floats(b, [1, 2])
    return b.op("RESHAPE", [x, [2]], b.like(x, [2]))


def where(b):
    return b.op("WHERE", [floats(b, [4])], b.tensor("int64", None, [4, 1]))


def batch_of_where(b):
    return b.op("EXPAND_DIMS", [where(b), 0], b.tensor("int64", None, [1, 4, 1]))


def gather(b):
    index = b.tensor("int32", None, [1])
    b.main.inputs.append(index)
    return b.op("GATHER", [np.float32([5, 6]), index], b.tensor("float32", None, [1]))


def running_total(b):
    x, one, state = floats(b, [1, 1]), np.float32([[1]]), b.variable([1, 1], "float32")
    return b.op("RNN", [x, one, one, np.float32([0]), state], b.like(x, [1, 1]))


def custom_then_add(b):
    """Its operands are out of their indices' order, and the file's shape of its result is stale."""
    x = floats(b, [2])
    offset = b.constant(np.float32([100]))
    scaled = b.custom("Scale", [offset, None, x], b.like(x, [7]), factor=3.0)
    return b.op("ADD", [scaled, x], b.like(x, [2]))


def custom(b):
    x = floats(b, [4])
    return b.custom("Positives", [x], b.like(x, [4]), b"")


def edge_tpu(b):
    q = Quantization(1 / 2)
    x = floats(b, [1, 4])
    codes = b.op("QUANTIZE", [x], b.tensor("uint8", q, [1, 4]))
    result = b.custom("edgetpu-custom-op", [codes], b.like(codes, [1, 3]), bytes([10]))
    return b.op("DEQUANTIZE", [result], b.like(x, [1, 3]))


def signatures(b):
    """`add` adds its input to a total, `scale` multiplies by that, and `broken` cannot run."""

    def total():
        return b.op("VAR_HANDLE", [], b.tensor("resource", None, []), shared_name="total")

    def read(handle):
        return b.op("READ_VARIABLE", [handle], b.tensor("float32", None, [1]))

    with b.subgraph() as start:
        b.op("ASSIGN_VARIABLE", [total(), np.float32([0])], [])
    with b.subgraph() as scale:
        b.op("CALL_ONCE", [], [], init_subgraph_index=start)
        x = b.tensor("float32", None, [1], signature=[-1], name="x")
        scale.inputs = [x]
        scale.outputs = [b.op("MUL", [x, read(total())], b.like(x, [1], name="y"))]
    with b.subgraph() as broken:
        x = b.tensor("float32", None, [1], name="x")
        broken.inputs, broken.outputs = [x], [b.custom("Unknown", [x], b.like(x, [1]), b"")]
    b.op("CALL_ONCE", [], [], init_subgraph_index=start)
    x, handle = floats(b, [1], name="x"), total()
    result = b.op("ADD", [x, read(handle)], b.like(x, [1], name="y"))
    b.op("ASSIGN_VARIABLE", [handle, result], [])
    b.signatures |= {"add": b.main, "scale": scale, "broken": broken}
    return result


def write_all(folder):
    makers = [twice_plus_one, reshape, where, batch_of_where, gather, running_total]
    makers += [custom_then_add, custom, edge_tpu, signatures]
    for make in makers:
        b = Builder()
        b.main.outputs = [make(b)]
        b.metadata["min_runtime_version"] = b"1.5.0\0\0\0"
        (folder / f"{make.__name__}.tflite").write_bytes(serialize(b))
