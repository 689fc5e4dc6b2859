"""Operators that change or give a shape, or make a tensor from one."""

import math

import numpy as np

from tests.differential import generator
from tests.differential.movers import (
    TYPES,
    any_axis,
    any_shape,
    data,
    element_type,
    expect,
    index_type,
    indices,
    zero_of,
)


def refactored(rng, shape):
    """Another shape of as many elements."""
    result = [1] * rng.between(1, 5)
    for size in shape:
        result[rng.integers(len(result))] *= size
    return result


@generator(*TYPES)
def reshape(b, rng, scheme):
    x = data(b, any_shape(rng, 0), element_type(rng, scheme))
    shape = refactored(rng, x.shape)
    written = list(shape)
    if 0 not in shape and rng.chance():
        written[rng.integers(len(shape))] = -1
    expect(b, lambda x: x.reshape(shape), x)
    form = rng.pick("constant", "option", "input")
    if form == "input":
        return b.op(
            "RESHAPE", [x, b.input([len(shape)], "int32", values=written)], b.like(x, shape)
        )
    y = b.like(x, stale=rng.pick(None, [1] * len(shape), [7]))
    if form == "option":
        return b.op("RESHAPE", [x], y, new_shape=written)
    return b.op("RESHAPE", [x, written], y)


@generator(*TYPES)
def squeeze(b, rng, scheme):
    x = data(b, [1 if rng.chance() else n for n in any_shape(rng, 0)], element_type(rng, scheme))
    rank = len(x.shape)
    axes = [rng.pick(i, i - rank) for i in range(rank) if x.shape[i] == 1 and rng.chance()]
    expect(b, lambda x: x.squeeze(tuple(axes) or None), x)
    return b.op("SQUEEZE", [x], squeeze_dims=axes)


@generator(*TYPES)
def expand_dims(b, rng, scheme):
    x = data(b, any_shape(rng, 0)[:7], element_type(rng, scheme))
    _, axis = any_axis(rng, len(x.shape) + 1)
    expect(b, lambda x: np.expand_dims(x, axis), x)
    return b.op("EXPAND_DIMS", [x, b.constant(rng.pick(axis, [axis]), index_type(rng))])


@generator("others")
def bitcast(b, rng, scheme):
    types = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64")
    source, target = rng.pick(*types, "float32"), rng.pick(*types)
    ratio = np.dtype(target).itemsize // np.dtype(source).itemsize
    x = data(b, rng.shape((0, 4)) + [ratio] * (ratio > 1), source, q=None)
    return b.op("BITCAST", [x], b.tensor(target))


@generator("int32", "int64")
def shape(b, rng, scheme):
    x = b.input(any_shape(rng, 0), rng.pick("float32", "int8"))
    if scheme == "int64":
        b.distrust("tflm", "it writes int32 whatever the output's type")
    b.expect(lambda x: np.array(x.shape))
    return b.op("SHAPE", [x], b.tensor(scheme.dtype), out_type=scheme.dtype)


@generator("int32")
def rank(b, rng, scheme):
    return b.op("RANK", [b.input(any_shape(rng, 0), "float32")], b.tensor("int32"))


@generator("int32", "int64")
def broadcast_args(b, rng, scheme):
    whole = any_shape(rng)
    a, c = rng.broadcastable(whole) or [1], rng.broadcastable(whole) or [1]
    return b.op("BROADCAST_ARGS", [indices(b, lambda s=s: s, scheme.dtype) for s in (a, c)])


@generator(*TYPES)
def fill(b, rng, scheme):
    value, shape = data(b, [], element_type(rng, scheme)), any_shape(rng, 0)
    expect(b, lambda value: np.full(shape, value), value)
    return b.op("FILL", [b.constant(shape, index_type(rng)), value], b.like(value))


@generator(*TYPES)
def zeros_like(b, rng, scheme):
    x = b.input(any_shape(rng, 0), element_type(rng, scheme))
    if zero := zero_of(x):
        b.distrust_both("it writes the code 0, which is not zero here")
    expect(b, lambda x: np.full_like(x, zero), x)
    return b.op("ZEROS_LIKE", [x])


@generator("float32", "int32", "int64", each=["RANGE"])
def counting(b, rng, scheme, name):
    unit = 0.125 if scheme == "float32" else 1
    start, delta = unit * rng.between(-50, 50), unit * rng.between(1, 7) * rng.pick(1, -1)
    limit = start + math.copysign(unit * rng.between(0, 60), delta)
    values = np.arange(start, limit, delta)
    b.expect(lambda *_: values)
    inputs = [indices(b, lambda v=v: v, scheme.dtype) for v in (start, limit, delta)]
    return b.op(name, inputs, b.tensor(scheme.dtype, None, values.shape))


@generator("float32", "int8")
def computed_shape(b, rng, scheme):
    """Keras's Flatten with an open batch, which the file stores as 1."""
    batch, rest = rng.between(1, 5), rng.shape((2, 3), 60)
    x = b.input([batch, *rest], scheme.dtype, stale=[1, *rest], signature=(-1, *rest))
    dims = b.op("SHAPE", [x], b.tensor("int32"), out_type="int32")
    first = b.op("STRIDED_SLICE", [dims, [0], [1], [1]], shrink_axis_mask=1)
    flat = b.op("PACK", [first, -1], values_count=2)
    y = b.op("RESHAPE", [x, flat], b.like(x, stale=[1, 1], signature=(-1, -1)))
    return b.op("CONCATENATION", [y, y], b.like(x, stale=[1, 1], signature=(-1, -1)), axis=1)
