"""Products of stacks of matrices."""

from tests.differential import generator
from tests.differential.builder import Quantization
from tests.differential.families.convolution import activations, expect_real


def shapes(rng, most_rank=3):
    """Returns the shapes of the two sides, the depth and the options."""
    rows, depth, columns = rng.channels(12), rng.channels(70), rng.channels()
    stack = [rng.between(1, 3) for _ in range(rng.between(0, most_rank))]
    options = {"adj_x": rng.chance(0.3), "adj_y": rng.chance()}
    left = [*rng.broadcastable(stack), *((depth, rows) if options["adj_x"] else (rows, depth))]
    right = [columns, depth] if options["adj_y"] else [depth, columns]
    return left, rng.pick(right, rng.broadcastable(stack) + right), depth, options


@generator("float32", "int8", "int16")
def batch_matmul(b, rng, scheme):
    left, right, depth, options = shapes(rng)
    x = b.input(left, scheme.dtype)
    w = rng.pick(b.input, b.random_constant, b.weights)(right, scheme.dtype)
    return b.op("BATCH_MATMUL", [x, w], b.sums(scheme.dtype, x, w, depth), **options)


@generator("int16")
def batch_matmul_int8_right(b, rng, scheme):
    left, right, depth, options = shapes(rng)
    x, w = b.input(left, scheme.dtype), b.weights(right, "int8")
    return b.op("BATCH_MATMUL", [x, w], b.sums(scheme.dtype, x, w, depth), **options)


@generator("int8")
def batch_matmul_int32_output(b, rng, scheme):
    left, right, _, options = shapes(rng)
    x, w = b.input(left, scheme.dtype), b.input(right, scheme.dtype)
    return b.op("BATCH_MATMUL", [x, w], b.tensor("int32", Quantization(1.0)), **options)


@generator("hybrid")
def batch_matmul_hybrid(b, rng, scheme):
    # With more than one stacking axis, LiteRT takes the scales of the wrong rows.
    left, right, _, options = shapes(rng, most_rank=1)
    x = activations(b, left, scheme)
    w = b.weights(right, "int8", rng.pick(None, -2 if options["adj_y"] else -1))
    return b.op("BATCH_MATMUL", [x, w], asymmetric_quantize_inputs=rng.chance(), **options)


@generator("float32", "int8")
def batch_matmul_beyond_peers(b, rng, scheme):
    """Ranks up to 8, and empty axes."""
    left, right, depth, options = shapes(rng, most_rank=6)
    if rng.chance(0.1):
        left[-2 if options["adj_x"] else -1] = right[-1 if options["adj_y"] else -2] = 0
    elif rng.chance(0.1):
        left[-1 if options["adj_x"] else -2] = 0
    x, w = b.input(left, scheme.dtype), b.input(right, scheme.dtype)
    y = b.sums(scheme.dtype, x, w, depth)
    b.distrust_both("it stops at rank 5")
    b.tolerate("real-number arithmetic rounds once", steps=1)

    def side(tensor, codes, flag):
        return tensor.real(codes).swapaxes(-1, -2) if options[flag] else tensor.real(codes)

    expect_real(b, y, lambda one, other: side(x, one, "adj_x") @ side(w, other, "adj_y"))
    return b.op("BATCH_MATMUL", [x, w], y, **options)
