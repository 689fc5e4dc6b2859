"""Weights that are stored sparse, as indices into tables, pruned or Huffman-coded."""

import flatbuffers
import numpy as np

from tests.differential import generator
from tests.differential.builder import Quantization
from tests.differential.sparsity import Sparse


def added_to_input(b, constant, values):
    """Puts a constant to use, since a model needs an input. Both share their quantisation."""
    x = b.input(constant.shape, constant.dtype, constant.q and Quantization(1.0))
    b.expect(lambda given: np.concatenate([given, values]))
    y = b.like(x, [2 * x.shape[0], *x.shape[1:]])
    return b.op("CONCATENATION", [x, constant], y, axis=0)


def mostly_zeros(rng, shape, dtype):
    return np.where(rng.random(shape) < rng.uniform(0.2, 0.95), 0, rng.values(shape, dtype))


@generator("float32", "int8")
def densify(b, rng, scheme):
    shape = rng.shape((2, 4))
    block = tuple(rng.pick(1, 1, 2, 4) for _ in shape)
    shape = [size * each for size, each in zip(shape, block, strict=True)]
    small = np.prod(shape) < 255
    layout = Sparse(
        block,
        (-1, *(axis for axis in range(len(shape) - 1) if rng.chance(0.3))),
        tuple(rng.permutation(len(shape)).tolist()) if rng.chance(0.3) else (),
        rng.pick(
            "Int32", "Uint16" if np.prod(shape) < 65535 else "Int32", "Uint8" if small else "Int32"
        ),
    )
    values = mostly_zeros(rng, shape, scheme.dtype)
    values.flat[0] = 1
    q = Quantization(1.0) if scheme.quantized else None
    sparse = b.constant(values, scheme.dtype, q, sparse=layout)
    return added_to_input(b, b.op("DENSIFY", [sparse], b.like(sparse, shape)), values)


@generator("float32")
def sparse_dense_layer(b, rng, scheme):
    """The converter gives sparse weights straight to FULLY_CONNECTED."""
    b.distrust("tflm", "it reads sparse weights as if they were dense")
    block = rng.pick((), (1, 4))
    shape = [rng.between(1, 9), 4 * rng.between(1, 6)]
    values = mostly_zeros(rng, shape, scheme.dtype)
    values.flat[0] = 1
    w = b.constant(values, scheme.dtype, sparse=Sparse(block))
    x = b.input([rng.between(1, 3), shape[1]], scheme.dtype)
    bias = b.bias(shape[0], scheme.dtype, x, w)
    return [b.op("FULLY_CONNECTED", [x, w, bias]) for _ in range(rng.between(1, 2))]


def pack_bits(text):
    """From the highest bit of each byte, padded to whole words with one to spare."""
    bits = np.array([int(bit) for bit in text + "0" * (-len(text) % 32 + 32)], np.uint8)
    return np.packbits(bits)


def channel_layout(rng, scheme):
    """A shape, quantisation that is perhaps by channel, and each element's channel."""
    shape = rng.shape((2, 3))
    axis = rng.pick(0, len(shape) - 1)
    if scheme.dtype != "int8" or shape[axis] == 1 or rng.chance():
        return shape, Quantization(1.0) if scheme.quantized else None, np.zeros(shape, int)
    q = Quantization(np.ones(shape[axis], np.float32), np.zeros(shape[axis], int), axis)
    return shape, q, np.indices(shape)[axis]


def table_coded(rng, scheme):
    shape, q, channel = channel_layout(rng, scheme)
    bits = rng.between(1, 7)
    tables = rng.values([channel.max() + 1, rng.between(2, 1 << bits)], scheme.dtype)
    indices = rng.integers(0, tables.shape[1], shape)
    codes = pack_bits("".join(f"{index:0{bits}b}" for index in indices.flat))
    return tables[channel, indices], q, codes, tables, bits


def decode(b, values, q, codes, header, tables):
    head = np.zeros(16, np.uint8)
    head[[0, 1, 4, 5, 6]] = header[0], 1, 1, *header[1:]
    ancillary = np.concatenate([head, np.frombuffer(tables.tobytes(), np.uint8)])
    output = b.tensor(values.dtype.name, q, values.shape)
    return added_to_input(b, b.custom("TFLM_DECODE", [codes, ancillary], output), values)


@generator("float32", "int8", "int16", "int32", "int64")
def decode_lookup(b, rng, scheme):
    values, q, codes, tables, bits = table_coded(rng, scheme)
    return decode(b, values, q, codes, (0, bits, tables.shape[1]), tables)


@generator("float32", "int8", "int16", "int64")
def decode_pruned(b, rng, scheme):
    shape, q, _ = channel_layout(rng, scheme)
    values = mostly_zeros(rng, shape, scheme.dtype)
    codes = pack_bits("".join("1" if value else "0" for value in values.flat))
    return decode(b, values, q, codes, (2, 0, 0), values[values != 0])


@generator("int8", "int16")
def decode_huffman(b, rng, scheme):
    """Codes 0, 10, 110, 1110 and 1111, through two tables of two bits each."""
    symbols = rng.values([5], scheme.dtype)
    choices = rng.integers(0, 5, rng.shape((1, 3)))
    codes = pack_bits("".join(["0", "10", "110", "1110", "1111"][i] for i in choices.flat))
    wide = scheme.dtype == "int16" or rng.chance()
    shift, mask = (27, 0xFFFF) if wide else (11, 0xFF)
    found = [
        (16 + bits) << shift | int(symbols[i]) & mask for i, bits in enumerate([1, 2, 1, 2, 2])
    ]
    onward = 1 << shift | 1
    entries = [found[0], found[0], found[1], onward, found[2], found[2], found[3], found[4]]
    tables = np.array(entries, np.uint32 if wide else np.uint16)
    return decode(b, symbols[choices], Quantization(1.0), codes, (1, 0x10 | wide, 0), tables)


def compression_metadata(tensor, value_buffer, bits):
    builder = flatbuffers.Builder()

    def table_of_list(item, field):
        builder.StartVector(4, 1, 4)
        builder.PrependUOffsetTRelative(item)
        items = builder.EndVector()
        builder.StartObject(2)
        builder.PrependUOffsetTRelativeSlot(field, items, 0)
        return builder.EndObject()

    builder.StartObject(3)
    builder.PrependInt32Slot(0, tensor, 0)
    builder.PrependUint32Slot(1, value_buffer, 0)
    builder.PrependUint8Slot(2, bits, 0)
    builder.Finish(table_of_list(table_of_list(builder.EndObject(), 0), 1))
    return bytes(builder.Output())


@generator("float32", "int8", "int16")
def listed_in_metadata(b, rng, scheme):
    b.distrust("tflm", "the wheel is built without this form of compression")
    b.distrust("litert", "it has no such compression")
    values, q, codes, tables, bits = table_coded(rng, scheme)
    b.constant(tables)  # The first constant, so its bytes are buffer 1.
    compressed = b.constant(codes.view(scheme.dtype), q=None)
    compressed.q, compressed.shape = q, values.shape
    b.metadata["COMPRESSION_METADATA"] = compression_metadata(compressed.index, 1, bits)
    return added_to_input(b, compressed, values)
