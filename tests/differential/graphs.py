"""Grows random graphs of images, to try the planner: views, placements, overlaps and lifetimes."""

import math

import numpy as np

from tests.differential.builder import Quantization

MOST_ELEMENTS = 3000


def shared_quantization(rng, dtype):
    """One scale for every tensor of a graph lets any two of them be joined."""
    return Quantization(1 / 32, rng.between(-30, 30)) if dtype == "int8" else None


class Grower:
    """Adds layers to the current subgraph. Each reads some of `tensors` and joins them."""

    def __init__(self, b, tensors, depth=0):
        """`depth` is how many callers the subgraph has."""
        self.b, self.rng, self.tensors, self.depth = b, b.rng, list(tensors), depth
        self.unread = []

    def grow(self, count, layers=None):
        for _ in range(count):
            x = self.tensors[-1] if self.rng.chance(0.7) else self.rng.pick(*self.tensors)
            layer = self.rng.pick(*(layers or LAYERS))
            if math.prod(x.shape) > MOST_ELEMENTS:
                layer = Grower.pool
            results = layer(self, self.read(x))
            results = results if isinstance(results, list) else [results]
            self.tensors += results
            self.unread += results

    def outputs(self):
        """Every result that nothing reads, and sometimes one that something does."""
        extra = [self.rng.pick(*self.tensors)] if self.rng.chance(0.3) else []
        return list(dict.fromkeys(self.unread + extra))

    def can_do_without(self, peer, reason):
        """Distrusts one peer, unless the other already is."""
        if set(self.b.distrusted) - {peer}:
            return False
        self.b.distrust(peer, reason)
        return True

    def read(self, x):
        self.unread = [tensor for tensor in self.unread if tensor is not x]
        return x

    def partner(self, x, free_axis=None):
        """A tensor of the shape of `x` but for one axis. It may be `x`."""
        fixed = [axis for axis in range(4) if axis != free_axis]
        fitting = [y for y in self.tensors if all(y.shape[i] == x.shape[i] for i in fixed)]
        return self.read(self.rng.pick(fitting[-1], self.rng.pick(*fitting)))

    def op(self, name, inputs, shape, **options):
        return self.b.op(name, inputs, self.b.like(self.tensors[0], shape), **options)

    def constant(self, x, shape):
        low, high = (x.q.zero_point - 32, x.q.zero_point + 32) if x.q else (-1, 1)
        return self.b.random_constant(shape, x.dtype, x.q, low=low, high=high)

    def parameters(self, x, shape, axis, terms):
        """Weights that keep values about as large as they were, and a bias."""
        most = 1.5 / math.sqrt(terms)
        if x.q:
            scales = np.full(shape[axis] if len(shape) == 4 else 1, most / 127, np.float32)
            w = self.b.random_constant(shape, "int8", Quantization(scales, 0, axis), low=-127)
        else:
            w = self.b.random_constant(shape, "float32", low=-most, high=most)
        return [w, self.b.bias(shape[axis], "int32" if x.q else "float32", x, w)]

    def window(self, x, stride):
        """A kernel, the batch, height and width that it gives, and the options."""
        kernel = [self.rng.pick(1, 2, 3, 3) for _ in range(2)]
        kernel = self.rng.pick(kernel, [1, 1], [3, 3])
        valid = self.rng.chance(0.25) and all(np.less_equal(kernel, x.shape[1:3]))
        size = [
            -(-(n - (k - 1) * valid) // stride) for n, k in zip(x.shape[1:3], kernel, strict=True)
        ]
        options = {"padding": "VALID" if valid else "SAME", "stride_h": stride, "stride_w": stride}
        return kernel, [x.shape[0], *size], options

    def convolve(self, x):
        kernel, size, options = self.window(x, self.rng.pick(1, 1, 1, 2))
        depth = self.rng.pick(x.shape[3], self.rng.channels(24))
        terms = math.prod(kernel) * x.shape[3]
        inputs = [x, *self.parameters(x, [depth, *kernel, x.shape[3]], 0, terms)]
        return self.op("CONV_2D", inputs, [*size, depth], activation=self.activation(), **options)

    def depthwise(self, x):
        kernel, size, options = self.window(x, self.rng.pick(1, 1, 1, 2))
        options["depth_multiplier"] = multiplier = self.rng.pick(1, 1, 1, 2)
        depth = multiplier * x.shape[3]
        inputs = [x, *self.parameters(x, [1, *kernel, depth], 3, math.prod(kernel))]
        return self.op("DEPTHWISE_CONV_2D", inputs, [*size, depth], **options)

    def dense(self, x):
        if x.q and not self.can_do_without("litert", "its FULLY_CONNECTED rounds once"):
            return self.convolve(x)
        depth = self.rng.pick(x.shape[3], self.rng.channels(24))
        inputs = [x, *self.parameters(x, [depth, x.shape[3]], 0, x.shape[3])]
        return self.op("FULLY_CONNECTED", inputs, [*x.shape[:3], depth], keep_num_dims=True)

    def dilated(self, x):
        """A dilated convolution as old converters wrote it."""
        n, *size, depth = x.shape
        margins = [[2, 2 + side % 2] for side in size]
        blocks = [(side + sum(pair)) // 2 for side, pair in zip(size, margins, strict=True)]
        if not self.can_do_without("tflm", "it pads with a value that it never sets"):
            return self.convolve(x)
        y = self.op("SPACE_TO_BATCH_ND", [x, [2, 2], margins], [4 * n, *blocks, depth])
        inputs = [y, *self.parameters(x, [depth, 3, 3, depth], 0, 9 * depth)]
        shape = [4 * n, blocks[0] - 2, blocks[1] - 2, depth]
        y = self.op("CONV_2D", inputs, shape, padding="VALID", stride_h=1, stride_w=1)
        return self.op("BATCH_TO_SPACE_ND", [y, [2, 2], [[0, side % 2] for side in size]], x.shape)

    def pool(self, x):
        stride = 2 if math.prod(x.shape) > MOST_ELEMENTS else self.rng.pick(1, 2)
        (height, width), size, options = self.window(x, stride)
        name = self.rng.pick("MAX_POOL_2D", "AVERAGE_POOL_2D")
        return self.op(
            name, [x], [*size, x.shape[3]], filter_height=height, filter_width=width, **options
        )

    def activation(self):
        return self.rng.pick("NONE", "NONE", "RELU", "RELU6")

    def residual(self, x):
        inputs = self.rng.permutation([x, self.partner(x)]).tolist()
        return self.op(self.rng.pick("ADD", "ADD", "SUB"), inputs, x.shape)

    def in_place(self, x):
        other = self.constant(x, self.rng.broadcastable(list(x.shape)))
        return self.op(self.rng.pick("ADD", "MUL"), [x, other], x.shape)

    def reshape(self, x):
        n, *rest = x.shape
        shape = [n, *self.rng.pick(rest, self.rng.permutation(rest).tolist())]
        return self.op("RESHAPE", [x, shape], shape)

    def transpose(self, x):
        order = [0, *(1 + self.rng.permutation(3)).tolist()]
        return self.op("TRANSPOSE", [x, order], np.take(x.shape, order))

    def any_axis(self):
        return self.rng.pick(1, 1, 2, 3, 3)

    def resized(self, x, axis, size):
        return [*x.shape[:axis], size, *x.shape[axis + 1 :]]

    def concatenate(self, x):
        axis = self.any_axis()
        parts = [x, *(self.partner(x, axis) for _ in range(self.rng.pick(1, 1, 2)))]
        shape = self.resized(x, axis, sum(part.shape[axis] for part in parts))
        return self.op("CONCATENATION", self.rng.permutation(parts).tolist(), shape, axis=axis)

    def split(self, x):
        axis = self.any_axis()
        if x.shape[axis] == 1:
            return self.reshape(x)
        cut = self.rng.between(1, x.shape[axis] - 1)
        sizes = [cut, x.shape[axis] - cut]
        parts = [self.b.like(x, self.resized(x, axis, size)) for size in sizes]
        return self.b.op("SPLIT_V", [x, sizes, axis], parts, num_splits=2)

    def crop(self, x):
        axis, begin = self.any_axis(), [0] * 4
        shape = self.resized(x, axis, self.rng.between(1, x.shape[axis]))
        begin[axis] = self.rng.between(0, x.shape[axis] - shape[axis])
        return self.op("SLICE", [x, begin, shape], shape)

    def pad(self, x):
        sizes = [[0, 0], *self.rng.integers(0, 3, [2, 2]).tolist(), [0, self.rng.pick(0, 0, 0, 3)]]
        return self.op("PAD", [x, sizes], np.sum(sizes, 1) + x.shape)

    def roll(self, x):
        """Drops the first rows and appends as many, as a streaming model does with its state."""
        n, height, *rest = x.shape
        other = self.partner(x, 1)
        joined = self.op("CONCATENATION", [x, other], [n, height + other.shape[1], *rest], axis=1)
        return self.op("SLICE", [joined, [0, other.shape[1], 0, 0], x.shape], x.shape)

    def update(self, x):
        part = self.constant(x, [self.rng.between(1, size) for size in x.shape])
        return self.op(
            "DYNAMIC_UPDATE_SLICE", [x, part, self.rng.integers(0, 3, 4).tolist()], x.shape
        )

    def upsample(self, x):
        size = [2 * x.shape[1], 2 * x.shape[2]]
        return self.op("RESIZE_NEAREST_NEIGHBOR", [x, size], [x.shape[0], *size, x.shape[3]])


LAYERS = [
    *[Grower.convolve, Grower.depthwise, Grower.residual, Grower.concatenate] * 3,
    *[Grower.in_place, Grower.pool, Grower.reshape, Grower.split, Grower.pad] * 2,
    *[Grower.dense, Grower.transpose, Grower.crop, Grower.roll, Grower.update, Grower.upsample],
    Grower.dilated,
]


def image_inputs(b, rng, dtype, count):
    shape = [rng.pick(1, 1, 1, 2), rng.between(1, 10), rng.between(1, 10), rng.channels(12)]
    q = shared_quantization(rng, dtype)
    return [b.input(shape, dtype, q) for _ in range(count)]
