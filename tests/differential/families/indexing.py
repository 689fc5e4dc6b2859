"""Operators that read or write where a tensor of indices says, and those that find indices."""

import numpy as np

from tests.differential import Blockwise, generator
from tests.differential.movers import (
    TYPES,
    any_axis,
    any_shape,
    data,
    element_type,
    expect,
    index_type,
    indices,
    open_rows,
    zero_of,
)


def coordinates(b, rng, leading, dims):
    return indices(b, lambda: rng.integers(0, dims, [*leading, len(dims)]), index_type(rng))


@generator(*TYPES)
def gather(b, rng, scheme):
    shape = any_shape(rng)[:6]
    axis, written = any_axis(rng, len(shape))
    shape[axis] = max(shape[axis], 1)
    x, batch = data(b, shape, element_type(rng, scheme)), rng.pick(0, rng.between(0, axis))
    taken = shape[:batch] + rng.shape((0, 2), 12)
    dtype = rng.pick(index_type(rng), index_type(rng), "int16")
    which = indices(b, lambda: rng.integers(0, shape[axis], taken), dtype)

    def expected(x, which):
        y = np.empty(shape[:axis] + taken[batch:] + shape[axis + 1 :], x.dtype)
        for at in np.ndindex(*shape[:batch]):
            y[at] = x[at].take(which[at], axis - batch)
        return y

    expect(b, expected, x, which)
    batch_dims = batch - len(taken) * (len(taken) > batch and rng.chance(0.3))
    return b.op("GATHER", [x, which], axis=written, batch_dims=batch_dims)


@generator("int4")
def gather_packed(b, rng, scheme):
    """Only a later layer can show int4, so the rows are then looked up as real numbers."""
    table = b.weights([rng.between(1, 9), 2 * rng.between(1, 9)], "int4")
    count = rng.between(1, 6)
    which = indices(b, lambda: rng.integers(0, table.shape[0], count))
    rows = b.op("GATHER", [table, which])
    b.distrust("tflm", "it has no int4 tables")
    expect(b, lambda which: table.real()[which], which)
    return b.op("EMBEDDING_LOOKUP", [list(range(count)), rows], b.tensor("float32"))


@generator(*TYPES)
def gather_nd(b, rng, scheme):
    x = data(b, rng.shape((1, 6)), element_type(rng, scheme))
    which = coordinates(b, rng, rng.shape((0, 2), 12), x.shape[: rng.between(1, len(x.shape))])
    expect(b, lambda x, which: x[tuple(np.moveaxis(which, -1, 0))], x, which)
    return b.op("GATHER_ND", [x, which])


@generator("float32", "int8", "hybrid", "hybrid_int4", "blockwise")
def embedding_lookup(b, rng, scheme):
    shape, count = rng.shape((2, 4)), rng.between(1, 8)
    if scheme == "blockwise":
        size, blocks = rng.pick(16, 32), rng.between(1, 3)
        shape = [shape[0], size * blocks]
        q = Blockwise(rng.uniform(0.01, 1, [shape[0], blocks]), size)
        table = b.random_constant(shape, "int4", q)
    elif scheme.startswith("hybrid"):
        dtype = rng.pick(scheme.weights, scheme.weights, "int2" if "int4" in scheme else "int8")
        table = b.weights(shape, dtype, rng.pick(None, 0))
        if np.ndim(table.q.scale):
            b.distrust("tflm", "it has one scale for the table")
        if np.prod(shape[1:]) % {"int8": 1, "int4": 2, "int2": 4}[dtype]:
            b.distrust("litert", "it starts each row on a byte")
    else:
        table = data(b, shape, scheme.dtype)
    which = indices(b, lambda: rng.integers(0, shape[0], count))
    y = b.like(table) if table.dtype == scheme else b.tensor("float32")
    expect(b, lambda which, codes: (codes if y.q else table.real(codes))[which], which, table)
    return b.op("EMBEDDING_LOOKUP", [which, table], y)


@generator(*TYPES)
def reverse_sequence(b, rng, scheme):
    x = data(b, any_shape(rng, 2), element_type(rng, scheme))
    batch, sequence = rng.permutation(len(x.shape))[:2].tolist()
    most, count = x.shape[sequence], x.shape[batch]
    lengths = indices(b, lambda: rng.integers(0, most, count, endpoint=True), index_type(rng))

    def expected(x, lengths):
        y = x.copy()
        lines = np.moveaxis(y, [batch, sequence], [0, 1])
        for line, length in zip(lines, lengths, strict=True):
            line[:length] = line[:length][::-1]
        return y

    expect(b, expected, x, lengths)
    return b.op("REVERSE_SEQUENCE", [x, lengths], seq_dim=sequence, batch_dim=batch)


@generator("float32", "int8", "uint8", "int32", "int64", "bool")
def scatter_nd(b, rng, scheme):
    shape, leading = rng.shape((1, 6), 200), rng.shape((1, 2), 8)
    depth = rng.between(1, len(shape))
    which = coordinates(b, rng, leading, shape[:depth])
    updates = data(b, leading + shape[depth:], scheme.dtype, **rng.pick({}, {"q": None}))
    if zero := zero_of(updates):
        b.distrust("litert", "it adds codes to the code 0, which is not zero here")

    def expected(which, updates):
        y = np.zeros(shape, "int64" if zero else updates.dtype)
        np.add.at(
            y, tuple(np.moveaxis(which, -1, 0)), updates.astype(int) - zero if zero else updates
        )
        return y + zero

    expect(b, expected, which, updates)
    return b.op("SCATTER_ND", [which, updates, b.constant(shape, which.dtype)], b.like(updates))


@generator(*TYPES)
def sparse_to_dense(b, rng, scheme):
    shape, count = rng.shape((1, 6), 100), rng.between(1, 8)
    if len(shape) == 1 and rng.chance(0.7):
        leading = rng.pick([], [count])
        which = indices(b, lambda: rng.integers(0, shape[0], leading), index_type(rng))
    else:
        leading = [count]
        which = coordinates(b, rng, leading, shape)
    values = data(b, rng.pick([], leading), element_type(rng, scheme))
    fallback = data(b, [], values.dtype, q=values.q)

    def expected(which, values, fallback):
        y = np.full(shape, fallback)
        y[tuple(which.reshape(-1, len(shape)).T)] = values
        return y

    expect(b, expected, which, values, fallback)
    inputs = [which, b.constant(shape, index_type(rng)), values, fallback]
    return b.op("SPARSE_TO_DENSE", inputs, b.like(values))


@generator(*TYPES)
def one_hot(b, rng, scheme):
    shape, depth = any_shape(rng, 0, 40)[:7], rng.between(1, 9)
    which = indices(b, lambda: rng.integers(-1, depth, shape, endpoint=True), index_type(rng))
    on = data(b, [], element_type(rng, scheme))
    off, axis = data(b, [], on.dtype, q=on.q), rng.between(-1, len(shape))

    def expected(which, on, off):
        return np.moveaxis(np.where(which[..., None] == np.arange(depth), on, off), -1, axis)

    expect(b, expected, which, on, off)
    return b.op("ONE_HOT", [which, depth, on, off], b.like(on), axis=axis)


@generator("float32", "int32")
def segment_sum(b, rng, scheme):
    x = data(b, rng.shape((1, 5)), scheme.dtype)
    ids = indices(b, lambda: np.cumsum([0, *rng.integers(0, 2, x.shape[0] - 1)]))
    if ids.values is not None:
        return b.op("SEGMENT_SUM", [x, ids])
    y = open_rows(b, x, x.shape[1:])
    expect(b, lambda x, ids: np.add.reduceat(x, np.unique(ids, True)[1]), x, ids)
    return b.op("SEGMENT_SUM", [x, ids], y)


@generator(
    "float32", "int32", each=[f"UNSORTED_SEGMENT_{r}" for r in ("SUM", "PROD", "MAX", "MIN")]
)
def unsorted_segments(b, rng, scheme, name):
    x, count = data(b, rng.shape((1, 5), 100), scheme.dtype, low=-2, high=2), rng.between(1, 6)
    shape = x.shape[: rng.between(1, len(x.shape))]
    # An empty segment holds the largest float, so a relative tolerance would pass anything.
    if name.endswith(("MAX", "MIN")):
        b.tolerate("these only choose among their inputs", relative=0)
    return b.op(name, [x, indices(b, lambda: rng.integers(-1, count, shape)), count])


def sparse_data(b, rng, shape, dtype):
    def draw():
        return rng.values(shape, dtype) * (rng.random(shape) < 0.5)  # Makes both float zeros.

    return indices(b, draw, dtype, constant=rng.chance(0.3))


@generator("bool", "float32", "int8", "uint8", "int32", "uint32", "int64")
def where(b, rng, scheme):
    x, y = sparse_data(b, rng, rng.shape((1, 6), 100), scheme.dtype), b.tensor("int64")
    if x.values is None:
        y = open_rows(b, y, [len(x.shape)])
        b.expect(np.argwhere)
    return b.op("WHERE", [x], y)


@generator(*TYPES)
def boolean_mask(b, rng, scheme):
    """As the converter writes tf.boolean_mask() and tf.gather_nd(x, tf.where(mask))."""
    x = b.input(rng.shape(), element_type(rng, scheme))
    rows = x.shape[0]
    mask = b.input([rows], "bool")
    found = b.op("WHERE", [mask], b.tensor("int64", None, [1, 1], signature=(-1, 1)))
    y = open_rows(b, x, x.shape[1:])
    b.expect(lambda x, mask: x[mask])
    if rng.chance(0.3):
        return b.op("GATHER_ND", [x, found], y)
    flat = b.like(found, [1], signature=(-1,))
    if rng.chance():
        return b.op("GATHER", [x, b.op("RESHAPE", [found, [-1]], flat)], y)
    return b.op("GATHER", [x, b.op("SQUEEZE", [found], flat, squeeze_dims=[1])], y)


@generator("float32", "int8", "uint8", "int16", "int32", "int64")
def unique(b, rng, scheme):
    count, choices = rng.between(1, 40), rng.values([8], scheme.dtype)
    x, dtype = (
        b.input([count], scheme.dtype, values=lambda: rng.choice(choices, count)),
        index_type(rng),
    )
    values = open_rows(b, x, [])
    places = b.tensor(dtype)
    b.op("UNIQUE", [x], [values, places], idx_out_type=dtype)

    def expected(x):
        distinct = list(dict.fromkeys(x.tolist()))
        return [np.array(distinct), np.array([distinct.index(v) for v in x.tolist()])]

    b.expect(expected)
    if rng.chance():
        return [values, places]
    return [b.op("GATHER", [x, places]), places]
