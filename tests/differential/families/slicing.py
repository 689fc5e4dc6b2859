"""Operators that take tensors apart and put them together."""

import numpy as np

from tests.differential import generator
from tests.differential.flex import flex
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
)


def part_size(rng, size):
    return rng.pick(size, rng.between(min(size, 1), size), rng.between(min(size, 1), size))


@generator(*TYPES, each=["SLICE"])
def box(b, rng, scheme, name):
    x, dtype = data(b, any_shape(rng), element_type(rng, scheme)), index_type(rng)
    sizes = [part_size(rng, n) for n in x.shape]
    room = np.subtract(x.shape, sizes)
    begin = indices(b, lambda: rng.integers(0, room, endpoint=True), dtype)
    at_end = room == (0 if begin.values is None else begin.values)
    written = np.where(at_end & (rng.random(len(sizes)) < 0.5), -1, sizes)
    size = indices(b, lambda: written, dtype, constant=rng.chance(0.8))
    expect(b, lambda x, begin: x[tuple(map(slice, begin, begin + sizes))], x, begin)
    return b.op(name, [x, begin, size], b.like(x, sizes))


def strided_entry(rng, size):
    """One index in NumPy's notation."""
    if size and rng.chance(0.2):
        return rng.between(-size, size - 1)
    step = rng.pick(1, 1, 1, 2, 3, -1, -2)
    ends = sorted(rng.between(0, max(size - 1, 0)) for _ in range(2))
    ends = [ends[0], ends[1] + 1] if step > 0 else [ends[1], ends[0] - 1 if ends[0] else None]
    ends = [
        end - size if end is not None and end < size and rng.chance(0.3) else end for end in ends
    ]
    wild = rng.between(-size - 3, size + 3)
    return slice(*(wild if rng.chance(0.04) else rng.pick(end, end, None) for end in ends), step)


def strided_operands(key):
    """The begins, ends, strides and masks that stand for a NumPy index."""

    def mask(condition):
        return sum(1 << i for i, entry in enumerate(key) if condition(entry))

    def numbers(entry):
        if isinstance(entry, slice):
            return entry.start or 0, entry.stop or 0, entry.step
        return (entry, entry + 1, 1) if isinstance(entry, int) else (0, 0, 1)

    masks = {
        "begin_mask": mask(lambda entry: isinstance(entry, slice) and entry.start is None),
        "end_mask": mask(lambda entry: isinstance(entry, slice) and entry.stop is None),
        "ellipsis_mask": mask(lambda entry: entry is ...),
        "new_axis_mask": mask(lambda entry: entry is None),
        "shrink_axis_mask": mask(lambda entry: isinstance(entry, int)),
    }
    return [list(column) for column in zip(*map(numbers, key), strict=True)], masks


@generator(*TYPES)
def strided_slice(b, rng, scheme):
    x = data(b, any_shape(rng), element_type(rng, scheme))
    key = [strided_entry(rng, size) for size in x.shape]
    if rng.chance(0.2):
        start = rng.between(0, len(key))
        key[start : rng.between(start, len(key))] = [...]
    elif rng.chance(0.15):
        key = key[: rng.between(1, len(key))]
        b.distrust("tflm", "it reads an index for every axis")
    if len(x.shape) < 8 and rng.chance(0.2):
        key.insert(rng.between(0, len(key)), None)
    (begin, end, strides), masks = strided_operands(key)
    if masks["ellipsis_mask"] or masks["new_axis_mask"]:
        b.distrust("tflm", "it ignores the ellipsis and new axes")
    if ... in key and len([entry for entry in key if entry is not None]) > len(x.shape):
        b.distrust("litert", "its ellipsis always takes an axis")
    expect(b, lambda x: x[tuple(key)], x)
    known = rng.chance(0.7)
    begin, end = (indices(b, lambda v=v: v, constant=known) for v in (begin, end))
    y = b.like(x, np.empty(x.shape)[tuple(key)].shape)
    return b.op("STRIDED_SLICE", [x, begin, end, strides], y, **masks)


@generator("complex64", "complex128", "float64")
def flex_strided_slice(b, rng, scheme):
    x = data(b, any_shape(rng), scheme.dtype)
    key = [strided_entry(rng, size) for size in x.shape]
    if rng.chance(0.3):
        start = rng.between(0, len(key))
        key[start : rng.between(start, len(key))] = [...]
    if len(x.shape) < 8 and rng.chance(0.2):
        key.insert(rng.between(0, len(key)), None)
    numbers, masks = strided_operands(key)
    masks["begin_mask"] |= rng.pick(0, masks["shrink_axis_mask"])  # TensorFlow ignores these.
    expect(b, lambda x: x[tuple(key)], x)
    dtype, known = index_type(rng), [rng.chance(0.7)] * 2 + [True]
    operands = [indices(b, lambda v=v: v, dtype, k) for v, k in zip(numbers, known, strict=True)]
    y = b.like(x, np.empty(x.shape)[tuple(key)].shape)
    return flex(b, "StridedSlice", [x, *operands], y, T=scheme.dtype, Index=dtype, **masks)


@generator(*TYPES)
def strided_slice_with_offset(b, rng, scheme):
    x = b.input(rng.shape(), element_type(rng, scheme))
    sizes = [part_size(rng, n) for n in x.shape]
    begin = indices(b, lambda: rng.integers(0, np.subtract(x.shape, sizes), endpoint=True))
    if begin.values is None:
        b.distrust("tflm", "it reads the indices at load")
    strides = [rng.pick(1, 1, 2, 3) for _ in sizes]
    expect(b, lambda x, begin: x[tuple(map(slice, begin, begin + sizes, strides))], x, begin)
    return b.op("STRIDED_SLICE", [x, begin, sizes, strides], offset=True)


@generator(*TYPES)
def rows_from_data(b, rng, scheme):
    """x[begin:end:step], alone or in a concatenation, whose rows only have an upper bound."""
    x = b.input(rng.shape(), element_type(rng, scheme))
    rows, step = x.shape[0], rng.pick(1, 1, 2, -1)
    begin, end = (indices(b, lambda: [rng.between(-rows, rows)], constant=False) for _ in range(2))
    part = open_rows(b, x, x.shape[1:])
    b.op("STRIDED_SLICE", [x, begin, end, [step]], part)
    whole = open_rows(b, x, x.shape[1:])
    b.op("CONCATENATION", [part, x, part], whole)

    def expected(x, begin, end):
        part = x[begin[0] : end[0] : step]
        return [part, np.concatenate([part, x, part])]

    b.expect(expected)
    return [part, whole]


@generator(*TYPES)
def dynamic_update_slice(b, rng, scheme):
    x = data(b, any_shape(rng), element_type(rng, scheme))
    update = data(b, [part_size(rng, n) for n in x.shape], x.dtype, q=x.q)
    start = indices(b, lambda: rng.integers(-1, x.shape, endpoint=True), index_type(rng))

    def expected(x, update, start):
        start, y = start.clip(0, np.subtract(x.shape, update.shape)), x.copy()
        y[tuple(map(slice, start, start + update.shape))] = update
        return y

    expect(b, expected, x, update, start)
    return b.op("DYNAMIC_UPDATE_SLICE", [x, update, start])


@generator(*TYPES)
def split(b, rng, scheme):
    shape, parts = any_shape(rng, most=100), rng.between(1, 4)
    axis, written = any_axis(rng, len(shape))
    shape[axis] *= parts
    x = data(b, shape, element_type(rng, scheme))
    expect(b, lambda x: np.split(x, parts, axis), x)
    return b.op("SPLIT", [written, x], [b.like(x) for _ in range(parts)], num_splits=parts)


@generator(*TYPES)
def split_v(b, rng, scheme):
    x = data(b, any_shape(rng), element_type(rng, scheme))
    axis, written = any_axis(rng, len(x.shape))
    cuts = sorted(rng.between(0, x.shape[axis]) for _ in range(rng.pick(0, 1, 1, 2, 3, 10)))
    sizes = np.diff([0, *cuts, x.shape[axis]]).tolist()
    if rng.chance():
        sizes[rng.integers(len(sizes))] = -1
    expect(b, lambda x: np.split(x, cuts, axis), x)
    inputs = [x, b.constant(sizes, index_type(rng)), written]
    return b.op("SPLIT_V", inputs, [b.like(x) for _ in sizes], num_splits=len(sizes))


@generator(*TYPES)
def unpack(b, rng, scheme):
    shape = any_shape(rng, most=100)
    axis, written = any_axis(rng, len(shape))
    shape[axis] = count = rng.between(1, 5)
    x = data(b, shape, element_type(rng, scheme))
    expect(b, lambda x: list(np.moveaxis(x, axis, 0)), x)
    return b.op("UNPACK", [x], [b.like(x) for _ in range(count)], num=count, axis=written)


def concatenated_shapes(rng):
    shape = any_shape(rng, most=100)
    axis, written = any_axis(rng, len(shape))
    sizes = [rng.between(0 if rng.chance(0.2) else 1, 5) for _ in range(rng.pick(1, 2, 2, 3, 12))]
    return [[*shape[:axis], size, *shape[axis + 1 :]] for size in sizes], written


@generator(*TYPES)
def concatenation(b, rng, scheme):
    (shapes, axis), dtype = concatenated_shapes(rng), element_type(rng, scheme)
    q = rng.quantization(dtype)
    parts = [data(b, shape, dtype, q=q) for shape in shapes]
    parts += [parts[0]] * rng.chance(0.2)
    expect(b, lambda *parts: np.concatenate(parts, axis), *parts)
    return b.op("CONCATENATION", parts, axis=axis)


@generator("uint8", "int8")
def requantizing_concatenation(b, rng, scheme):
    shapes, axis = concatenated_shapes(rng)
    parts = [data(b, shape, scheme.dtype) for shape in shapes]
    y = rng.pick(b.like, lambda x: b.result(scheme.dtype, x.magnitude))(parts[0])
    if scheme == "int8":
        b.distrust_both("it refuses int8 parts with other scales")
        b.tolerate("NumPy has real numbers, and midge the float32 steps of uint8", steps=1)

        def expected(*codes):
            real = np.concatenate([x.real(c) for x, c in zip(parts, codes, strict=True)], axis)
            return np.clip(np.round(real / y.q.scale) + y.q.zero_point, -128, 127)

        expect(b, expected, *parts)
    return b.op("CONCATENATION", parts, y, axis=axis)


@generator(*TYPES)
def pack(b, rng, scheme):
    first = data(b, any_shape(rng, 0, most=100)[:7], element_type(rng, scheme))
    parts = [first] + [
        data(b, first.shape, first.dtype, q=first.q) for _ in range(rng.between(0, 3))
    ]
    _, axis = any_axis(rng, len(first.shape) + 1)
    expect(b, lambda *parts: np.stack(parts, axis), *parts)
    return b.op("PACK", parts, values_count=len(parts), axis=axis)
