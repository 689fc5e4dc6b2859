"""Operators that work along axes: reductions, running sums and normalisations."""

import math

import numpy as np

from tests.differential import generator
from tests.differential.builder import Quantization
from tests.differential.draws import limits
from tests.differential.families.elementwise import QUANTIZED, any_shape, expect_real

NUMBERS = ("float32", *QUANTIZED, "int32", "int64")


def reduction(rng, most=600):
    """Returns a shape, axes that may repeat or count from the end, and the terms of each result."""
    if rng.chance(0.2):
        shape, axes = rng.shape(4, most), [1, 2]
    else:
        shape = rng.shape(rng.pick((1, 4), (1, 8)), most)
        axes = rng.integers(-len(shape), len(shape), rng.between(0, len(shape) + 1)).tolist()
    if rng.chance(0.04):
        shape[rng.integers(len(shape))] = 0
    return shape, np.int32(axes), math.prod(shape[axis] for axis in {a % len(shape) for a in axes})


@generator(*NUMBERS, each=["MEAN", "SUM"])
def total(b, rng, scheme, name):
    shape, axes, terms = reduction(rng)
    x, keep = b.input(shape, scheme.dtype), rng.chance()
    y = b.result(x.dtype, x.magnitude * (max(terms, 1) ** 0.75 if name == "SUM" else 1))
    if name == "MEAN" and rng.chance(0.3):
        y.q = x.q
    if terms == 0:
        folded = tuple({axis % len(shape) for axis in axes})
        wrong = "it reads from the empty input, or stores 0 in place of the zero point"
        expect_real(b, y, lambda x: x.sum(folded, keepdims=keep), tflm=wrong, litert=wrong)
    elif 0 in shape or len(axes) > 4:
        b.distrust("tflm", "it overruns an empty input, and its list of four axes")
    return b.op(name, [x, axes], y, keep_dims=keep)


@generator("int16")
def long_total(b, rng, scheme):
    """Sums that pass 32 bits."""
    name, terms = rng.pick("MEAN", "SUM"), rng.between(100_000, 140_000)
    x = b.input([terms], scheme.dtype, low=30_000)
    y = b.result(x.dtype, x.magnitude * (terms if name == "SUM" else 1))
    wrong = "its sum wraps around"
    expect_real(b, y, np.sum if name == "SUM" else np.mean, tflm=wrong, litert=wrong)
    return b.op(name, [x, [0]], y)


@generator("float32", "int8", "int16", "int32", "int64")
def reduce_prod(b, rng, scheme):
    shape, axes, terms = reduction(rng, most=60)
    while terms > 12 or 0 in shape:
        shape, axes, terms = reduction(rng, most=60)
    if scheme.quantized:
        x = b.input(shape, scheme.dtype, rng.fit(scheme.dtype, 0.5))
        largest = np.abs(x.real(np.array(limits(x.dtype)))).max()
        y = b.result(x.dtype, largest**terms / min(terms, 4))
    else:
        x = b.input(shape, scheme.dtype, low=-3, high=3)
        y = b.like(x)
    return b.op("REDUCE_PROD", [x, axes], y, keep_dims=rng.chance())


@generator(*NUMBERS, each=["REDUCE_MAX", "REDUCE_MIN"])
def extreme(b, rng, scheme, name):
    shape, axes, terms = reduction(rng)
    while terms == 0 and scheme == "float32":  # The peers give the largest float, not infinity.
        shape, axes, terms = reduction(rng)
    return b.op(name, [b.input(shape, scheme.dtype), axes], keep_dims=rng.chance())


@generator("bool", each=["REDUCE_ANY", "REDUCE_ALL"])
def truth(b, rng, scheme, name):
    shape, axes, terms = reduction(rng)
    rare = name == "REDUCE_ANY"
    x = b.input(shape, scheme.dtype, values=lambda: (rng.random(shape) * terms < 0.6) == rare)
    return b.op(name, [x, axes], keep_dims=rng.chance())


@generator("float32", *QUANTIZED, "int32", "bool", each=["ARG_MAX", "ARG_MIN"])
def index_of_extreme(b, rng, scheme, name):
    shape = rng.shape((1, 6))
    axis_type, index_type = rng.pick("int32", "int32", "int64"), rng.pick("int32", "int64")
    # LiteRT, which judges the 64-bit cases, passes over a NaN that comes first.
    few = [0, 1, 2, *[np.nan] * (scheme == "float32" and axis_type == index_type == "int32")]
    x = b.input(shape, scheme.dtype, values=rng.choice(few, shape) if rng.chance(0.3) else None)
    axis = rng.between(-len(shape), len(shape) - 1)
    axes = b.constant(rng.pick(axis, [axis]), axis_type)
    y = b.tensor(index_type, None, np.delete(shape, axis))
    b.expect(lambda x: (np.argmax if name == "ARG_MAX" else np.argmin)(x, axis))
    return b.op(name, [x, axes], y, output_type=y.dtype.upper())


@generator("float32", "int8", "int32", "int64")
def cumsum(b, rng, scheme):
    shape, q = rng.shape((1, 6)), rng.quantization(scheme.dtype)
    axis, exclusive, reverse = rng.between(-len(shape), len(shape) - 1), rng.chance(), rng.chance()
    if q and rng.chance():
        q.zero_point = 0
    x = b.input(shape, scheme.dtype, q)
    y = b.result(x.dtype, x.magnitude * shape[axis] ** 0.75, shape)

    def running(x):
        sums = np.flip(np.flip(x, axis).cumsum(axis), axis) if reverse else x.cumsum(axis)
        return sums - x if exclusive else sums

    if q and q.zero_point:
        expect_real(b, y, running, tflm="its sum starts from minus the zero point")
    return b.op("CUMSUM", [x, axis], y, exclusive=exclusive, reverse=reverse)


def rows(rng):
    """A shape with a last axis to normalise, at times with enough elements for a table to pay."""
    return rng.shape(rng.pick((1, 4), (1, 6)), most=rng.pick(600, 4000))


def fractions(b, dtype, shape=None):
    """An output whose range stands for [0, 1)."""
    low, high = limits(dtype)
    return b.tensor(dtype, Quantization(1 / (high - low + 1), low), shape)


def log_softmax_of(x):
    below = x - x.max(-1, keepdims=True)
    return below - np.log(np.exp(below).sum(-1, keepdims=True))


@generator("float32", *QUANTIZED)
def softmax(b, rng, scheme):
    x = b.input(rows(rng), scheme.dtype)
    if scheme == "float32":
        y = b.like(x)
    elif scheme == "int16":
        y = b.tensor("int16", Quantization(2**-15))
    else:
        y = fractions(b, rng.pick(scheme.dtype, scheme.dtype, "int16"))
    return b.op("SOFTMAX", [x], y, beta=rng.pick(1, 1, rng.log_uniform(0.1, 10)))


@generator("float32", "int8", "uint8")
def log_softmax(b, rng, scheme):
    x = b.input(rows(rng), scheme.dtype)
    q = Quantization(1 / 16, limits(x.dtype)[1]) if scheme.quantized else None
    return b.op("LOG_SOFTMAX", [x], b.tensor(x.dtype, q))


@generator("int8")
def long_softmax(b, rng, scheme):
    """Rows so long and even that the sum of their exponentials leaves the peers' fixed point."""
    shape = [rng.pick(rng.between(600, 2000), rng.between(5000, 20_000))]
    x = b.input(shape, scheme.dtype, Quantization(rng.log_uniform(1e-3, 1e-2)))
    wrong = dict.fromkeys(["tflm", "litert"], "its sum overflows")
    if rng.chance():
        y = b.tensor("int8", Quantization(1 / 16, 127), shape)
        expect_real(b, y, log_softmax_of, **wrong)
        return b.op("LOG_SOFTMAX", [x], y)
    y = fractions(b, rng.pick("int8", "int16", "int16"), shape)
    expect_real(b, y, lambda x: np.exp(log_softmax_of(x)), **wrong)
    return b.op("SOFTMAX", [x], y, beta=1)


@generator("float32", "int8", "uint8")
def l2_normalization(b, rng, scheme):
    q = rng.quantization(scheme.dtype)
    near_zero = {}
    if q and rng.chance(0.3):
        low, high = limits(scheme.dtype)
        near_zero = {"low": max(low, q.zero_point - 1), "high": min(high, q.zero_point + 2)}
    x = b.input(rng.shape(), scheme.dtype, q, **near_zero)
    y = b.tensor(x.dtype, q and Quantization(1 / 128, limits(x.dtype)[0] + 128))
    return b.op("L2_NORMALIZATION", [x], y)


@generator("float32")
def local_response_normalization(b, rng, scheme):
    b.optimized_litert = True  # The reference kernel's window lacks its last element.
    x = b.input(rng.shape(4), scheme.dtype)
    options = {"bias": rng.uniform(0.5, 2), "alpha": rng.log_uniform(1e-4, 1)}
    options |= {"radius": rng.between(0, 6), "beta": rng.pick(0.5, 0.75, 1)}
    return b.op("LOCAL_RESPONSE_NORMALIZATION", [x], **options)


@generator("float32", "int32", "int64")
def bucketize(b, rng, scheme):
    boundaries = sorted((rng.integers(-8, 8, rng.between(1, 9)) / 2).tolist())
    x = b.input(any_shape(rng), scheme.dtype, low=-4, high=4)
    return b.op("BUCKETIZE", [x], b.tensor("int32"), boundaries=boundaries)
