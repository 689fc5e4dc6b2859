"""Describes a model in a few calls. Types are named as in NumPy, plus "int4" and "resource"."""

from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from tests.differential.sparsity import Sparse

NARROW_BITS = {"int4": 4, "uint4": 4, "int2": 2}  # Held as int8 here, and packed in the file.


def storage(dtype):
    return np.dtype("int8" if dtype in NARROW_BITS else dtype)


@dataclass
class Quantization:
    """real = scale * (code - zero_point). With arrays, each entry is for an index along `axis`."""

    scale: float | np.ndarray
    zero_point: int | np.ndarray = 0
    axis: int = 0

    def real(self, codes):
        spread = [-1 if axis == self.axis else 1 for axis in range(np.ndim(codes))]
        zero_point = np.reshape(self.zero_point, spread).astype(np.float64)
        return np.reshape(self.scale, spread).astype(np.float32) * (codes - zero_point)


@dataclass
class Blockwise:
    """A float16 scale for every `size` values of a row: `scales` is [rows, columns / size]."""

    scales: np.ndarray
    size: int
    zero_points: int = -1  # The index of their tensor. midge refuses any, so real() has none.

    def real(self, codes):
        return np.repeat(self.scales.astype(np.float16), self.size, -1).astype(np.float64) * codes


@dataclass(eq=False)
class Tensor:
    index: int
    dtype: str
    q: Quantization | Blockwise | None = None
    shape: tuple | None = None  # LiteRT infers it if this is None.
    values: np.ndarray | None = None  # Of a constant.
    sparse: Sparse | None = None
    variable: bool = False
    absent: str | None = None  # But for LiteRT, it is "marked" -1 or "dropped" as an input.
    stale: tuple | None = None  # A wrong shape to store in midge's copy of the file.
    signature: tuple | None = None  # The shape with -1 for each open size.
    name: str | None = None
    magnitude: float = 1.0  # A typical real value, from which to choose the next layer's scale.

    def real(self, codes=None):
        """The real numbers that `codes`, or else this constant's values, stand for."""
        codes = self.values if codes is None else codes
        return self.q.real(codes) if self.q else np.asarray(codes)


@dataclass
class Operator:
    name: str
    inputs: list
    outputs: list
    intermediates: list
    version: int
    options: dict | bytes | None
    custom: bool


@dataclass
class Subgraph:
    index: int
    tensors: list = field(default_factory=list)
    operators: list = field(default_factory=list)
    inputs: list = field(default_factory=list)
    outputs: list = field(default_factory=list)


class Builder:
    def __init__(self):
        self.main = self.graph = Subgraph(0)
        self.subgraphs = [self.main]
        self.signatures = {}  # A key to its Subgraph. Inputs and outputs take the tensors' names.
        self.metadata = {}  # A name to bytes.

    def tensor(self, dtype, q=None, shape=None, **fields):
        """A tensor for an operator to write. `fields` are those of Tensor."""
        shape = None if shape is None else tuple(int(size) for size in shape)
        tensor = Tensor(len(self.graph.tensors), str(dtype), q, shape, **fields)
        tensor.name = tensor.name or f"t{self.graph.index}_{tensor.index}"
        self.graph.tensors.append(tensor)
        return tensor

    def like(self, other, shape=None, **fields):
        """A tensor with the type and quantisation of another."""
        return self.tensor(other.dtype, other.q, shape, magnitude=other.magnitude, **fields)

    def constant(self, values, dtype=None, q=None, **fields):
        """Unless told otherwise, Python's integers become int32 and its floats float32."""
        if dtype is None:
            dtype = np.asarray(values).dtype.name
            if not isinstance(values, np.ndarray | np.generic):
                dtype = {"int64": "int32", "float64": "float32"}.get(dtype, dtype)
        values = np.asarray(values).astype(storage(dtype))
        return self.tensor(dtype, q, values.shape, values=values, **fields)

    def variable(self, shape, dtype, q=None):
        """State that a recurrent operator keeps between invocations."""
        return self.tensor(dtype, q, shape, variable=True)

    def op(self, name, inputs, outputs=None, /, *, intermediates=(), op_version=1, **options):
        """Adds a builtin operator and returns `outputs`: a tensor or a list of them.

        The default output is like the first input. An input is a tensor, None if absent, or values
        for constant(). Options have the schema's names, enumerators are strings, and `activation`
        is short for fused_activation_function.
        """
        return self._add(name, inputs, outputs, intermediates, op_version, options, custom=False)

    def custom(self, name, inputs, outputs=None, raw=None, /, **options):
        """Adds a custom operator, whose options are `raw` bytes or else a FlexBuffer map."""
        return self._add(name, inputs, outputs, (), 1, raw or options or None, custom=True)

    @contextmanager
    def subgraph(self):
        """Builds into a new subgraph. Set its `outputs`, and pass it as an option's value."""
        outer, self.graph = self.graph, Subgraph(len(self.subgraphs))
        self.subgraphs.append(self.graph)
        yield self.graph
        self.graph = outer

    def _add(self, name, inputs, outputs, intermediates, version, options, custom):
        inputs = [x if x is None or isinstance(x, Tensor) else self.constant(x) for x in inputs]
        if outputs is None:
            outputs = self.like(inputs[0])
        self.graph.operators.append(
            Operator(name, inputs, as_list(outputs), list(intermediates), version, options, custom)
        )
        return outputs


def as_list(items):
    return list(items) if isinstance(items, list | tuple) else [items]
