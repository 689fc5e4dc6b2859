"""What a generator fills in: a model, the data to feed it, and whom to believe about the result."""

import math

import numpy as np

from tests import cases, peers
from tests.differential.builder import Builder, Quantization, storage
from tests.differential.draws import limits
from tests.differential.serialize import serialize

DRAWN = object()  # Stands for quantisation that the author leaves to chance.


def _root_mean_square(values):
    finite = np.abs(values[np.isfinite(values)]).astype(np.float64)
    return math.hypot(*finite) / math.sqrt(finite.size) if finite.any() else 1.0


class Case(Builder):
    def __init__(self, rng):
        super().__init__()
        self.rng = rng
        self.steps = 2  # Invocations of the loaded model. A second one finds what the first spoilt.
        self.distrusted = {}
        self.expectation = None
        self.optimized_litert = False  # Set it for what the reference kernels lack.
        self.allowance = {"steps": 0, "relative": cases.FLOAT_TOLERANCE}
        self._sources = []

    def input(self, shape, dtype, q=DRAWN, *, low=None, high=None, values=None, **fields):
        """An input of the current subgraph. The model's own get new data for each invocation.

        That is random between `low` and `high`, which are codes if it is quantised, or else
        `values`: an array, or a function that returns one.
        """
        q = self.rng.quantization(dtype) if q is DRAWN else q
        tensor = self.tensor(dtype, q, shape, **fields)
        self.graph.inputs.append(tensor)

        def source():
            if values is None:
                return self.rng.values(tensor.shape, dtype, low, high)
            given = values() if callable(values) else values
            return np.asarray(given, storage(dtype)).reshape(tensor.shape)

        if self.graph is self.main:
            self._sources.append((source, [source()]))
            tensor.magnitude = _root_mean_square(tensor.real(self._sources[-1][1][0]))
        return tensor

    def random_constant(self, shape, dtype, q=DRAWN, *, low=None, high=None, **fields):
        q = self.rng.quantization(dtype) if q is DRAWN else q
        return self.constant(self.rng.values(shape, dtype, low, high), dtype, q, **fields)

    def constant(self, values, dtype=None, q=None, **fields):
        tensor = super().constant(values, dtype, q, **fields)
        tensor.magnitude = _root_mean_square(tensor.real())
        return tensor

    def weights(self, shape, dtype, axis=None, **fields):
        """Random weights as the converter stores them, with scales along `axis` if one is given."""
        if storage(dtype).kind == "f":
            return self.random_constant(shape, dtype, low=-0.5, high=0.5, **fields)
        low, high = limits(dtype)
        scale = self.rng.scale(self.rng.log_uniform(0.1, 2) / (high - low))
        if dtype == "uint8":
            q = Quantization(scale, self.rng.between(low, high))
            return self.random_constant(shape, dtype, q, **fields)
        if axis is not None:
            scale = np.float32(
                [self.rng.scale(s) for s in scale * self.rng.uniform(0.3, 1.5, shape[axis])]
            )
        q = Quantization(scale, 0, (axis or 0) % len(shape))
        return self.random_constant(shape, dtype, q, low=-high, **fields)

    def bias(self, count, dtype, x, weights):
        """A random bias, as large as a few of the products of `x` and `weights`."""
        most = 3 * x.magnitude * weights.magnitude
        if storage(dtype).kind == "f":
            return self.random_constant([count], dtype, low=-most, high=most)
        scale = np.float32(x.q.scale) * np.float32(weights.q.scale)
        most = math.ceil(most / np.mean(scale))
        return self.random_constant([count], dtype, Quantization(scale), low=-most, high=most)

    def absent(self, bias):
        """Leaves out an operator's last input. LiteRT often demands one, so it gets zeros."""
        bias.values[...] = 0
        bias.absent = self.rng.pick("marked", "dropped")
        return bias

    def result(self, dtype, magnitude, shape=None, **fields):
        """A tensor for results of about ±`magnitude`, quantised to fit them if its type is."""
        q = self.rng.fit(dtype, magnitude)
        return self.tensor(dtype, q, shape, magnitude=magnitude, **fields)

    def sums(self, dtype, x, weights, terms, shape=None, **fields):
        """A result() whose values each add up `terms` products of `x` and `weights`, and a bias."""
        magnitude = x.magnitude * weights.magnitude * math.sqrt(terms + 3)
        return self.result(dtype, magnitude, shape, **fields)

    def shape_of(self, tensor):
        """The shape of a result in the main graph, for building the next layer on it."""
        if tensor.shape is None:
            outputs, self.main.outputs = self.main.outputs, [tensor]
            result = self.run_litert(steps=1)
            self.main.outputs = outputs
            tensor.shape = result.shapes[0, tensor.index]
        return tensor.shape

    def distrust(self, peer, reason):
        """Rules out "tflm" or "litert" as this case's oracle, because of a fault that it has."""
        assert peer in ("tflm", "litert")
        self.distrusted[peer] = reason

    def distrust_both(self, reason):
        self.distrust("tflm", reason)
        self.distrust("litert", reason)

    def expect(self, function):
        """The oracle where no peer is. It maps each invocation's inputs, in turn, to outputs."""
        self.expectation = function

    def tolerate(self, reason, *, steps=0, relative=cases.FLOAT_TOLERANCE):
        """Widens cases.tolerance(). Integers from TFLM must match exactly all the same."""
        assert reason
        self.allowance = {"steps": steps, "relative": relative}

    def run_litert(self, steps):
        model, output_count = serialize(self, "litert"), len(self.main.outputs)
        return peers.litert(model, self.feed(), steps, output_count, self.optimized_litert)

    def run_tflm(self, steps):
        return peers.tflm(serialize(self, "tflm"), self.feed(), steps, len(self.main.outputs))

    def feed(self):
        """For each input, its data in every invocation."""
        for source, drawn in self._sources:
            drawn.extend(source() for _ in range(self.steps - len(drawn)))
        return [np.stack(drawn[: self.steps]) for _, drawn in self._sources]
