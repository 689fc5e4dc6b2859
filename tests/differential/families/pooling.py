"""Pooling over windows."""

import struct

import numpy as np

from tests.differential import generator


def pool(b, rng, scheme, name):
    padding = rng.pick("SAME", "VALID")
    kernel = rng.pick([2, 2], [3, 3], [rng.between(1, 7), rng.between(1, 7)])
    stride = rng.pick([1, 1], kernel, [rng.between(1, 4), rng.between(1, 4)])
    size = [rng.between(k if padding == "VALID" else 1, k + 8) for k in kernel]
    if rng.chance(0.15):
        size = kernel
    x = b.input([rng.pick(1, 1, 2, 3), *size, rng.channels()], scheme.dtype)
    options = {"filter_height": kernel[0], "filter_width": kernel[1], "padding": padding}
    options |= {"stride_h": stride[0], "stride_w": stride[1]}
    return b.op(name, [x], activation=rng.activation(), **options)


generator("float32", "int8", "uint8", "int16", each=["AVERAGE_POOL_2D", "MAX_POOL_2D"])(pool)
generator("float32", each=["L2_POOL_2D"])(pool)


def mediapipe_options(same, stride, kernel, relu=False):
    return struct.pack("<10i", 1 if same else 2, *stride[::-1], *kernel[::-1], relu, 0, 0, 0, 0)


@generator("float32")
def max_pooling_with_argmax_2d(b, rng, scheme):
    same, relu = rng.chance(), rng.chance(0.3)
    kernel, stride = ([rng.between(1, 3) for _ in range(2)] for _ in range(2))
    size = [rng.between(k, k + 6) for k in kernel]
    x = b.input([rng.pick(1, 2), *size, rng.channels(8)], scheme.dtype)

    def expected(values):
        axes = zip(size, kernel, stride, strict=True)
        pads = [max(0, (n - 1) // s * s + k - n) * same for n, k, s in axes]
        pads = [(0, 0), *((pad // 2, pad - pad // 2) for pad in pads), (0, 0)]
        padded = np.pad(values, pads, constant_values=-np.inf)
        windows = np.lib.stride_tricks.sliding_window_view(padded, kernel, (1, 2))
        windows = windows[:, :: stride[0], :: stride[1]]
        windows = windows.reshape(*windows.shape[:4], -1)
        return [windows.max(-1).clip(0 if relu else -np.inf), windows.argmax(-1) + 0.1]

    b.expect(expected)
    options = mediapipe_options(same, stride, kernel, relu)
    return b.custom("MaxPoolingWithArgmax2D", [x], [b.like(x), b.like(x)], options)


@generator("float32")
def max_unpooling_2d(b, rng, scheme):
    kernel = [rng.between(1, 3) for _ in range(2)]
    stride = rng.pick(kernel, kernel, [rng.between(1, 4) for _ in range(2)])
    shape = [rng.pick(1, 2), rng.between(1, 5), rng.between(1, 5), rng.channels(8)]
    x = b.input(shape, scheme.dtype)
    places = b.input(shape, "float32", values=lambda: rng.integers(0, np.prod(kernel), shape) + 0.1)

    def expected(values, where):
        size = np.multiply(shape[1:3], kernel)
        pads = np.maximum(np.subtract(shape[1:3], 1) * stride + kernel - size, 0) // 2
        result = np.zeros([shape[0], *size, shape[3]])
        for (batch, *pixel, channel), value in np.ndenumerate(values):
            place = int(where[batch, *pixel, channel])
            at = np.multiply(pixel, stride) - pads + divmod(place, kernel[1])
            if (at >= 0).all() and (at < size).all():
                result[batch, *at, channel] = value
        return result

    b.expect(expected)
    options = mediapipe_options(rng.chance(), stride, kernel)
    return b.custom("MaxUnpooling2D", [x, places], b.like(x), options)
