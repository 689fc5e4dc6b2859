"""Small quantised networks with seeded weights."""

import math

import numpy as np

from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize


class Net(Builder):
    """Real values stay within a few units, so that no layer saturates or goes dead."""

    def __init__(self, dtype="int8", seed=0):
        super().__init__()
        self.dtype = dtype
        self.wide = dtype == "int16"
        self.random = np.random.default_rng(seed)

    def values(self, shape):
        step = self.random.uniform(0.06, 0.09)
        zero = int(self.random.integers(-20, 20))
        q = Quantization(step / 256) if self.wide else Quantization(step, zero)
        return self.tensor(self.dtype, q, shape)

    def input(self, *shape):
        self.main.inputs.append(self.values(shape))
        return self.main.inputs[-1]

    def file(self, *outputs):
        self.main.outputs = list(outputs)
        return serialize(self)

    def filters(self, x, shape, axis=0, per_channel=True, bias=True):
        """The weights and the bias. `bias` may be its type."""
        channels = shape[axis]
        scales = self.random.uniform(0.5, 1, channels if per_channel else 1)
        scales /= 80 * math.sqrt(math.prod(shape) / channels)
        zeros = np.zeros(len(scales), int)
        codes = self.random.integers(-127, 128, shape)
        weights = self.constant(codes, "int8", Quantization(scales, zeros, axis))
        if not bias:
            return weights, None
        dtype = bias if isinstance(bias, str) else "int64" if self.wide else "int32"
        codes = self.random.uniform(-1, 1, channels) / (scales * x.q.scale)
        return weights, self.constant(codes, dtype, Quantization(scales * x.q.scale, zeros))

    def slide(self, name, inputs, channels, extent, stride, padding, **options):
        n, *sizes, _ = inputs[0].shape
        sizes = [
            math.ceil((size if padding == "SAME" else size - reach + 1) / step)
            for size, reach, step in zip(sizes, extent, stride, strict=True)
        ]
        shape = (n, *sizes, channels)
        y = self.like(inputs[0], shape) if "POOL" in name else self.values(shape)
        return self.op(
            name, inputs, y, padding=padding, stride_h=stride[0], stride_w=stride[1], **options
        )

    def conv(
        self,
        x,
        channels,
        kernel,
        stride=(1, 1),
        dilation=(1, 1),
        padding="SAME",
        activation="NONE",
        groups=1,
        depthwise=False,
        **filters,
    ):
        options = {"dilation_h_factor": dilation[0], "dilation_w_factor": dilation[1]}
        if depthwise:
            options["depth_multiplier"] = channels // x.shape[3]
        shape = (1, *kernel, channels) if depthwise else (channels, *kernel, x.shape[3] // groups)
        inputs = [x, *self.filters(x, shape, 3 if depthwise else 0, **filters)]
        extent = [(size - 1) * step + 1 for size, step in zip(kernel, dilation, strict=True)]
        name = "DEPTHWISE_CONV_2D" if depthwise else "CONV_2D"
        return self.slide(
            name, inputs, channels, extent, stride, padding, activation=activation, **options
        )

    def transpose_conv(self, x, channels, kernel, stride, padding="SAME"):
        sizes = [
            size * step + (0 if padding == "SAME" else max(reach - step, 0))
            for size, reach, step in zip(x.shape[1:3], kernel, stride, strict=True)
        ]
        shape = [x.shape[0], *sizes, channels]
        weights, bias = self.filters(x, (channels, *kernel, x.shape[3]))
        options = {"padding": padding, "stride_h": stride[0], "stride_w": stride[1]}
        return self.op("TRANSPOSE_CONV", [shape, weights, x, bias], self.values(shape), **options)

    def pool(self, kind, x, kernel, stride, padding="SAME"):
        options = {"filter_height": kernel[0], "filter_width": kernel[1]}
        return self.slide(f"{kind}_POOL_2D", [x], x.shape[3], kernel, stride, padding, **options)

    def flatten(self, x):
        shape = [x.shape[0], math.prod(x.shape[1:])]
        return self.op("RESHAPE", [x, shape], self.like(x, shape))

    def dense(self, x, units, **filters):
        inputs = [x, *self.filters(x, (units, x.shape[1]), **filters)]
        return self.op("FULLY_CONNECTED", inputs, self.values((x.shape[0], units)))

    def binary(self, name, a, b, **options):
        return self.op(name, [a, b], self.values(a.shape), **options)

    def pad(self, x, margins):
        shape = np.add(x.shape, np.sum(margins, axis=1))
        return self.op("PAD", [x, margins], self.like(x, shape))

    def transpose(self, x, order):
        return self.op("TRANSPOSE", [x, order], self.like(x, [x.shape[axis] for axis in order]))

    def softmax(self, x, beta=1.0):
        q = Quantization(2**-15) if self.wide else Quantization(2**-8, -128)
        return self.op("SOFTMAX", [x], self.tensor(self.dtype, q, x.shape), beta=beta)

    def svdf(self, x, units, rank, memory, state_type):
        most = np.iinfo(state_type).max
        features, _ = self.filters(x, (units * rank, x.shape[1]), per_channel=False)
        codes = self.random.integers(-most, most, (units * rank, memory))
        times = self.constant(codes, state_type, Quantization(1.5 / most))
        state = self.variable(
            (x.shape[0], units * rank * memory), state_type, Quantization(8 / most)
        )
        codes = self.random.integers(-most * most // 9, most * most // 9, units)
        bias = self.constant(codes, "int32", Quantization(times.q.scale * state.q.scale))
        y = self.values((x.shape[0], units))
        return self.op("SVDF", [x, features, times, bias, state], y, rank=rank, activation="RELU")


def chain():
    """The layers of chain_test.c. The first has opcode 0, and the fourth is a reshape."""
    net = Net()
    x = net.conv(net.input(1, 9, 8, 3), 4, (3, 2), dilation=(2, 3), activation="RELU6")
    x = net.conv(x, 8, (2, 3), stride=(2, 1), depthwise=True, bias=False)
    x = net.pool("AVERAGE", x, (3, 2), (2, 3))
    return net.file(net.dense(net.flatten(x), 10))


def branches(dtype):
    """Two batches, two inputs and three outputs, with tensors that must outlive other layers."""
    net = Net(dtype)
    first, second = net.input(2, 6, 7, 4), net.input(2, 6, 7, 4)
    early = net.conv(first, 4, (3, 3), per_channel=False)
    x = net.conv(net.pad(early, [[0, 0], [2, 0], [0, 1], [1, 2]]), 4, (3, 2), padding="VALID")
    x = net.binary("ADD", net.conv(x, 4, (3, 3), depthwise=True), first, activation="RELU")
    factors = net.constant(net.random.integers(-99, 99, x.shape), dtype, Quantization(0.01))
    x = net.binary("ADD", net.binary("MUL", x, factors), second)
    x = net.flatten(net.pool("AVERAGE", net.pool("MAX", x, (2, 3), (2, 1)), (2, 2), (1, 2)))
    return net.file(net.dense(x, 5), early, net.dense(x, 6, per_channel=False))


def narrow_biases():
    net = Net("int16")
    x = net.conv(net.input(1, 5, 5, 3), 4, (3, 3), bias="int32")
    return net.file(net.dense(net.flatten(x), 30, per_channel=False, bias="int32"))


def decoder():
    net = Net()
    x = net.transpose_conv(net.input(1, 3, 4, 5), 6, (5, 3), (2, 3))
    x = net.transpose(net.conv(x, 4, (2, 2), groups=2), [0, 2, -1, 1])
    x = net.transpose(net.transpose(net.flatten(x), [0, 1]), [1, 0])
    return net.file(x)


def streaming():
    net = Net()
    return net.file(net.svdf(net.svdf(net.input(2, 9), 7, 2, 3, "int8"), 5, 1, 4, "int16"))
