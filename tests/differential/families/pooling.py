"""Pooling over windows."""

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
