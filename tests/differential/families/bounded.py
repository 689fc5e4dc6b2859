"""Operators on tensors whose number of rows depends on the data."""

import numpy as np

from tests.differential import generator
from tests.differential.builder import Quantization


def open_like(b, like, dtype=None):
    """A result of which the file says nothing, not even its rank."""
    return b.tensor(dtype, shape=[]) if dtype else b.like(like, [])


def op(b, name, inputs, dtype=None, **options):
    return b.op(name, inputs, open_like(b, inputs[0], dtype), **options)


class Masked:
    """Takes rows by one mask, as tf.boolean_mask() does, and perhaps puts a batch axis before them.

    LiteRT fails on many operators if there are too few rows, so `least` of them are always taken.
    """

    def __init__(self, b, rng, least=0, batched=None):
        b.distrust("tflm", "it believes the shapes in the file")
        b.steps = 4
        self.b, self.rng = b, rng
        self.room = rng.between(max(least, 1), 12)
        self.axis = int(rng.chance(0.3) if batched is None else batched)
        self.lead = [1] * self.axis

        def draw():
            count = rng.pick(least, self.room, *[rng.between(least, self.room)] * 2)
            return rng.permutation(self.room) < count

        found = op(b, "WHERE", [b.input([self.room], "bool", values=draw)], "int64")
        self.indices = op(b, "RESHAPE", [found, [-1]])

    def take(self, row_shape, dtype, **fields):
        x = self.b.input([self.room, *row_shape], dtype, **fields)
        rows = op(self.b, "GATHER", [x, self.indices])
        return op(self.b, "EXPAND_DIMS", [rows, 0]) if self.axis else rows

    def count(self, x):
        """The number of rows, as an int32 scalar."""
        shape = op(self.b, "SHAPE", [x], "int32", out_type="int32")
        ends = [[self.axis], [self.axis + 1], [1]]
        return op(self.b, "STRIDED_SLICE", [shape, *ends], shrink_axis_mask=1)

    def pack(self, *sizes):
        parts = [self.b.constant(n) if isinstance(n, int) else n for n in sizes]
        return op(self.b, "PACK", parts, values_count=len(parts))


@generator("float32", "int8", "int32")
def bounded_elementwise(b, rng, scheme):
    rows, width, dtype = Masked(b, rng), rng.between(1, 5), scheme.dtype
    limits = {"low": -99, "high": 99} if dtype == "int32" else {}
    x = rows.take([width], dtype, **limits)
    if rng.chance(0.6):
        y = rows.take([rng.pick(1, width)], dtype, q=x.q, **limits)
    else:
        y = b.input(rng.pick([], [width], [1, width]), dtype, q=x.q, **limits)
    z = op(b, rng.pick("ADD", "SUB", "MUL", "MAXIMUM"), [x, y] if rng.chance() else [y, x])
    less = op(b, "LESS", [z, x], "bool")
    # If each input has one element, LiteRT gives the result the shape in the file.
    chosen = b.like(x, [*rows.lead, 1, width], signature=(*rows.lead, -1, width))
    b.op("SELECT_V2", [less, x, op(b, "MINIMUM", [z, y])], chosen)
    return [chosen, op(b, "CAST", [op(b, "LOGICAL_NOT", [less])], "float32")]


@generator("int32", each=["DIV", "FLOOR_DIV", "FLOOR_MOD"])
def bounded_division(b, rng, scheme, name):
    """The zeros after the true rows must not count as divisors."""
    rows = Masked(b, rng, least=1)
    return op(b, name, [rows.take([3], "int32", low=low, high=99) for low in (-99, 1)])


@generator("int8")
def bounded_root(b, rng, scheme):
    """Nor must they count as negative, where the zero point is above 0."""
    x = Masked(b, rng, least=1).take([3], "int8", q=Quantization(0.05, 20), low=21, high=127)
    y = open_like(b, x)
    y.q = Quantization(0.02, -100)
    return b.op("RSQRT", [x], y)


@generator(
    "float32", "int8", each=["SUM", "MEAN", "REDUCE_MAX", "REDUCE_MIN", "ARG_MAX", "ARG_MIN"]
)
def bounded_reduction(b, rng, scheme, name):
    is_index = name.startswith("ARG")
    rows = Masked(b, rng, least=int(is_index or scheme.quantized))
    x, rank = rows.take([rng.between(1, 4), rng.between(1, 3)], scheme.dtype), rows.axis + 3
    if is_index:
        return op(b, name, [x, rng.between(-rank, rank - 1)], "int32", output_type="int32")
    axes = rng.permutation(rank)[: rng.between(1, rank)].astype(np.int32)
    y = op(b, name, [x, axes], keep_dims=rng.chance())
    if scheme.quantized and name in ("SUM", "MEAN"):
        y.q = Quantization(x.q.scale * (6 if name == "SUM" else 0.7), rng.between(-20, 20))
    return y


@generator("float32")
def bounded_products(b, rng, scheme):
    rows = Masked(b, rng)
    x = rows.take([3], "float32", low=-1.5, high=1.5)
    positive = op(b, "GREATER", [x, rng.uniform(-1.5, 1.5)], "bool")
    truths = [op(b, name, [positive, [rows.axis]]) for name in ("REDUCE_ANY", "REDUCE_ALL")]
    return [op(b, "REDUCE_PROD", [x, [rows.axis]]), *truths]


@generator("float32", each=["SOFTMAX", "LOG_SOFTMAX", "L2_NORMALIZATION", "CUMSUM"])
def bounded_along_axis(b, rng, scheme, name):
    rows = Masked(b, rng, least=1)
    x = rows.take(rng.pick([], [3]), "float32")
    if name == "CUMSUM":
        return op(b, name, [x, rng.pick(rows.axis, -1)], reverse=rng.chance())
    return op(b, name, [x], **({"beta": 1.0} if name == "SOFTMAX" else {}))


@generator("float32", "int8")
def bounded_slice(b, rng, scheme):
    rows = Masked(b, rng, least=1)
    x = rows.take([4], scheme.dtype)
    zeros, whole = [0] * rows.axis, (1 << rows.axis) - 1
    if rng.chance(0.2):
        # LiteRT resizes the result of constant ends only if the file leaves its sizes open.
        y = b.like(x, [*rows.lead, 1, 2], signature=(*rows.lead, -1, 2))
        return b.op("SLICE", [x, [*zeros, rng.between(0, 1), 1], [*rows.lead, -1, 2]], y)
    if rng.chance(0.2):
        most = op(b, "MINIMUM", [rows.count(x), 3])
        return op(b, "SLICE", [x, [*zeros, 0, 0], rows.pack(*rows.lead, most, 4)])
    if rng.chance(0.2):
        at = [*zeros, rng.pick(0, -1)]
        return op(b, "STRIDED_SLICE", [x, at, np.int32(at) + 1, [*rows.lead, 1]],
                  shrink_axis_mask=1 << rows.axis)  # fmt: skip
    end = rng.between(-6, 6)
    if rng.chance(0.4):
        end = b.input([], "int32", q=None, low=-6, high=6)
    elif rng.chance(0.4):
        end = op(b, "SUB", [rows.count(x), rng.between(0, 3)])
    ends = rows.pack(*zeros, end, 0) if not isinstance(end, int) else [*zeros, end, 0]
    begin_mask, end_mask = (whole | (rng.chance(0.3) | 2) << rows.axis for _ in range(2))
    y = op(
        b,
        "STRIDED_SLICE",
        [x, [*zeros, rng.between(-6, 6), 0], ends, [*rows.lead, rng.pick(1, 1, 2, -1), -1]],
        begin_mask=begin_mask,
        end_mask=end_mask,
    )
    return op(b, "MAXIMUM", [y, y])


@generator("float32", "int8")
def slice_to_a_count(b, rng, scheme):
    """The slice is what makes the first bounded tensor, perhaps inside a batch of one."""
    b.distrust("tflm", "it believes the shapes in the file")
    b.steps, lead = 4, rng.pick([], [1])
    x = b.input([*lead, 9, 3], scheme.dtype)
    end = b.input([len(lead) + 1], "int32", q=None, low=1, high=11)
    ones = [1] * (len(lead) + 1)
    mask = (1 << len(lead)) - 1
    y = op(b, "STRIDED_SLICE", [x, np.int32(ones) * 0, end, ones], begin_mask=mask, end_mask=mask)
    return [op(b, "ADD", [y, y]), op(b, "REDUCE_MAX", [y, [len(lead)]])]


@generator("float32", "int8")
def bounded_pad(b, rng, scheme):
    """To a fixed number of rows, which later layers can rely on, or by constant margins."""
    rows = Masked(b, rng, least=1)
    x, total = rows.take([3], scheme.dtype), rows.room + rng.between(0, 2)
    value = [b.random_constant([], scheme.dtype, x.q)] if rng.chance() else []
    name, columns = "PADV2" if value else "PAD", [rng.between(0, 2), rng.between(0, 1)]
    if rng.chance(0.3):
        margins = [*[[0, 0]] * rows.axis, [rng.between(0, 2), rng.between(0, 2)], columns]
        return op(b, name, [x, margins, *value])
    rest = op(b, "SUB", [b.constant(total), rows.count(x)])
    sizes = rows.pack(*[0, 0] * rows.axis, *rng.pick((0, rest), (rest, 0)), *columns)
    y = op(b, name, [x, op(b, "RESHAPE", [sizes, [-1, 2]]), *value])
    return op(b, "REVERSE_V2", [y, [rows.axis]])  # It takes no bounded tensor.


@generator("float32", "int8")
def bounded_fill(b, rng, scheme):
    rows = Masked(b, rng, least=1)
    x = rows.take([2], scheme.dtype)
    value, count = b.input([], scheme.dtype, q=x.q), rows.count(x)

    def repeated(count):
        sizes, y = rows.pack(*rows.lead, count, 2), open_like(b, x)
        if rng.chance():
            return b.op("FILL", [sizes, value], y)
        if rng.chance():
            return b.op("BROADCAST_TO", [value, sizes], y, op_version=2)
        return b.op("TILE", [op(b, "RESHAPE", [value, [*rows.lead, 1, 1]]), sizes], y)

    rest = repeated(op(b, "SUB", [b.constant(rows.room + 1), count]))
    full = op(b, "CONCATENATION", [x, rest], axis=rows.axis)
    return [
        op(b, "REVERSE_V2", [full, [rows.axis]]),
        op(b, "CONCATENATION", [repeated(count), x], axis=-1),
        op(b, "RANGE", [b.constant(rng.between(0, 1)), count, 1]),
    ]


@generator("float32", "int8")
def bounded_join_and_split(b, rng, scheme):
    rows = Masked(b, rng, least=1)
    x, last = rows.take([4], scheme.dtype), rows.axis + 1
    columns = b.op("UNPACK", [x], [open_like(b, x) for _ in range(4)], num=4, axis=last)
    packed = op(b, "PACK", columns[::-1], values_count=4, axis=rng.pick(last, -1))
    parts = [open_like(b, x) for _ in range(2)]
    if rng.chance():
        b.op("SPLIT", [last, packed], parts, num_splits=2)
    else:
        b.op("SPLIT_V", [packed, [1, 3], -1], parts, num_splits=2)
    joined = op(b, "CONCATENATION", parts[::-1], axis=last)
    other = Masked(b, rng, least=1, batched=rows.axis).take([4], scheme.dtype, q=x.q)
    fixed = b.input([*rows.lead, 2, 4], scheme.dtype, q=x.q)
    longer = op(b, "CONCATENATION", [joined, *rng.pick([], [fixed]), other], axis=rows.axis)
    return op(b, "MAXIMUM", [longer, b.input([4], scheme.dtype, q=x.q)])


@generator("float32", "int8")
def bounded_reshape(b, rng, scheme):
    rows = Masked(b, rng, least=1)
    x = rows.take([2, 3], scheme.dtype)
    sizes = rng.pick([-1], [-1, 3], [1, -1, 6], [1, 1, -1, 2], None, None)
    if sizes is None:
        sizes = rows.pack(rows.count(x), *rng.pick([-1], [3, 2], [2, -1]))
    y = op(b, "RESHAPE", [op(b, "RESHAPE", [x, sizes]), [1, -1, 1, 3, 2]])
    y = op(b, "TRANSPOSE", [y, rng.pick([0, 1, 2, 4, 3], [2, 1, 0, 3, 4])])
    y = op(b, "SQUEEZE", [y], squeeze_dims=rng.pick([0], [2], [0, 2]))
    return op(b, "REVERSE_V2", [op(b, "EXPAND_DIMS", [y, rng.pick(0, -1, -2)]), [-1]])


@generator("float32", "int8")
def bounded_gather(b, rng, scheme):
    """A second mask on what the first one left, and the columns that each row chooses."""
    rows = Masked(b, rng, least=1)
    x, kept = rows.take([3], scheme.dtype), rows.take([], "bool")
    found = op(b, "WHERE", [kept], "int64")
    if rng.chance():
        second = op(b, "GATHER_ND", [x, found])
    else:
        indices = op(b, "GATHER", [found, rows.axis], axis=1)
        second = op(b, "GATHER", [x, indices], axis=rows.axis)
    best = op(b, "ARG_MAX", [x, -1], "int32", output_type="int32")
    last = rows.axis + 1
    return [
        second,
        op(b, "GATHER", [x, best], axis=last, batch_dims=last),
        op(b, "GATHER", [x, [2, 0]], axis=last),
        op(b, "ONE_HOT", [best, 3, 1.0, 0.5], "float32", axis=-1),
    ]


@generator("float32")
def bounded_scatter(b, rng, scheme):
    """A dense layer on the chosen rows, whose results go back to their places."""
    rows = Masked(b, rng, least=1, batched=False)
    x, weights = rows.take([5], "float32"), b.weights([3, 5], "float32")
    y = op(b, "FULLY_CONNECTED", [x, weights, b.bias(3, "float32", x, weights)])
    places = op(b, "RESHAPE", [op(b, "CAST", [rows.indices], "int32"), [-1, 1]])
    return op(b, "SCATTER_ND", [places, y, [rows.room, 3]], "float32")


@generator("float32")
def bounded_batch(b, rng, scheme):
    rows = Masked(b, rng, least=1, batched=False)
    x, weights = rows.take([4, 4, 2], "float32"), b.weights([3, 3, 3, 2], "float32")
    strides = {"stride_w": 1, "stride_h": 1}
    y = op(b, "CONV_2D", [x, weights, b.bias(3, "float32", x, weights)], **strides)
    y = op(b, "MAX_POOL_2D", [y], filter_width=2, filter_height=2, **strides)
    return op(b, "BATCH_MATMUL", [y, b.weights([3, 2], "float32")])


@generator("float32", "int8")
def bounded_top_k(b, rng, scheme):
    rows = Masked(b, rng, least=2)
    row_shape = rng.pick([], [], [5])
    x, k = rows.take(row_shape, scheme.dtype), b.constant(2)
    if not row_shape and rng.chance(0.7):
        k = op(b, "MINIMUM", [rows.count(x), rng.between(1, 14)])
    return b.op("TOPK_V2", [x, k], [open_like(b, x), open_like(b, x, "int32")])


@generator("float32", each=["NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5"])
def bounded_suppression(b, rng, scheme, name):
    """After a mask, or with a number wanted that comes from data, or both."""
    b.distrust("tflm", "it believes the shapes in the file")
    if rng.chance(0.8):
        rows = Masked(b, rng, least=1, batched=False)
        boxes, scores = (
            rows.take(shape, "float32", values=lambda shape=shape: rng.random((rows.room, *shape)))
            for shape in ([4], [])
        )
        wanted = b.input([], "int32", q=None, low=1, high=rows.room)
        wanted = rng.pick(wanted, b.constant(5), op(b, "MINIMUM", [rows.count(boxes), 4]))
    else:
        boxes = b.input([9, 4], "float32", values=lambda: rng.random((9, 4)))
        scores = b.input([9], "float32", values=lambda: rng.random(9))
        wanted = b.input([], "int32", q=None, low=1, high=9)
    inputs = [boxes, scores, wanted, rng.uniform(0.05, 0.9), rng.pick(-np.inf, -1.0)]
    outputs = [open_like(b, None, "int32"), b.tensor("int32", shape=[])]
    if name.endswith("V5"):
        inputs.append(rng.pick(0.0, rng.uniform(0.05, 1)))
        outputs.insert(1, open_like(b, scores))
    b.op(name, inputs, outputs)
    return [*outputs, op(b, "ADD", [op(b, "GATHER", [boxes, outputs[0]]), 1.0])]
