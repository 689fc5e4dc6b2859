"""Operators that reorder, repeat, pad or resize one tensor."""

import math

import numpy as np

from tests.differential import generator
from tests.differential.movers import (
    TYPES,
    any_shape,
    data,
    element_type,
    expect,
    index_type,
    zero_of,
)


@generator(*TYPES)
def transpose(b, rng, scheme):
    x = data(b, any_shape(rng, most=900), element_type(rng, scheme))
    order = rng.permutation(len(x.shape))
    if rng.chance(0.15):
        order -= len(order)
        b.distrust("tflm", "it does not count axes from the end")
    expect(b, lambda x: x.transpose(order), x)
    return b.op("TRANSPOSE", [x, order.tolist()])


@generator(*TYPES)
def reverse_v2(b, rng, scheme):
    x = data(b, any_shape(rng), element_type(rng, scheme))
    rank = len(x.shape)
    axes = [rng.pick(i, i - rank) for i in rng.permutation(rank).tolist()]
    axes = axes[: rng.pick(1, rng.between(1, rank))]
    expect(b, lambda x: np.flip(x, axes), x)
    return b.op("REVERSE_V2", [x, axes])


@generator(*TYPES)
def tile(b, rng, scheme):
    x = data(b, any_shape(rng, most=60), element_type(rng, scheme))
    repeats = [0 if rng.chance(0.02) else rng.pick(1, 1, 2, 3) for _ in x.shape]
    expect(b, lambda x: np.tile(x, repeats), x)
    return b.op("TILE", [x, b.constant(repeats, index_type(rng))])


@generator(*TYPES)
def broadcast_to(b, rng, scheme):
    shape = any_shape(rng)
    x = data(b, rng.broadcastable(shape), element_type(rng, scheme))
    expect(b, lambda x: np.broadcast_to(x, shape), x)
    return b.op("BROADCAST_TO", [x, b.constant(shape, index_type(rng))], op_version=2)


@generator(*TYPES, each=["SPACE_TO_DEPTH", "DEPTH_TO_SPACE"])
def blocks_in_depth(b, rng, scheme, name):
    (n, h, w, c), block = rng.shape(4, 100), rng.between(1, 4)
    source, target = [n, h, block, w, block, c], [n, h, w, block, block, c]
    shapes = [n, h * block, w * block, c], [n, h, w, c * block * block]
    if name == "DEPTH_TO_SPACE":
        source, shapes = target, shapes[::-1]
    x = data(b, shapes[0], element_type(rng, scheme))
    expect(b, lambda x: x.reshape(source).swapaxes(2, 3).reshape(shapes[1]), x)
    return b.op(name, [x], block_size=block)


def with_diagonal(matrices, values):
    result, along = matrices.copy(), np.arange(values.shape[-1])
    result[..., along, along] = values
    return result


@generator(*TYPES)
def matrix_diag(b, rng, scheme):
    x = data(b, any_shape(rng, most=60)[:7], element_type(rng, scheme))
    if zero := zero_of(x):
        b.distrust("litert", "it writes the code 0, which is not zero here")
    if x.dtype in ("bool", "uint32", "float16", "complex64"):
        b.distrust("litert", "it takes any type that it does not know for float32")
    expect(b, lambda x: with_diagonal(np.full([*x.shape, x.shape[-1]], zero, x.dtype), x), x)
    return b.op("MATRIX_DIAG", [x])


@generator(*TYPES)
def matrix_set_diag(b, rng, scheme):
    x = data(b, any_shape(rng, 2), element_type(rng, scheme))
    values = data(b, [*x.shape[:-2], min(x.shape[-2:])], x.dtype, q=x.q)
    if x.dtype in ("bool", "uint32", "float16", "complex64"):
        b.distrust("litert", "it takes any type that it does not know for float32")
    expect(b, with_diagonal, x, values)
    return b.op("MATRIX_SET_DIAG", [x, values])


def margins(b, rng, limits):
    sizes = [[rng.between(0, most) * rng.chance(0.7) for _ in range(2)] for most in limits]
    sizes = [pair if rng.chance(3 / max(3, len(limits) + 1)) else [0, 0] for pair in sizes]
    return sizes, b.constant(sizes, index_type(rng))


@generator(*TYPES, each=["PAD", "PADV2"])
def padding(b, rng, scheme, name):
    x = data(b, any_shape(rng, most=150), element_type(rng, scheme))
    sizes, written = margins(b, rng, [3] * len(x.shape))
    if written.dtype == "int64":
        b.distrust("tflm", "it reads the paddings as int32")
    if name == "PAD":
        zero = zero_of(x)
        expect(b, lambda x: np.pad(x, sizes, constant_values=zero), x)
        return b.op(name, [x, written])
    value = rng.pick(b.input, b.random_constant)([], x.dtype, q=x.q)
    expect(b, lambda x, value: np.pad(x, sizes, constant_values=value), x, value)
    return b.op(name, [x, written, value])


@generator(*TYPES)
def mirror_pad(b, rng, scheme):
    x, mode = data(b, any_shape(rng, most=100), element_type(rng, scheme)), rng.pick(0, 1)
    sizes, written = margins(b, rng, [max(0, size - 1 + mode) for size in x.shape])
    mode = ("reflect", "symmetric")[mode]
    expect(b, lambda x: np.pad(x, sizes, mode), x)
    return b.op("MIRROR_PAD", [x, written], mode=mode)


@generator(*TYPES)
def dilate(b, rng, scheme):
    x = data(b, rng.shape((1, 6), 60), element_type(rng, scheme))
    steps, value = [rng.between(1, 3) for _ in x.shape], data(b, [], x.dtype, q=x.q)

    def expected(x, value):
        y = np.full(np.subtract(x.shape, 1) * steps + 1, value)
        y[tuple(slice(None, None, step) for step in steps)] = x
        return y

    expect(b, expected, x, value)
    return b.op("DILATE", [x, steps, value])


@generator(*TYPES, each=["SPACE_TO_BATCH_ND", "BATCH_TO_SPACE_ND"])
def blocks_in_batch(b, rng, scheme, name):
    axes, batch, depth = rng.pick(1, 2, 2), rng.pick(1, 1, 2, 3), rng.channels(9)
    block, blocks = ([rng.between(1, 4) for _ in range(axes)] for _ in range(2))
    cuts = [
        sorted(rng.choice(k * n + 1, 2, replace=False)) for k, n in zip(block, blocks, strict=True)
    ]
    whole = np.multiply(block, blocks).tolist()
    cuts = [rng.pick(cut, cut, [0, size]) for cut, size in zip(cuts, whole, strict=True)]
    sizes = [[int(low), int(size - high)] for (low, high), size in zip(cuts, whole, strict=True)]
    space = [batch, *(int(high - low) for low, high in cuts), depth]
    batched = [batch * math.prod(block), *blocks, depth]
    to_batch = name == "SPACE_TO_BATCH_ND"
    x = data(b, space if to_batch else batched, element_type(rng, scheme))
    zero = zero_of(x)
    if to_batch and np.any(sizes):
        b.distrust("tflm", "it pads with a value that it never sets")

    # Each axis of space is taken apart into [blocks, block], and each block goes to the front.
    apart = [batch, *np.ravel([blocks, block], "F"), depth]
    order = [*range(2, 2 * axes + 1, 2), 0, *range(1, 2 * axes, 2), 2 * axes + 1]

    def expected(x):
        if to_batch:
            padded = np.pad(x, [[0, 0], *sizes, [0, 0]], constant_values=zero)
            return padded.reshape(apart).transpose(order).reshape(batched)
        y = x.reshape(np.take(apart, order)).transpose(np.argsort(order))
        return y.reshape([batch, *whole, depth])[:, *(slice(*cut) for cut in cuts)]

    expect(b, expected, x)
    return b.op(name, [x, block, sizes], b.like(x, stale=rng.pick(None, [1] * (axes + 2))))


def resized(b, rng, name, dtype, **options):
    x = data(b, [rng.pick(1, 1, 2), rng.between(1, 9), rng.between(1, 9), rng.channels(9)], dtype)
    size = [rng.pick(2 * n, rng.between(1, 20), rng.between(1, 20)) for n in x.shape[1:3]]
    return b.op(name, [x, size], **options)


@generator("float32", "int8", "uint8", "int16")
def resize_bilinear(b, rng, scheme):
    options = rng.pick({}, {"align_corners": True}, {"half_pixel_centers": True})
    return resized(b, rng, "RESIZE_BILINEAR", scheme.dtype, **options)


@generator("int8", "int16")
def resize_bilinear_past_the_edge(b, rng, scheme):
    """With so many outputs, the rounded scale leads past the last pixel. Each row is one value."""
    height, width = rng.between(2, 4), rng.between(2, 4)
    size = int(1024 * width / 1.6)
    dtype = scheme.dtype
    x = b.input(
        [1, height, width, 1], dtype, values=lambda: rng.values(height, dtype).repeat(width)
    )
    b.distrust_both("it reads on into the next row")
    b.expect(lambda x: x[:, :, :1].repeat(size, 2))
    return b.op("RESIZE_BILINEAR", [x, [height, size]])


@generator("float32", "int8", "uint8", "int16")
def resize_nearest_neighbor(b, rng, scheme):
    options = {"align_corners": rng.chance(), "half_pixel_centers": rng.chance()}
    return resized(b, rng, "RESIZE_NEAREST_NEIGHBOR", scheme.dtype, **options)
