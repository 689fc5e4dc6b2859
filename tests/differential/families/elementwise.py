"""Operators that map one tensor element by element, and conversions between types."""

import math
from dataclasses import replace

import numpy as np

from tests.differential import generator
from tests.differential.builder import Blockwise, Quantization
from tests.differential.draws import limits
from tests.differential.flex import flex

QUANTIZED = ("int8", "uint8", "int16")
LAST_BIT = "LiteRT's table depends on the last bit of its C library's float functions"


def any_shape(rng):
    """Mostly ordinary; now and then a scalar, of the highest rank, or empty."""
    shape = rng.shape(rng.pick((1, 4), (1, 4), (1, 4), (0, 8)))
    if shape and rng.chance(0.04):
        shape[rng.integers(len(shape))] = 0
    return shape


def stored(real, tensor):
    """The values of `tensor`'s type that are nearest to real ones."""
    if tensor.q is None:
        return real
    return np.clip(np.round(real / tensor.q.scale) + tensor.q.zero_point, *limits(tensor.dtype))


def expect_real(b, output, function, **distrusted):
    """Judges by real-number arithmetic, since the peers named are wrong for the reasons given."""
    for peer, reason in distrusted.items():
        b.distrust(peer, reason)
    b.tolerate("fixed point may round the other way", steps=int(output.q is not None))

    def expectation(*codes):
        reals = [x.real(values) for x, values in zip(b.main.inputs, codes, strict=True)]
        return stored(function(*reals), output)

    b.expect(expectation)


def whole_range(b, dtype):
    """An input of any shape, or one that holds every value of a quantised type."""
    if dtype in QUANTIZED and b.rng.chance(0.1 if dtype == "int16" else 0.5):
        low, high = limits(dtype)
        return b.input([high - low + 1], dtype, values=np.arange(low, high + 1))
    return b.input(any_shape(b.rng), dtype)


@generator("float32", each=["CEIL", "FLOOR", "ROUND", "SIGN", "SIN", "COS", "SQUARE"])
def float_function(b, rng, scheme, name):
    shape = any_shape(rng)
    ties = rng.integers(-9, 9, shape) / 2 * rng.pick(1, 1, 1e9)
    return b.op(name, [b.input(shape, scheme.dtype, values=ties if rng.chance(0.3) else None)])


@generator("float32")
def flex_erf(b, rng, scheme):
    shape = any_shape(rng)
    b.expect(np.vectorize(math.erf, otypes=[float]))
    x = b.input(shape, scheme.dtype, low=-4, high=4)
    return flex(b, "Erf", [x], b.like(x, shape), T=scheme.dtype)


@generator("int32")
def sign(b, rng, scheme):
    return b.op("SIGN", [b.input(any_shape(rng), scheme.dtype)])


@generator("bool")
def logical_not(b, rng, scheme):
    return b.op("LOGICAL_NOT", [b.input(any_shape(rng), scheme.dtype)])


@generator("float32", "int8", "int16", "int32", each=["ABS"])
def absolute(b, rng, scheme, name):
    if scheme == "int16" and rng.chance(0.2):
        return b.op(name, [b.input(any_shape(rng), "int16", q=None)])
    x = whole_range(b, scheme.dtype)
    if rng.chance(0.3):
        return b.op(name, [x])
    y = b.result(x.dtype, x.magnitude)
    return b.op(name, [x], y)


@generator("float32", "int8", "int16", "int32", "int64")
def neg(b, rng, scheme):
    if not scheme.quantized or rng.chance():
        return b.op("NEG", [b.input(any_shape(rng), scheme.dtype, q=None)])
    x = whole_range(b, scheme.dtype)
    y = b.result(x.dtype, x.magnitude)
    expect_real(b, y, np.negative, litert="it negates the stored values, whatever they stand for")
    return b.op("NEG", [x], y)


@generator("float32", "int8", "int16", each=["EXP", "LOG"])
def exponential(b, rng, scheme, name):
    if not scheme.quantized:
        return b.op(name, [b.input(any_shape(rng), "float32", low=rng.pick(-4, 0.001))])
    low, high = limits(scheme.dtype)
    q = Quantization(rng.log_uniform(1, 16) / (high - low), rng.quantization(scheme).zero_point)
    x = b.input(any_shape(rng), scheme.dtype, q)
    if scheme == "int16":
        b.tolerate(LAST_BIT, steps=1)
    return b.op(name, [x], b.result(scheme.dtype, rng.log_uniform(1, 30 if name == "EXP" else 3)))


@generator("float32", "int8", "int16", each=["SQRT", "RSQRT"])
def root(b, rng, scheme, name):
    q = rng.quantization(scheme.dtype)
    x = b.input(any_shape(rng), scheme.dtype, q, low=q.zero_point if q else rng.pick(0, 0, -1))
    y = b.result(x.dtype, 2 * x.magnitude ** (0.5 if name == "SQRT" else -0.5))
    return b.op(name, [x], y)


@generator("float32")
def fake_quant(b, rng, scheme):
    x = b.input(any_shape(rng), scheme.dtype)
    low, high = rng.pick(0, -rng.uniform(0.1, 4)), rng.uniform(0.1, 4)
    if rng.chance(0.8):
        return b.op("FAKE_QUANT", [x], min=low, max=high, num_bits=rng.between(2, 16))
    # LiteRT refuses a narrow range. This one has the levels -7 to 7, in units of a half.
    b.expect(lambda x: np.floor(np.clip(x, -3.5, 3.5) * 2 + 0.5) / 2)
    y = b.like(x, x.shape)
    return b.op("FAKE_QUANT", [x], y, min=-3.5, max=3.5, num_bits=4, narrow_range=True)


CLAMPS = {"RELU": (0, np.inf), "RELU6": (0, 6), "RELU_N1_TO_1": (-1, 1), "RELU_0_TO_1": (0, 1)}


@generator("float32", *QUANTIZED, each=list(CLAMPS))
def relu(b, rng, scheme, name):
    x = whole_range(b, scheme.dtype)
    if name == "RELU6" and scheme in ("int8", "int16") and rng.chance(0.3):
        # So nearly alike that TFLM's ignoring the difference is kept.
        near = x.q.scale * (1 + rng.uniform(-0.4, 0.4) / limits(x.dtype)[1])
        return b.op(name, [x], b.tensor(x.dtype, replace(x.q, scale=near)))
    y = b.like(x) if rng.chance(0.3) else b.result(x.dtype, min(x.magnitude, CLAMPS[name][1]))
    if name == "RELU6" and y.q != x.q:
        b.distrust("tflm", "its RELU6 ignores the output's quantisation")
    if scheme == "int16" and name in ("RELU_N1_TO_1", "RELU_0_TO_1"):  # Neither peer has these.
        expect_real(b, y, lambda x: np.clip(x, *CLAMPS[name]))
    return b.op(name, [x], y)


@generator("float32", *QUANTIZED)
def leaky_relu(b, rng, scheme):
    x = whole_range(b, scheme.dtype)
    y = b.result(x.dtype, x.magnitude)
    alpha = rng.pick(0, 0.01, 0.2, 0.3, 1, rng.uniform(-2, 2))
    return b.op("LEAKY_RELU", [x], y, alpha=alpha)


SIGMOIDS = {"LOGISTIC": lambda x: (1 + np.tanh(x / 2)) / 2, "TANH": np.tanh}
FIXED_OUTPUTS = {
    "LOGISTIC": {"int8": (2**-8, -128), "uint8": (2**-8, 0), "int16": (2**-15, 0)},
    "TANH": {"int8": (2**-7, 0), "uint8": (2**-7, 128), "int16": (2**-15, 0)},
}


@generator("float32", *QUANTIZED, each=list(FIXED_OUTPUTS))
def sigmoid(b, rng, scheme, name):
    if not scheme.quantized:
        return b.op(name, [b.input(any_shape(rng), "float32", low=-100 if rng.chance() else -4)])
    x = whole_range(b, scheme.dtype)
    if scheme == "int16" and rng.chance(0.3):
        x.q = Quantization(2.0 ** rng.between(-13, -10) * rng.pick(1, 1.0005, 0.9995, 1.001))
    y = b.tensor(scheme.dtype, Quantization(*FIXED_OUTPUTS[name][scheme]))
    if scheme == "int8" and x.q.scale >= 8:
        b.distrust("tflm", "from a scale of 8 on, it takes 0 for a large negative value")
    if scheme == "int8" and rng.chance(0.2):
        y.q, y.shape = rng.fit("int8", 0.4), x.shape
        wrong = "it assumes the usual output quantisation"
        expect_real(b, y, SIGMOIDS[name], tflm=wrong, litert="it rounds as floats do")
    return b.op(name, [x], y)


@generator("int16")
def steep_sigmoid(b, rng, scheme):
    name = rng.pick(*FIXED_OUTPUTS)
    x = b.input(rng.shape(), scheme.dtype, Quantization(rng.log_uniform(12, 1e4)))
    y = b.tensor(scheme.dtype, Quantization(2**-15))
    wrong = "the input times its multiplier overflows, which can turn 1 into 0"
    expect_real(b, y, SIGMOIDS[name], tflm=wrong, litert=wrong)
    return b.op(name, [x], y)


@generator("float32", "int8")
def elu(b, rng, scheme):
    x = whole_range(b, scheme.dtype)
    return b.op("ELU", [x], b.result(x.dtype, x.magnitude))


@generator("float32", *QUANTIZED)
def gelu(b, rng, scheme):
    x = whole_range(b, scheme.dtype)
    if scheme == "int16":
        b.tolerate(LAST_BIT, steps=1)
    return b.op("GELU", [x], b.result(x.dtype, x.magnitude), approximate=rng.chance())


@generator("float32", "int8", "uint8")
def hard_swish(b, rng, scheme):
    x = whole_range(b, scheme.dtype)
    y = b.result(x.dtype, x.magnitude)
    return b.op("HARD_SWISH", [x], y)


def per_channel(rng, shape, dtype):
    axis = rng.integers(len(shape))
    drawn = [rng.quantization(dtype if dtype in QUANTIZED else "int8") for _ in range(shape[axis])]
    zero_points = [q.zero_point for q in drawn] if dtype in QUANTIZED and rng.chance() else 0
    return Quantization(np.float32([q.scale for q in drawn]), np.array(zero_points), axis)


@generator(*QUANTIZED)
def quantize(b, rng, scheme):
    if rng.chance(0.25):
        shape = rng.shape()
        y = b.tensor(scheme.dtype, per_channel(rng, shape, scheme.dtype))
        return b.op("QUANTIZE", [b.input(shape, "float32")], y)
    shape, y = any_shape(rng), b.result(scheme.dtype, 2)
    ties = rng.integers(-300, 300, shape) / 2 * np.float32(y.q.scale)
    return b.op("QUANTIZE", [b.input(shape, "float32", values=ties if rng.chance() else None)], y)


@generator(*QUANTIZED, "int32")
def requantize(b, rng, scheme):
    source = rng.pick(*QUANTIZED, *["int32"] * scheme.quantized)
    if source == "int32":
        x = b.input(any_shape(rng), source, Quantization(rng.log_uniform(1e-3, 1)))
    else:
        x = whole_range(b, source)
    y = b.result(scheme.dtype, x.magnitude, x.shape)
    y.q = y.q or Quantization(x.q.scale * rng.log_uniform(1e-3, 10))
    if (source, scheme) in [
        ("uint8", "int16"),
        ("uint8", "int32"),
        ("int16", "uint8"),
        ("int32", "uint8"),
    ]:
        expect_real(b, y, lambda x: x, tflm="it lacks this pair", litert="it lacks this pair")
    elif 0 in x.shape:
        expect_real(b, y, lambda x: x, tflm="it refuses empty tensors")
    return b.op("QUANTIZE", [x], y)


@generator(*QUANTIZED, "int4", "float16")
def dequantize(b, rng, scheme):
    shape, q = rng.shape(), rng.quantization(scheme)
    if scheme == "int4":
        q = Quantization(rng.log_uniform(0.01, 1))
    if q and rng.chance(0.4):
        q = per_channel(rng, shape, scheme)
        b.distrust("tflm", "it uses the first channel's scale for all")
    if scheme == "int4" or rng.chance(0.3):
        x = b.random_constant(shape, scheme, q)
        real = b.op("DEQUANTIZE", [x], b.tensor("float32", None, shape))
        b.expect(lambda other: other + x.real())
        return b.op("ADD", [b.input(shape, "float32"), real], b.like(real, shape))
    x = b.input(shape, scheme, q)
    b.expect(x.real)
    return b.op("DEQUANTIZE", [x], b.tensor("float32", None, shape))


@generator("int4", "uint4")
def quantize_to_4_bits(b, rng, scheme):
    """And back, since no other operator reads such values."""
    shape = rng.shape()
    q = Quantization(rng.pick(0.25, rng.log_uniform(0.2, 1)), rng.between(*limits(scheme)))
    b.distrust("tflm", "it has no 4-bit activations")
    if rng.chance(0.3):
        axis = rng.integers(len(shape))
        zero_points = rng.integers(*limits(scheme), shape[axis], endpoint=True)
        q = Quantization(np.float32(2.0 ** rng.integers(-3, 1, shape[axis])), zero_points, axis)
        b.distrust("litert", "it has only one scale for 4 bits")

        def round_trip(x):
            zero = -q.real(np.zeros(shape))
            step = q.real(np.ones(shape)) + zero
            nearest = np.trunc(x / step + np.copysign(0.5, x))
            return q.real(np.clip(nearest + zero / step, *limits(scheme)))

        b.expect(round_trip)
    ties = rng.integers(-32, 32, shape) / 8
    x = b.input(shape, "float32", values=ties if rng.chance() else None)
    codes = b.op("QUANTIZE", [x], b.tensor(scheme, q, shape))
    return b.op("DEQUANTIZE", [codes], b.like(x, shape))


@generator("int4", "int8")
def dequantize_blocks(b, rng, scheme):
    rows, blocks, size = rng.between(1, 9), rng.between(1, 4), rng.pick(3, 16, 32)
    shape = [rows, blocks * size]
    w = b.random_constant(shape, scheme, Blockwise(rng.uniform(0.01, 0.1, [rows, blocks]), size))
    real = b.op("DEQUANTIZE", [w], b.tensor("float32", None, shape))
    y = b.op("ADD", [b.input(shape, "float32"), real], b.tensor("float32", None, shape))
    expect_real(b, y, lambda x: x + w.real(), tflm="it has no blocks", litert="it has no blocks")
    return y


INTEGERS = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64")
PLAIN = ("bool", "float16", "float32", "float64", *INTEGERS)


@generator(*PLAIN, "complex64", "int4")
def cast(b, rng, scheme):
    shape = any_shape(rng)
    if scheme == "int4":
        real = b.op("CAST", [b.random_constant(rng.shape(), "int4")], b.tensor("float32"))
        return b.op("ADD", [real, b.input([], "float32")])
    target = "float32" if scheme == "complex64" else rng.pick(*PLAIN)
    if scheme == "float32" and rng.chance(0.15):
        target = "complex64"
    low = high = None
    if scheme in INTEGERS and rng.chance():
        low, high = limits(scheme)
    elif scheme.startswith("float"):
        low, high = rng.pick((0, 100), (-100, 100), (-6e4, 6e4))
        if target in INTEGERS and (low < limits(target)[0] or high > limits(target)[1]):
            b.distrust("tflm", "its cast of a float beyond the type is undefined")
    return b.op("CAST", [b.input(shape, scheme, None, low=low, high=high)], b.tensor(target))
