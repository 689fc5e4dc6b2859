"""What exports from PyTorch and JAX leave as StableHLO: windows, scatters, gathers and pads."""

import numpy as np

from tests.differential import generator
from tests.differential.movers import TYPES, data, element_type, index_type, indices

COMBINED_TYPES = ("float32", "int8", "int32", "others")
_PLAIN_NAMES = {"STABLEHLO_MULTIPLY": "MUL", "STABLEHLO_AND": "LOGICAL_AND"}
_PLAIN_NAMES |= {"STABLEHLO_OR": "LOGICAL_OR"}


def combined_type(rng, scheme):
    return rng.pick("uint8", "int16", "int64", "bool") if scheme == "others" else scheme.dtype


def combiners(x):
    if x.dtype == "bool":
        return ["STABLEHLO_AND", "STABLEHLO_OR"]
    extremes = ["STABLEHLO_MAXIMUM", "STABLEHLO_MAXIMUM", "STABLEHLO_MINIMUM"]
    return extremes if x.q else [*extremes, "STABLEHLO_ADD", "STABLEHLO_ADD", "STABLEHLO_MULTIPLY"]


def body(b, x, name):
    """The subgraph that combines two values. Without a name, it takes the second."""
    with b.subgraph() as graph:
        old, new = (b.input([], x.dtype, q=x.q) for _ in range(2))
        graph.outputs = [b.op(name, [old, new], b.like(x, [])) if name else new]
    return graph


def small_values(b, shape, dtype, **fields):
    """Products of many of them neither vanish nor overflow."""
    limits = {"float32": (-1.3, 1.3), "int32": (-1, 2), "int64": (-1, 2)}.get(dtype, (None, None))
    return data(b, shape, dtype, low=limits[0], high=limits[1], **fields)


def identity(name, x):
    if name in ("STABLEHLO_MAXIMUM", "STABLEHLO_MINIMUM"):
        kind = np.dtype(x.dtype)
        ends = (-np.inf, np.inf) if kind.kind == "f" else (np.iinfo(kind).min, np.iinfo(kind).max)
        return ends[name == "STABLEHLO_MINIMUM"]
    return name in ("STABLEHLO_MULTIPLY", "STABLEHLO_AND")


def emit_reduce_window(b, rng, x, name, initial=None, **options):
    initial = initial or b.constant(identity(name, x), x.dtype, x.q)
    if rng.chance():  # The converter writes either.
        name = _PLAIN_NAMES.get(name, name.removeprefix("STABLEHLO_"))
    ones = [1] * len(x.shape)
    options = {"window_strides": ones, "base_dilations": ones, "window_dilations": ones} | options
    options["body_subgraph_index"] = body(b, x, name)
    return b.op("STABLEHLO_REDUCE_WINDOW", [x, initial], **options)


@generator(*COMBINED_TYPES)
def window_pool(b, rng, scheme):
    """Pools over one to three axes, with the channels first or last, as in PyTorch's ceil mode."""
    image = [rng.between(1, 9) for _ in range(rng.between(1, 3))]
    first = rng.pick(1, 2)

    def spread(values, fill):
        return [*[fill] * first, *values, *[fill] * (2 - first)]

    shape = spread(image, rng.between(1, 9))
    shape[0] = rng.pick(1, 1, 2)
    x = small_values(b, shape, combined_type(rng, scheme))
    dilations = [rng.pick(1, 1, 1, 2) for _ in image]
    sizes = [
        rng.between(1, min(4, (n - 1) // d + 1)) for n, d in zip(image, dilations, strict=True)
    ]
    strides = [rng.between(1, 3) for _ in image]
    margins = [rng.between(0, size // 2) for size in sizes]
    padding = [(m, m + rng.between(0, s - 1)) for m, s in zip(margins, strides, strict=True)]
    return emit_reduce_window(
        b,
        rng,
        x,
        rng.pick(*combiners(x)),
        window_dimensions=spread(sizes, 1),
        window_strides=spread(strides, 1),
        window_dilations=spread(dilations, 1),
        padding=np.ravel(spread(padding, (0, 0))),
    )


@generator(*COMBINED_TYPES)
def window_scan(b, rng, scheme):
    """cumsum, cumprod, cummax and their like, from either end."""
    x = small_values(b, rng.shape((1, 4), 100), combined_type(rng, scheme))
    axis = rng.between(0, len(x.shape) - 1)
    sizes, padding = np.ones(len(x.shape), int), np.zeros((len(x.shape), 2), int)
    sizes[axis] = x.shape[axis]
    padding[axis, rng.between(0, 1)] = x.shape[axis] - 1
    name = rng.pick(*combiners(x))
    return emit_reduce_window(b, rng, x, name, window_dimensions=sizes, padding=padding.ravel())


@generator(*COMBINED_TYPES)
def reduce_window(b, rng, scheme):
    """Any window: with gaps in the input, cropped, and with any initial value."""
    x = small_values(b, rng.shape((1, 4), 100), combined_type(rng, scheme))
    bases = [rng.pick(1, 1, 1, 2, 3) for _ in x.shape]
    lengths = (np.array(x.shape) - 1) * bases + 1
    padding = [[rng.between(-((n - 1) // 2), 3) * rng.chance() for _ in range(2)] for n in lengths]
    lengths += np.sum(padding, 1)
    dilations = [rng.pick(1, 1, 2, 3) for _ in x.shape]
    sizes = [
        min(rng.between(1, 3), (n - 1) // d + 1) for n, d in zip(lengths, dilations, strict=True)
    ]
    initial = None
    if rng.chance(0.7):
        make = rng.pick(b.input, b.random_constant)
        limits = {} if x.q or x.dtype == "bool" else {"low": -1, "high": 2}
        initial = make([], x.dtype, q=x.q, **limits)
    return emit_reduce_window(
        b,
        rng,
        x,
        rng.pick(*combiners(x)),
        initial,
        window_dimensions=sizes,
        window_strides=[rng.between(1, 3) for _ in x.shape],
        base_dilations=bases,
        window_dilations=dilations,
        padding=np.ravel(padding),
    )


class Windows:
    """A random choice of what a gather or a scatter says about axes, with indices to go with it."""

    def __init__(self, b, rng, shape, are_last=False):
        def some(items, count):
            return rng.permutation(items)[:count].tolist()

        rank = len(shape)
        self.indexed = some(rank, rng.between(1, rank))
        self.dropped = sorted(some(rank, rng.between(0, rank)))
        self.window = [
            1 if axis in self.dropped else rng.pick(size, rng.between(1, size))
            for axis, size in enumerate(shape)
        ]
        places = rng.shape((0, 2), 12)
        kept = [size for axis, size in enumerate(self.window) if axis not in self.dropped]
        axes = list(range(len(places) + len(kept)))
        self.along = axes[len(places) :] if are_last else sorted(some(axes, len(kept)))
        self.dense = list(places)
        for axis, size in zip(self.along, kept, strict=True):
            self.dense.insert(axis, size)

        has_vector_axis = len(self.indexed) > 1 or rng.chance()
        self.vector_axis = rng.between(0, len(places)) if has_vector_axis else len(places)
        last = np.take(np.subtract(shape, self.window), self.indexed)
        beyond = rng.pick(0, 2)

        def draw():
            starts = rng.integers(-beyond, last + beyond + 1, [*places, len(last)])
            return np.moveaxis(starts, -1, self.vector_axis)

        self.indices = indices(b, draw, index_type(rng), None if has_vector_axis else True)
        if not has_vector_axis:  # Only midge sees that, since LiteRT then reads past the shape.
            self.indices.stale = places


@generator(*TYPES)
def stablehlo_gather(b, rng, scheme):
    x = data(b, rng.shape((1, 4), 200), element_type(rng, scheme))
    windows = Windows(b, rng, x.shape)
    return b.op(
        "STABLEHLO_GATHER",
        [x, windows.indices],
        b.like(x, windows.dense),  # LiteRT takes the rank from the file.
        offset_dims=windows.along,
        collapsed_slice_dims=windows.dropped,
        start_index_map=windows.indexed,
        index_vector_dim=windows.vector_axis,
        slice_sizes=windows.window,
    )


@generator(*COMBINED_TYPES)
def stablehlo_scatter(b, rng, scheme):
    x = small_values(b, rng.shape((1, 4), 200), combined_type(rng, scheme))
    name = None if x.dtype == "bool" else rng.pick(None, None, *combiners(x))  # As LiteRT can.
    # The specification leaves open which of two overlapping windows comes last. LiteRT goes through
    # the updates in order, which is window by window only if a window's axes are the last.
    windows = Windows(b, rng, x.shape, are_last=name is None)
    return b.op(
        "STABLEHLO_SCATTER",
        [x, windows.indices, small_values(b, windows.dense, x.dtype, q=x.q)],
        update_window_dims=windows.along,
        inserted_window_dims=windows.dropped,
        scatter_dims_to_operand_dims=windows.indexed,
        index_vector_dim=windows.vector_axis,
        update_computation_subgraph_index=body(b, x, name),
    )


@generator(*TYPES)
def stablehlo_pad(b, rng, scheme):
    x = data(b, rng.shape((1, 5), 100), element_type(rng, scheme))
    between = [rng.pick(0, 0, 1, 3) for _ in x.shape]
    lengths = (np.array(x.shape) - 1) * np.add(between, 1) + 1
    before, after = ([rng.between(-((n - 1) // 2), 3) for n in lengths] for _ in range(2))
    value = rng.pick(b.input, b.random_constant)([], x.dtype, q=x.q)
    return b.op(
        "STABLEHLO_PAD",
        [x, value],
        edge_padding_low=before,
        edge_padding_high=after,
        interior_padding=between,
    )


@generator("float32", "int32", each=["ADD", "MULTIPLY", "MAXIMUM", "MINIMUM"])
def stablehlo_arithmetic(b, rng, scheme, name):
    shape = rng.shape()
    return b.op(f"STABLEHLO_{name}", [b.input(shape, scheme.dtype, low=-99, high=99) for _ in "xy"])


@generator("bool", each=["AND", "OR"])
def stablehlo_logic(b, rng, scheme, name):
    shape = rng.shape()
    b.expect(np.logical_and if name == "AND" else np.logical_or)
    return b.op(f"STABLEHLO_{name}", [b.input(shape, "bool") for _ in "xy"])
