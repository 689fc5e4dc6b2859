"""The random operators, which give LiteRT's sequence wherever the file has a seed."""

import numpy as np

from tests.differential import generator
from tests.differential.families.graphs import emit_while


def seeds(b, rng):
    b.steps = 3
    b.distrust("tflm", "it has no random operators")
    wide = rng.between(-(1 << 62), 1 << 62) | 1
    pair = [rng.pick(rng.between(1, 99), -7, wide), rng.pick(0, rng.between(1, 99), -1, wide >> 3)]
    return dict(zip(["seed", "seed2"], rng.permutation(pair), strict=True))


@generator("float32", each=["RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL"])
def random_floats(b, rng, scheme, name):
    shape = rng.shape()
    if name == "RANDOM_STANDARD_NORMAL":
        shape[-1] += np.prod(shape) % 2  # LiteRT writes past the end of an odd number.
    x = b.input(shape, scheme.dtype)

    def add_noise(x):
        noise = b.op(name, [np.int32(shape)], b.like(x, shape), **seeds(b, rng))
        return b.op("ADD", [x, noise], b.like(x, shape))

    if rng.chance(0.3):
        return emit_while(b, 2, [x], lambda _, __, x: [add_noise(x)])
    return add_noise(x)


@generator("int32", "int64")
def multinomial(b, rng, scheme):
    rows, classes, samples = rng.between(1, 4), rng.channels(), rng.between(1, 9)

    def logits():
        masked = rng.random((rows, classes)) < rng.pick(0, 0.3)
        return np.where(masked, -np.inf, rng.values((rows, classes), "float32") * rng.pick(1, 30))

    x = b.input([rows, classes], "float32", values=logits)
    y = b.tensor(scheme.dtype, None, [rows, samples])
    return b.op("MULTINOMIAL", [x, samples], y, **seeds(b, rng))
