"""Fourier transforms, and the parts of complex numbers."""

import numpy as np

from tests.differential import generator
from tests.differential.draws import limits
from tests.differential.flex import flex

TYPE_CODES = {"float32": 0, "int32": 2, "int16": 7}  # TFLM reads the type from the option T.
SMOOTH = [n for n in range(2, 513) if 30**9 % n == 0]  # No prime factor above 5.


def real_length(rng):
    return 2 * rng.pick(2 ** rng.between(1, 9), rng.pick(*SMOOTH))


def signal(b, rng, length, dtype):
    """Rows at any level up to full scale, where fixed-point sums wrap."""
    shape = [*rng.pick([], [], [3], [2, 2]), length]
    if dtype == "float32":
        return b.input(shape, dtype)
    low, high = (end >> rng.pick(0, 0, 1, 5) for end in limits(dtype))
    return b.input(shape, dtype, None, low=low, high=high)


@generator(*TYPE_CODES)
def signal_rfft(b, rng, scheme):
    length = real_length(rng)
    x = signal(b, rng, rng.pick(length, rng.between(1, length)), scheme.dtype)
    y = b.like(x, [*x.shape[:-1], length + 2])
    return b.custom("SignalRfft", [x], y, T=TYPE_CODES[scheme], fft_length=length)


@generator(*TYPE_CODES)
def signal_irfft(b, rng, scheme):
    length = real_length(rng)
    x = signal(b, rng, length + 2, scheme.dtype)
    y = b.like(x, [*x.shape[:-1], length])
    return b.custom("SignalIrfft", [x], y, T=TYPE_CODES[scheme], fft_length=length)


def transform_planes(b, rng, lengths):
    sizes = [rng.pick(n, n, rng.between(1, 2 * n)) for n in lengths]
    x = b.input([*rng.pick([], [3], [2, 2]), *sizes], "float32")
    y = b.tensor("complex64", None, [*x.shape[:-2], lengths[0], lengths[1] // 2 + 1])
    b.expect(lambda x: np.fft.rfft2(x.astype(np.float64), lengths))
    return b.op("RFFT2D", [x, lengths], y)


@generator("float32")
def rfft2d(b, rng, scheme):
    return transform_planes(b, rng, [rng.pick(1, 2 ** rng.between(0, 5)), 2 ** rng.between(1, 9)])


@generator("float32")
def rfft2d_other_lengths(b, rng, scheme):
    b.distrust("litert", "it takes only powers of two, and its rows have at least two values")
    width = rng.pick(1, real_length(rng), real_length(rng))
    return transform_planes(b, rng, [rng.pick(1, *SMOOTH[:12]), width])


@generator("complex64", each=["IRFFT", "IRFFT2D"])
def flex_inverse(b, rng, scheme, name):
    lengths = [rng.pick(1, *SMOOTH[:8])] if name == "IRFFT2D" else []
    lengths.append(1 if rng.chance(0.1) else 2 * rng.pick(1, *SMOOTH[:30]))
    batch = rng.pick([], [3], [2, 2])
    bins = [n + rng.pick(0, 0, 0, 3) for n in [*lengths[:-1], lengths[-1] // 2 + 1]]
    x = b.input([*batch, *bins], scheme.dtype)
    b.expect(lambda x: np.fft.irfftn(x.astype("c16"), lengths, range(-len(lengths), 0)))
    y = b.tensor("float32", None, [*batch, *lengths])
    return flex(b, name, [x, lengths], y, Tcomplex=scheme.dtype, Treal="float32")


@generator("complex64")
def complex_mul(b, rng, scheme):
    shape = rng.shape()
    x, y = (b.input(rng.pick(shape, rng.broadcastable(shape)), scheme.dtype) for _ in range(2))
    b.distrust("tflm", "it has no complex numbers")
    return b.op("MUL", [x, y])


@generator("complex64", "complex128", each=["REAL", "IMAG", "COMPLEX_ABS"])
def part(b, rng, scheme, name):
    most = rng.pick(4, 4, 1e30)  # The square of the last is beyond a float32.
    x = b.input(rng.shape((0, 5)), scheme.dtype, low=-most, high=most)
    return b.op(name, [x], b.tensor("float32" if scheme == "complex64" else "float64"))
