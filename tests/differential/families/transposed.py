"""Transposed and three-dimensional convolutions."""

import itertools
import struct

import numpy as np

from tests.differential import generator
from tests.differential.families.convolution import activations, weights


def pooled(size, reach, stride, padding):
    """The size that a direct convolution makes of `size`."""
    return -((reach - 1 - size if padding == "VALID" else -size) // stride)


def transposed_layer(b, rng, scheme, bias_type, **options):
    padding = rng.pick("SAME", "VALID")
    kernel = rng.pick([2, 2], [3, 3], [4, 4], [rng.between(1, 7), rng.between(1, 7)])
    stride = rng.pick([2, 2], [rng.between(1, 4), rng.between(1, 4)])
    size = [rng.between(k if padding == "VALID" else 1, k + 9) for k in kernel]
    small = [pooled(*axis, padding) for axis in zip(size, kernel, stride, strict=True)]
    batches, depth, channels = rng.pick(1, 1, 2, 3), rng.channels(), rng.channels()
    x = activations(b, [batches, *small, depth], scheme)
    w = weights(b, scheme, [channels, *kernel, depth], 0, 1 if scheme == "hybrid" else 0.7)
    if bias_type == "int16":
        bias = b.random_constant([channels], bias_type)
    else:
        bias = b.bias(channels, bias_type, x, w)
    if rng.chance(0.2) and bias_type == scheme.bias:
        b.absent(bias)
    shape = [batches, *size, channels]
    y = b.sums(scheme.dtype, x, w, depth * np.prod(kernel) / np.prod(stride), shape)
    options |= {"padding": padding, "stride_h": stride[0], "stride_w": stride[1]}
    return b.op("TRANSPOSE_CONV", [shape, w, x, bias], y, activation=rng.activation(), **options)


@generator("float32", "int8", "uint8", "int16", "hybrid")
def transpose_conv(b, rng, scheme):
    return transposed_layer(b, rng, scheme, scheme.bias)


@generator("int16")
def transpose_conv_narrow_bias(b, rng, scheme):
    if rng.chance():
        b.distrust("tflm", "it reads a 32-bit bias as a 64-bit one")
        return transposed_layer(b, rng, scheme, "int32", quantized_bias_type="INT32")
    return transposed_layer(b, rng, scheme, "int16")


@generator("float32", each=["CONV_3D", "CONV_3D_TRANSPOSE"])
def volume(b, rng, scheme, name):
    options = {"padding": rng.pick("SAME", "VALID"), "activation": rng.activation()}
    kernel, large, small = [], [], []
    for axis in "dhw":
        taps, stride, dilation = rng.between(1, 3), rng.between(1, 3), rng.pick(1, 1, 2, 3)
        reach = (taps - 1) * dilation + 1
        kernel.append(taps)
        large.append(rng.between(reach if options["padding"] == "VALID" else 1, reach + 4))
        small.append(pooled(large[-1], reach, stride, options["padding"]))
        options |= {f"stride_{axis}": stride, f"dilation_{axis}_factor": dilation}
    batches, depth, channels = rng.pick(1, 1, 2), rng.channels(6), rng.channels(6)
    direct = name == "CONV_3D"
    x = b.input([batches, *(large if direct else small), depth], scheme.dtype)
    w = b.weights([*kernel, *((depth, channels) if direct else (channels, depth))], scheme.weights)
    inputs = [x, w] if direct else [[batches, *large, channels], w, x]
    bias = rng.pick(None, b.bias(channels, scheme.bias, x, w))
    return b.op(name, [*inputs, bias], b.like(x), **options)


@generator("float32")
def convolution_2d_transpose_bias(b, rng, scheme):
    same = rng.chance()
    kernel, stride, size = ([rng.between(1, most) for _ in range(2)] for most in (5, 3, 7))
    x = b.input([rng.pick(1, 2), *size, rng.channels()], scheme.dtype)
    w = b.weights([rng.channels(), *kernel, x.shape[3]], scheme.weights)
    bias = b.bias(w.shape[0], scheme.bias, x, w)

    def expected(values):
        whole = [(n - 1) * s + k for n, s, k in zip(size, stride, kernel, strict=True)]
        sums = np.zeros([len(values), *whole, w.shape[0]])
        for row, column in itertools.product(*map(range, kernel)):
            spread = sums[:, row :: stride[0], column :: stride[1]][:, : size[0], : size[1]]
            spread += values @ w.values[:, row, column].T
        for axis, (n, s, k) in enumerate(zip(size, stride, kernel, strict=True)):
            cut = max(0, k - (n - 1) % s - 1) if same else 0
            sums = sums.take(np.arange(whole[axis] - cut) + cut // 2, axis + 1)
        return sums + bias.values

    b.expect(expected)
    options = struct.pack("<3i", 1 if same else 2, stride[1], stride[0])
    return b.custom("Convolution2DTransposeBias", [x, w, bias], b.like(x), options)
