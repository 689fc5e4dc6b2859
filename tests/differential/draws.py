"""Random sizes, quantisation and data: mostly plausible, and extreme often enough to matter."""

import math

import numpy as np

from tests.differential.builder import NARROW_BITS, Quantization, storage

QUANTIZED_TYPES = ("int8", "uint8", "int16")


def limits(dtype):
    if bits := NARROW_BITS.get(dtype):
        least = 0 if dtype == "uint4" else -(1 << bits - 1)
        return least, least + (1 << bits) - 1
    return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)


class Random(np.random.Generator):
    """NumPy's generator, with draws that return plain Python values. Ranges include both ends."""

    decimal_scales = False  # See scale().

    def between(self, low, high):
        return int(self.integers(low, high, endpoint=True))

    def pick(self, *choices):
        return choices[self.integers(len(choices))]

    def chance(self, probability=0.5):
        return bool(self.random() < probability)

    def log_uniform(self, low, high):
        return float(np.float32(math.exp(self.uniform(math.log(low), math.log(high)))))

    def scale(self, about):
        """A scale near `about`, as a float32.

        With `decimal_scales` it has one decimal digit. A factor made of such scales is within a
        float's last bit of a simple fraction, so that many results are all but ties, and they show
        whether the factor was worked out in float or in double.
        """
        return float(np.float32(f"{about:.0e}" if self.decimal_scales else about))

    def channels(self, most=40):
        """A size for an innermost axis: tiny, a whole number of vectors, or with any tail."""
        return min(
            most, self.pick(self.between(1, 4), 4 * self.between(1, 8), self.between(1, most))
        )

    def shape(self, rank=None, most=600):
        """A shape of at most `most` elements. `rank` is a number or a range, by default (1, 4)."""
        rank = rank if isinstance(rank, int) else self.between(*(rank or (1, 4)))
        shape = [
            self.channels() if axis == rank - 1 else self.between(1, 6) for axis in range(rank)
        ]
        while math.prod(shape) > most:
            axis = self.integers(rank)
            shape[axis] = (shape[axis] + 1) // 2
        return shape

    def broadcastable(self, shape):
        """`shape` with some sizes set to 1 and some leading axes dropped."""
        kept = shape[self.pick(0, self.between(0, len(shape))) :]
        return [1 if self.chance(0.3) else size for size in kept]

    def activation(self):
        return self.pick("NONE", "NONE", "RELU", "RELU", "RELU6", "RELU_N1_TO_1")

    def quantization(self, dtype):
        """Any scale and zero point for an activation, or None if the type takes none."""
        if dtype not in QUANTIZED_TYPES:
            return None
        low, high = limits(dtype)
        span = self.log_uniform(0.03, 2000) if self.chance(0.15) else self.log_uniform(1, 16)
        scale = self.scale(span / (high - low))
        if self.chance(0.15):  # Powers of two make the rounding ties.
            scale = 2.0 ** round(math.log2(scale))
        zero_point = self.pick(low, high, (low + high + 1) // 2, *self.integers(low, high, 3))
        return Quantization(scale, 0 if dtype == "int16" else int(zero_point))

    def fit(self, dtype, magnitude):
        """Quantisation under which results of about ±`magnitude` are seldom clamped."""
        if dtype not in QUANTIZED_TYPES:
            return None
        low, high = limits(dtype)
        scale = self.scale((magnitude or 1) * self.log_uniform(3, 12) / (high - low))
        if self.chance(0.15):
            scale = 2.0 ** round(math.log2(scale))
        zero_point = self.pick(low, high) if self.chance(0.1) else self.between(low + 64, high - 64)
        return Quantization(scale, 0 if dtype == "int16" else zero_point)

    def values(self, shape, dtype, low=None, high=None):
        """Data with the ends of its range mixed in.

        The default range is all of a narrow integer type, ±1000 for a wide one and ±4 for floats.
        """
        kind = storage(dtype).kind
        if kind == "b":
            return np.asarray(self.random(shape) < 0.5)
        if kind == "c":
            real, imaginary = (self.values(shape, "float64", low, high) for _ in range(2))
            return np.asarray(real + 1j * imaginary, dtype)
        if kind == "f":
            least, most = -4, 4
        elif storage(dtype).itemsize > 2:
            least, most = -1000 * (kind == "i"), 1000
        else:
            least, most = limits(dtype)
        low, high = least if low is None else low, most if high is None else high
        if kind == "f":
            values = self.uniform(low, high, shape)
        else:
            values = self.integers(low, high, shape, storage(dtype), endpoint=True)
        edges = np.array([low, high, min(max(0, low), high)], storage(dtype))
        at_edge = self.random(shape) < self.pick(0, 0.05, 0.05, 0.2, 0.2, 1)
        return np.asarray(np.where(at_edge, self.choice(edges, shape), values), storage(dtype))
