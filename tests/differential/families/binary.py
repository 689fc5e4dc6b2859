"""Operators that combine tensors element by element, broadcasting them."""

import numpy as np

from tests.differential import generator
from tests.differential.builder import Quantization
from tests.differential.draws import limits
from tests.differential.families.elementwise import QUANTIZED, any_shape, expect_real

NUMBERS = ("float32", *QUANTIZED, "int32", "int64")
BITS = ("int8", "uint8", "int16", "uint16", "int32", "uint32")


def shapes(b, count=2):
    """Equal shapes, or ones that broadcast in any direction."""
    rng, shape = b.rng, any_shape(b.rng)
    if len(shape) > 4:
        b.distrust("tflm", "some of its loops stop at rank 4")
    if rng.chance(0.25):
        return [shape] * count
    return [shape if rng.chance(0.3) else rng.broadcastable(shape) for _ in range(count)]


def pair(b, dtype, second=None, **both):
    """An input, and another or a constant. `second` narrows the values of that one."""
    first_shape, second_shape = shapes(b)
    x = b.input(first_shape, dtype, **both)
    make = b.random_constant if 0 not in second_shape and b.rng.chance(0.3) else b.input
    return x, make(second_shape, dtype, **both | (second or {}))


def nonzero(rng, shape, low, high, zero=0):
    values = rng.integers(low, high, shape, endpoint=True)
    return np.where(values == zero, zero + (1 if zero < high else -1), values)


@generator(*NUMBERS, each=["ADD", "SUB", "MUL"])
def arithmetic(b, rng, scheme, name):
    x, y = pair(b, scheme.dtype)
    magnitude = x.magnitude * y.magnitude if name == "MUL" else x.magnitude + y.magnitude
    activation = rng.activation()
    if scheme == "int32" and name == "ADD" and activation != "NONE":
        b.distrust("tflm", "its int32 ADD ignores the activation")
    options = {} if name == "MUL" else {"pot_scale_int16": False}
    z = b.result(x.dtype, magnitude)
    return b.op(name, [x, y], z, activation=activation, **options)


PLAIN = {"ADD": np.add, "SUB": np.subtract, "MUL": np.multiply}


@generator("int16", "int32", "uint32")
def wrapping_arithmetic(b, rng, scheme):
    name = "MUL" if scheme == "uint32" else rng.pick(*PLAIN)
    low, high = limits(scheme)
    x, y = (b.input(shape, scheme, None, low=low, high=high) for shape in shapes(b))
    b.distrust("tflm", "its signed overflow is undefined")
    b.distrust("litert", "its signed overflow is undefined")
    b.expect(PLAIN[name])
    return b.op(name, [x, y], b.tensor(scheme, None, np.broadcast_shapes(x.shape, y.shape)))


@generator(*NUMBERS)
def div(b, rng, scheme):
    x_shape, y_shape = shapes(b)
    x_q, q = rng.quantization(scheme.dtype), rng.quantization(scheme.dtype)
    low, high = limits(scheme.dtype) if q else (-9, 9)
    codes = None
    if q and rng.chance(0.7):  # Far from zero, where the peers are right.
        codes = rng.integers(low, high, x_shape)
        codes = np.where(abs(codes - x_q.zero_point) < 64, codes ^ 128, codes).clip(low, high)
    x = b.input(x_shape, scheme.dtype, x_q, values=codes)
    y = b.input(
        y_shape,
        x.dtype,
        q,
        values=lambda: nonzero(rng, y_shape, low, high, q.zero_point if q else 0),
    )
    z = b.result(x.dtype, 3 * x.magnitude / y.magnitude, np.broadcast_shapes(x_shape, y_shape))
    if scheme == "int64":  # Neither peer has it.
        b.expect(lambda x, y: np.trunc(x / y))
        return b.op("DIV", [x, y], z)
    if q and any(shifts_too_far(x, y, z, *codes) for codes in zip(*b.feed(), strict=True)):
        wrong = "it shifts by 32 bits or more, and makes a small quotient a large one"
        expect_real(b, z, np.divide, tflm=wrong, litert=wrong)
        return b.op("DIV", [x, y], z)
    return b.op("DIV", [x, y], z, activation=rng.activation())


def shifts_too_far(x, y, z, x_codes, y_codes):
    """Whether the peers' last shift, for any pair of values, can be outside [0, 31]."""
    dividend = np.abs(x_codes.astype(int) - x.q.zero_point)
    divisor = np.abs(y_codes.astype(int) - y.q.zero_point)
    factor = np.frexp(x.q.scale / y.q.scale / z.q.scale)[1]
    shift = 30 - np.frexp(np.maximum(dividend - 1, 0))[1] + np.frexp(divisor)[1] - factor
    return np.any((shift < 0) | (shift > 31))


@generator("float32", "int8", "int16", "int32", "int64", each=["FLOOR_DIV", "FLOOR_MOD"])
def floor_division(b, rng, scheme, name):
    x_shape, y_shape = shapes(b)
    unit = rng.pick(0.1, 0.25, 1) if scheme == "float32" else 1
    x = b.input(x_shape, scheme.dtype, None, low=-100, high=100)
    y = b.input(y_shape, scheme.dtype, None, values=lambda: unit * nonzero(rng, y_shape, -9, 9))
    b.expect(np.floor_divide if name == "FLOOR_DIV" else np.mod)
    return b.op(name, [x, y], b.like(x, np.broadcast_shapes(x_shape, y_shape)))


@generator("float32", "int32", each=["POW"])
def power(b, rng, scheme, name):
    exponent = {"low": 0, "high": 9} if scheme == "int32" else {"low": -2, "high": 3}
    return b.op(name, pair(b, scheme.dtype, exponent, low=rng.pick(-9, 1), high=9))


@generator("float32")
def atan2(b, rng, scheme):
    y, x = (b.input(shape, scheme.dtype) for shape in shapes(b))
    if y.shape != x.shape:
        b.distrust("litert", "its ATAN2 does not broadcast")
    b.expect(np.arctan2)
    return b.op("ATAN2", [y, x], b.like(y, np.broadcast_shapes(y.shape, x.shape)))


@generator(*NUMBERS, each=["MAXIMUM", "MINIMUM"])
def extreme(b, rng, scheme, name):
    return b.op(name, pair(b, scheme.dtype, q=rng.quantization(scheme.dtype)))


@generator("float32", "int8", "int16", "int32")
def squared_difference(b, rng, scheme):
    shape = rng.shape()
    x, y = b.input(shape, scheme.dtype), b.input(rng.broadcastable(shape), scheme.dtype)
    z = b.result(x.dtype, 2 * (x.magnitude + y.magnitude) ** 2, shape)
    return b.op("SQUARED_DIFFERENCE", rng.pick([x, y], [y, x]), z)


@generator("float32", *QUANTIZED)
def prelu(b, rng, scheme):
    shape = rng.shape()
    x = b.input(shape, scheme.dtype)
    slope_type = rng.pick("int8", "int16") if scheme == "int16" else scheme.dtype
    slope = b.random_constant(rng.broadcastable(shape), slope_type, rng.fit(slope_type, 0.3))
    y = b.result(x.dtype, x.magnitude, shape)
    if slope_type == "int16":
        wrong = "it reads the slopes as int8"
        expect_real(b, y, lambda x: np.where(x < 0, x * slope.real(), x), litert=wrong)
    return b.op("PRELU", [x, slope], y)


COMPARISONS = {
    "EQUAL": np.equal,
    "NOT_EQUAL": np.not_equal,
    "LESS": np.less,
    "LESS_EQUAL": np.less_equal,
    "GREATER": np.greater,
    "GREATER_EQUAL": np.greater_equal,
}


@generator(*NUMBERS, each=list(COMPARISONS))
def comparison(b, rng, scheme, name):
    if scheme.quantized and rng.chance(0.4):
        x, y = (b.input(shape, scheme.dtype) for shape in shapes(b))
    else:  # Few values, so that many are equal.
        q = (
            Quantization(rng.log_uniform(1e-3, 4), int(scheme != "int16"))
            if scheme.quantized
            else None
        )
        few = [0, 1, 2, 3, *[np.nan, np.inf] * (scheme == "float32")]
        x, y = (
            b.input(shape, scheme.dtype, q, values=rng.choice(few, shape)) for shape in shapes(b)
        )
    z = b.tensor("bool", None, np.broadcast_shapes(x.shape, y.shape))
    if scheme == "int16":
        unset = "it compares int16 values with parameters that it never set"
        coarse = "it ignores their scales, or rounds them to 1/256"
        expect_real(b, z, COMPARISONS[name], tflm=unset, litert=coarse)
    elif x.q and max(x.q.scale, y.q.scale) >= 1:
        wrong = "it cannot scale by 1 or more"
        expect_real(b, z, COMPARISONS[name], tflm=wrong, litert=wrong)
    return b.op(name, [x, y], z)


@generator("bool", each=["LOGICAL_AND", "LOGICAL_OR", "EQUAL", "NOT_EQUAL"])
def logical(b, rng, scheme, name):
    return b.op(name, pair(b, scheme.dtype))


@generator(*BITS)
def bitwise_xor(b, rng, scheme):
    low, high = limits(scheme)
    return b.op("BITWISE_XOR", pair(b, scheme.dtype, q=None, low=low, high=high))


@generator(*BITS)
def right_shift(b, rng, scheme):
    low, high = limits(scheme)
    bits = {"low": max(low, -2), "high": high.bit_length() + 2}
    return b.op("RIGHT_SHIFT", pair(b, scheme.dtype, bits, q=None, low=low, high=high))


@generator("float32", "int8", "int32")
def add_n(b, rng, scheme):
    shape, q = any_shape(rng), rng.quantization(scheme.dtype)
    if q and rng.chance():
        q.zero_point = 0
    inputs = [b.input(shape, scheme.dtype, q) for _ in range(rng.between(2, 6))]
    y = b.result(scheme.dtype, sum(x.magnitude for x in inputs), shape)
    if q and 0 in shape:
        expect_real(b, y, lambda *x: sum(x), tflm="it refuses empty tensors")
    elif q and q.zero_point:
        expect_real(b, y, lambda *x: sum(x), tflm="its sum starts from minus the zero point")
    elif rng.chance(0.3):
        inputs.append(inputs[0])
    return b.op("ADD_N", inputs, y)


@generator(*NUMBERS, "uint32", "bool", each=["SELECT", "SELECT_V2"])
def select(b, rng, scheme, name):
    if name == "SELECT":
        shape = any_shape(rng)
        all_shapes = [rng.pick(shape, shape[:1], []), shape, shape]
    else:
        all_shapes = shapes(b, 3)
    q = rng.quantization(scheme.dtype)
    condition = b.input(all_shapes[0], "bool")
    x, y = (b.input(shape, scheme.dtype, q) for shape in all_shapes[1:])
    # Where each input has one element, LiteRT believes the shape in the file.
    shape = x.shape if name == "SELECT" else np.broadcast_shapes(*all_shapes)
    return b.op(name, [condition, x, y], b.like(x, shape))
