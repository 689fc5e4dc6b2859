"""Layers that multiply by weights: convolutions and fully connected."""

from tests.differential import generator


def window(rng):
    """Returns an input's batch, height and width, a kernel that fits, and the options."""
    padding = rng.pick("SAME", "VALID")
    kernel = rng.pick([1, 1], [3, 3], [rng.between(1, 5), rng.between(1, 5)])
    stride = rng.pick([1, 1], [2, 2], [rng.between(1, 4), rng.between(1, 4)])
    dilation = [rng.between(1, 3), rng.between(1, 3)] if rng.chance(0.25) else [1, 1]
    reach = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    size = [rng.between(r if padding == "VALID" else 1, r + 8) for r in reach]
    options = {
        "padding": padding,
        "stride_h": stride[0],
        "stride_w": stride[1],
        "dilation_h_factor": dilation[0],
        "dilation_w_factor": dilation[1],
    }
    return [rng.pick(1, 1, 2, 3), *size], kernel, options


def layer(b, rng, scheme, name, x, filter_shape, channel_axis, terms, **options):
    w = b.weights(filter_shape, scheme.weights, channel_axis if rng.chance(0.7) else None)
    bias = b.bias(filter_shape[channel_axis], scheme.bias, x, w)
    if rng.chance(0.2):
        b.absent(bias)
    y = b.sums(scheme.dtype, x, w, terms)
    return b.op(name, [x, w, bias], y, activation=rng.activation(), **options)


@generator("int8", "float32")
def conv_2d(b, rng, scheme):
    size, (height, width), options = window(rng)
    depth = rng.channels()
    x = b.input([*size, depth], scheme.dtype)
    shape = [rng.channels(), height, width, depth]
    return layer(b, rng, scheme, "CONV_2D", x, shape, 0, height * width * depth, **options)


@generator("int8", "float32")
def depthwise_conv_2d(b, rng, scheme):
    size, (height, width), options = window(rng)
    depth, multiplier = rng.pick((rng.channels(), 1), (rng.channels(8), rng.between(1, 8)))
    x = b.input([*size, depth], scheme.dtype)
    shape = [1, height, width, depth * multiplier]
    options["depth_multiplier"] = multiplier
    return layer(b, rng, scheme, "DEPTHWISE_CONV_2D", x, shape, 3, height * width, **options)


@generator("int8", "float32")
def fully_connected(b, rng, scheme):
    depth = rng.channels(300)
    x = b.input([*rng.shape((0, 3), most=9), depth], scheme.dtype)
    shape = [rng.channels(), depth]
    keep = rng.chance()
    return layer(b, rng, scheme, "FULLY_CONNECTED", x, shape, 0, depth, keep_num_dims=keep)
