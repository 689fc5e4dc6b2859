"""Draws for the operators that move elements, which take any type and any rank."""

import numpy as np

from tests.differential.builder import Tensor

TYPES = ("float32", "int8", "others")
_OTHERS = ("int16", "int16", "uint8", "int32", "int64", "bool", "uint32", "float16", "complex64")


def element_type(rng, scheme):
    return rng.pick(*_OTHERS) if scheme == "others" else scheme.dtype


def index_type(rng):
    return rng.pick("int32", "int32", "int32", "int64")


def any_shape(rng, least_rank=1, most=300):
    """Mostly of up to four axes, and now and then of up to eight, or empty."""
    rank = rng.between(least_rank, 8 if rng.chance(0.2) else max(4, least_rank))
    shape = rng.shape(rank, most)
    if shape and rng.chance(0.05):
        shape[rng.integers(rank)] = 0
    return shape


def any_axis(rng, rank):
    """An axis, and how a model may write it."""
    axis = rng.between(0, rank - 1)
    return axis, rng.pick(axis, axis - rank)


def data(b, shape, dtype, **fields):
    """An input, or sometimes a constant, which makes the load compute the result."""
    is_constant = b.rng.chance(0.1) and np.prod(shape) > 0
    return (b.random_constant if is_constant else b.input)(shape, dtype, **fields)


def indices(b, draw, dtype="int32", constant=None):
    """What `draw()` returns: as a constant, or as an input that changes with each invocation."""
    first = np.asarray(draw())
    if first.size and (b.rng.chance() if constant is None else constant):
        return b.constant(first, dtype)
    return b.input(first.shape, dtype, q=None, values=draw)


def expect(b, function, *tensors: Tensor):
    """Where no peer can run the case, the answer is `function` of the tensors' values."""

    def apply(*inputs):
        given = dict(zip(b.main.inputs, inputs, strict=True))
        return function(*(given.get(tensor, tensor.values) for tensor in tensors))

    b.expect(apply)


def zero_of(tensor):
    return tensor.q.zero_point if tensor.q else 0


def open_rows(b, like, row_shape):
    """An output whose number of rows depends on data."""
    b.distrust("tflm", "it believes the shape in the file")
    return b.like(like, [1, *row_shape], signature=(-1, *row_shape))
