"""Models whose layers have many shapes, so that a fit can tell each unit of work from the others.

Building firmware takes longer than running it, so one model holds many layers, side by side.
"""

import importlib
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
# The tests have no annotations, and the type checker does not follow this kind of import.
builder, case, draws, recurrent, registry, serializer = (
    importlib.import_module(f"tests.differential.{name}")
    for name in ("builder", "case", "draws", "families.recurrent", "registry", "serialize")
)

MOST_PRODUCTS = 120_000
MOST_WEIGHTS = 6_000
MOST_VALUES = 5_000

Tensor = Any
Shape = list[int]


class Layers:
    """Each method adds a layer. Those that take no tensor draw a shape, and add an input too."""

    def __init__(self, scheme: str, *seed: int) -> None:
        self.rng = draws.Random(np.random.PCG64([*scheme.encode(), *seed]))
        self.rng.decimal_scales = False
        self.b = case.Case(self.rng)
        self.scheme = registry.Scheme(scheme)

    def size(self, low: int, high: int) -> int:
        return round(float(self.rng.log_uniform(low, high)))

    def channels(self) -> int:
        """Mostly those of real networks, which fill whole vectors."""
        return int(self.rng.pick(8 * self.size(1, 16), 16 * self.size(1, 8), self.size(1, 40)))

    def image(self, channels: int) -> Shape:
        """Often no higher than a pipeline's band, where the cost of a call shows."""
        while True:
            shape = [1, self.size(1, 16), self.size(1, 48), channels]
            if math.prod(shape) <= MOST_VALUES:
                return shape

    def input(self, shape: Shape) -> Tensor:
        return self.b.input(shape, self.scheme.dtype)

    def weighted(self, name: str, x: Tensor, weights: Shape, shape: Shape, **options: Any) -> Any:
        axis = 3 if name == "DEPTHWISE_CONV_2D" else 0
        is_by_channel = len(weights) == 4 or self.rng.chance()
        w = self.b.weights(weights, self.scheme.weights, axis if is_by_channel else None)
        bias = self.b.bias(shape[-1], self.scheme.bias, x, w)
        y = self.b.sums(x.dtype, x, w, math.prod(weights) // shape[-1], shape)
        if x.dtype != "float32":  # As in a trained model, the multipliers only shift right.
            y.q.scale = max(y.q.scale, 8 * float(x.q.scale * np.max(w.q.scale)))
        options["activation"] = self.rng.pick("NONE", "RELU", "RELU")
        if x.dtype in ("int8", "uint8") and options["activation"] == "RELU":
            y.q.zero_point = int(np.iinfo(x.dtype).min)
        inputs = [shape, w, x, bias] if name == "TRANSPOSE_CONV" else [x, w, bias]
        return self.b.op(name, inputs, y, **options)

    def window(self, kernels: list[Shape], depthwise: bool) -> tuple[Shape, Shape, Shape, Any]:
        """The shapes of an input, a filter and an output, and the options."""
        while True:
            kernel = self.rng.pick(*kernels)
            is_first = not depthwise and kernel != [1, 1] and self.rng.chance(0.3)
            inputs = self.rng.pick(1, 3) if is_first else self.channels()
            outputs = inputs if depthwise else self.channels()
            source = self.image(inputs)
            stride = self.rng.pick(1, 1, 2) if kernel != [1, 1] or self.rng.chance(0.2) else 1
            padding = self.rng.pick("SAME", "SAME", "VALID")
            lost = [k - 1 if padding == "VALID" else 0 for k in kernel]
            size = [-((cut - n) // stride) for n, cut in zip(source[1:3], lost, strict=True)]
            weights = [1 if depthwise else outputs, *kernel, inputs]
            if (
                min(size) > 0
                and math.prod(weights) <= MOST_WEIGHTS
                and math.prod(weights + size) <= MOST_PRODUCTS
            ):
                options = {"padding": padding, "stride_h": stride, "stride_w": stride}
                return source, weights, [1, *size, outputs], options

    def any_kernel(self) -> Shape:
        return [self.size(1, 10), self.size(1, 6)]

    def conv(self) -> Tensor:
        kernels = [[1, 1], [1, 1], [3, 3], [3, 3], [1, 3], self.any_kernel()]
        source, weights, shape, options = self.window([self.rng.pick(*kernels)], False)
        return self.weighted("CONV_2D", self.input(source), weights, shape, **options)

    def depthwise(self) -> Tensor:
        kernels = [[3, 3], [3, 3], [3, 3], [5, 5], self.any_kernel(), [self.size(3, 15), 1]]
        source, weights, shape, options = self.window([self.rng.pick(*kernels)], True)
        if self.rng.chance(0.15):
            source[3] //= self.rng.pick(*(n for n in (1, 2, 8, source[3]) if source[3] % n == 0))
        options["depth_multiplier"] = shape[3] // source[3]
        return self.weighted("DEPTHWISE_CONV_2D", self.input(source), weights, shape, **options)

    def transposed(self) -> Tensor:
        kernels = [[2, 2], [3, 3], [3, 4], [1, self.size(2, 8)]]
        shape, weights, source, options = self.window([self.rng.pick(*kernels)], False)
        weights = [shape[3], *weights[1:3], source[3]]
        return self.weighted("TRANSPOSE_CONV", self.input(source), weights, shape, **options)

    def transposed_sound(self) -> Tensor:
        """A decoder of sound stretches a few samples of many channels."""
        stride, samples = self.size(2, 5), self.size(1, 8)
        x = self.input([1, 1, samples, 8 * self.size(2, 12)])
        weights = [8 * self.size(1, 4), 1, self.rng.between(stride, 2 * stride), x.shape[3]]
        shape = [1, 1, (samples - 1) * stride + weights[2], weights[0]]
        valid = {"padding": "VALID", "stride_h": 1, "stride_w": stride}
        return self.weighted("TRANSPOSE_CONV", x, weights, shape, **valid)

    def transposed_deep(self) -> Tensor:
        """So many channels that the products outweigh what each piece costs."""
        size, channels = [self.rng.between(1, 4), self.size(4, 10)], 16 * self.size(2, 8)
        weights = [8 * self.size(1, 3), self.rng.between(1, 3), self.rng.between(2, 4), channels]
        same = {"padding": "SAME", "stride_h": min(weights[1], 2), "stride_w": 2}
        shape = [1, size[0] * min(weights[1], 2), size[1] * 2, weights[0]]
        return self.weighted(
            "TRANSPOSE_CONV", self.input([1, *size, channels]), weights, shape, **same
        )

    def lstm(self) -> Tensor:
        x = self.input([1, self.size(1, 12), self.size(2, 48)])
        form = recurrent.lstm_form(self.rng, ())
        form.cells = form.size = self.rng.pick(4 * self.size(1, 10), self.size(4, 40))
        options = {"time_major": False, "activation": "TANH", "cell_clip": 10.0}
        name = "UNIDIRECTIONAL_SEQUENCE_LSTM"
        return recurrent.lstm_over(self.b, self.rng, self.scheme, name, form, x, 1, options)

    def svdf(self) -> Tensor:
        x = self.input([1, 4 * self.size(2, 24)])
        sizes = 4 * self.size(2, 16), 1, self.size(4, 32)
        return recurrent.svdf_over(self.b, self.rng, self.scheme, x, *sizes, {})

    def dense_of(self, x: Tensor, units: int) -> Tensor:
        return self.weighted("FULLY_CONNECTED", x, [units, math.prod(x.shape)], [1, units])

    def dense(self) -> Tensor:
        depth = self.rng.pick(self.size(1, 600), 16 * self.size(1, 40))
        return self.dense_of(self.input([1, depth]), self.size(1, min(MOST_WEIGHTS // depth, 128)))

    def small_dense(self) -> Tensor:
        return self.dense_of(self.input([1, self.size(1, 16)]), self.size(1, 16))

    def narrow_conv(self) -> Tensor:
        """As on the few axes of a motion sensor, where most windows reach outside the image."""
        x = self.input([1, self.size(4, 48), self.size(1, 4), self.size(1, 8)])
        weights = [self.rng.pick(8, 16), self.size(2, 6), self.size(1, 3), x.shape[3]]
        same = {"padding": "SAME", "stride_h": 1, "stride_w": 1}
        return self.weighted("CONV_2D", x, weights, [*x.shape[:3], weights[0]], **same)

    def spectrogram_filter(self) -> Tensor:
        """Large windows over one channel. Converters write that as either kind of convolution."""
        size, stride = [self.size(4, 24), self.size(8, 40)], self.rng.pick(1, 2, 2)
        kernel, channels = [self.size(3, 10), self.size(3, 8)], self.rng.pick(4, 8, 8, 16, 32)
        shape = [1, *(-(-n // stride) for n in size), channels]
        same = {"padding": "SAME", "stride_h": stride, "stride_w": stride}
        x = self.input([1, *size, 1])
        if self.rng.chance(0.3):
            return self.weighted("CONV_2D", x, [channels, *kernel, 1], shape, **same)
        weights = [1, *kernel, channels]
        return self.weighted(
            "DEPTHWISE_CONV_2D", x, weights, shape, depth_multiplier=channels, **same
        )

    def motion_filter(self) -> Tensor:
        """A small window over one channel of a sensor's axes, as the older converters write it."""
        size, kernel = [self.size(16, 128), self.size(2, 6)], [self.size(2, 6), self.size(1, 3)]
        channels = self.rng.pick(4, 8, 8, 16)
        same = {"padding": "SAME", "stride_h": 1, "stride_w": 1, "depth_multiplier": channels}
        x, weights = self.input([1, *size, 1]), [1, *kernel, channels]
        return self.weighted("DEPTHWISE_CONV_2D", x, weights, [1, *size, channels], **same)

    def conv_1d(self) -> Tensor:
        """Keras writes a Conv1D as one long row."""
        length, taps = self.size(24, 160), self.rng.pick(3, 3, 5, 7, 9)
        is_depthwise = self.rng.chance(0.4)
        inputs = 8 * self.size(1, 4) if is_depthwise or self.rng.chance() else self.size(1, 9)
        outputs = inputs if is_depthwise else 8 * self.size(1, 4)
        padding = self.rng.pick("SAME", "VALID")
        shape = [1, 1, length - (taps - 1 if padding == "VALID" else 0), outputs]
        options: dict[str, Any] = {"padding": padding, "stride_h": 1, "stride_w": 1}
        x = self.input([1, 1, length, inputs])
        if not is_depthwise:
            return self.weighted("CONV_2D", x, [outputs, 1, taps, inputs], shape, **options)
        weights = [1, 1, taps, inputs]
        return self.weighted("DEPTHWISE_CONV_2D", x, weights, shape, depth_multiplier=1, **options)

    def narrow_pool(self) -> Tensor:
        shape, kernel = [1, self.size(4, 40), 1, 8 * self.size(1, 3)], [3, self.size(1, 3)]
        x = self.input([1, shape[1] * kernel[0], kernel[1], shape[3]])
        options = {"filter_height": kernel[0], "filter_width": kernel[1], "padding": "VALID"}
        y = self.b.like(x, shape)
        return self.b.op("MAX_POOL_2D", [x], y, stride_h=kernel[0], stride_w=kernel[1], **options)

    def gate(self) -> Tensor:
        """What an unrolled recurrent layer does with its short vectors."""
        x = self.input([1, self.size(8, 400)])
        name = self.rng.pick("LOGISTIC", "TANH", "SUB", "MUL", "QUANTIZE" if x.q else "ADD")
        if name not in ("LOGISTIC", "TANH"):
            others = [] if name == "QUANTIZE" else [self.input(x.shape)]
            return self.b.op(name, [x, *others], self.b.result(x.dtype, 4 * x.magnitude, x.shape))
        steps = 256 if name == "LOGISTIC" else 128
        q = builder.Quantization(1 / steps, 128 - steps) if x.q else None
        return self.b.op(name, [x], self.b.tensor(x.dtype, q, x.shape))

    def pool(self) -> Tensor:
        source, (_, *kernel, _), shape, options = self.window([[2, 2], [2, 2], [3, 3]], True)
        if self.rng.chance(0.3):
            kernel, shape, options["padding"] = source[1:3], [1, 1, 1, source[3]], "VALID"
        x = self.input(source)
        name = self.rng.pick("MAX_POOL_2D", "AVERAGE_POOL_2D")
        options |= {"filter_height": kernel[0], "filter_width": kernel[1]}
        return self.b.op(name, [x], self.b.like(x, shape), **options)

    def any_input(self) -> Tensor:
        return self.input(self.image(self.channels()))

    def mean_of(self, x: Tensor) -> Tensor:
        return self.b.op("MEAN", [x, [1, 2]], self.b.result(x.dtype, x.magnitude, [1, x.shape[3]]))

    def mean(self) -> Tensor:
        return self.mean_of(self.any_input())

    def arithmetic(self) -> Tensor:
        x = self.any_input()
        y = self.input(self.rng.pick(x.shape, x.shape, [x.shape[3]]))
        name = self.rng.pick("ADD", "MUL")
        magnitude = x.magnitude + y.magnitude if name == "ADD" else x.magnitude * y.magnitude
        return self.b.op(name, [x, y], self.b.result(x.dtype, 2 * magnitude, x.shape))

    def softmax(self) -> Tensor:
        x = self.input([self.rng.pick(1, self.size(1, 100)), self.size(2, 40)])
        scales = {"int8": (1 / 256, -128), "uint8": (1 / 256, 0), "int16": (1 / 32768, 0)}
        q = builder.Quantization(*scales[x.dtype]) if x.q else None
        return self.b.op("SOFTMAX", [x], self.b.tensor(x.dtype, q, x.shape), beta=1.0)

    def conversion(self) -> Tensor:
        x = self.any_input()
        if self.rng.chance():
            return self.b.op("DEQUANTIZE", [x], self.b.tensor("float32", None, x.shape))
        return self.b.op("QUANTIZE", [self.b.input(x.shape, "float32")], self.b.like(x, x.shape))

    def pad(self) -> Tensor:
        x = self.any_input()
        amounts = [[0, 0], *([self.rng.between(0, 2), 1] for _ in range(2)), [0, 0]]
        return self.b.op("PAD", [x, amounts], self.b.like(x, np.sum(amounts, 1) + x.shape))

    def concatenation(self) -> Tensor:
        x = self.any_input()
        y = self.b.input([*x.shape[:3], self.size(1, 32)], x.dtype, x.q)
        shape = [*x.shape[:3], x.shape[3] + y.shape[3]]
        return self.b.op("CONCATENATION", [x, y], self.b.like(x, shape), axis=3)

    def resize(self) -> Tensor:
        x = self.input([1, self.size(1, 6), self.size(2, 12), self.size(1, 48)])
        size = [2 * x.shape[1], 2 * x.shape[2]]
        name = self.rng.pick("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR")
        return self.b.op(name, [x, size], self.b.like(x, [1, *size, x.shape[3]]))

    def chain(self, width: int, head: Callable[[Tensor], Tensor]) -> Tensor:
        """Wide tensors between a small input and a small output, which compile to a pipeline."""
        size = [self.rng.between(14, 18), width]
        x = self.input([1, *size, 1])
        shape = [1, *size, self.rng.pick(16, 24)]
        same = {"padding": "SAME", "stride_h": 1, "stride_w": 1}
        x = self.weighted("CONV_2D", x, [shape[3], 3, 3, 1], shape, **same)
        weights = [1, 3, 3, shape[3]]
        x = self.weighted("DEPTHWISE_CONV_2D", x, weights, shape, depth_multiplier=1, **same)
        return head(self.weighted("CONV_2D", x, [shape[3], 1, 1, shape[3]], shape, **same))

    def spectrogram_chain(self) -> Tensor:
        """One large filter, whose rows a dense layer takes as they come."""
        size, kernel = [self.size(30, 50), self.size(10, 40)], [self.size(4, 10), self.size(3, 8)]
        shape = [1, *(-(-n // 2) for n in size), self.rng.pick(8, 16)]
        same = {"padding": "SAME", "stride_h": 2, "stride_w": 2}
        x = self.weighted(
            "CONV_2D", self.input([1, *size, 1]), [shape[3], *kernel, 1], shape, **same
        )
        return self.dense_of(x, self.size(2, 6))

    def pooled_chain(self) -> Tensor:
        """A convolution, whose rows a pool takes as they come."""
        size, reach = [self.size(24, 96), self.size(2, 12)], self.rng.between(2, 3)
        x = self.input([1, *size, self.rng.pick(1, 3)])
        weights = [self.rng.pick(8, 16), self.rng.between(3, 5), 3, x.shape[3]]
        same = {"padding": "SAME", "stride_h": 1, "stride_w": 1}
        x = self.weighted("CONV_2D", x, weights, [1, *size, weights[0]], **same)
        window = {"filter_height": reach, "filter_width": 2, "stride_h": reach, "stride_w": 2}
        y = self.b.like(x, [1, size[0] // reach, size[1] // 2, weights[0]])
        return self.b.op("MAX_POOL_2D", [x], y, padding="VALID", **window)

    def tiny_network(self) -> Tensor:
        """So quick that what an invocation costs outside its layers shows."""
        x = self.input([1, self.size(1, 12)])
        for _ in range(self.rng.between(1, 3)):
            x = self.dense_of(x, 4 * self.size(1, 6))
        return self.dense_of(x, self.size(1, 4))

    def model(self, outputs: list[Tensor]) -> bytes:
        self.b.main.outputs = outputs
        return bytes(serializer.serialize(self.b))


def side_by_side(scheme: str, *seed: int, **counts: int) -> bytes:
    layers = Layers(scheme, *seed)
    return layers.model([getattr(layers, kind)() for kind in counts for _ in range(counts[kind])])


def chains(width: int) -> bytes:
    layers = Layers("int8", width)
    heads = [layers.mean_of, lambda x: layers.dense_of(x, layers.size(2, 12))]
    return layers.model([layers.chain(width, head) for head in heads])


def sample_models() -> Iterator[tuple[str, bytes, bool]]:
    """Each with a name, and whether it is for pipelines alone."""
    few = {"mean": 6, "softmax": 5, "transposed": 20, "small_dense": 12, "narrow_conv": 12}
    rest = {"arithmetic": 24, "conversion": 8, "pad": 8, "concatenation": 8, "resize": 10}
    yield (
        "int8",
        side_by_side(
            "int8", spectrogram_filter=20, conv=130, depthwise=90, dense=30, pool=30, **few, **rest
        ),
        False,
    )
    for scheme in ("int16", "float32"):
        model = side_by_side(scheme, conv=40, depthwise=24, dense=14, pool=14, arithmetic=8, **few)
        yield scheme, model, False
    yield "uint8", side_by_side("uint8", conv=24, depthwise=14, dense=6, pool=6), False
    yield "hybrid", side_by_side("hybrid", conv=16, depthwise=8, dense=8), False
    for scheme in ("int8", "int16", "float32"):
        model = side_by_side(scheme, 1, lstm=12, transposed_sound=10, small_dense=12)
        yield f"sequences_{scheme}", model, False
        sensors = {"motion_filter": 10, "conv_1d": 16, "narrow_pool": 6}
        gates = {} if scheme == "int16" else {"gate": 40}
        filters = {} if scheme == "int8" else {"spectrogram_filter": 16}
        yield f"sensors_{scheme}", side_by_side(scheme, 2, **sensors, **gates, **filters), False
    yield "svdf", side_by_side("int8", svdf=20), False
    sound = {"svdf": 40, "spectrogram_filter": 30, "small_dense": 20, "transposed_deep": 8}
    yield "sound_int8", side_by_side("int8", 3, **sound), False
    yield "sound_int16", side_by_side("int16", 3, transposed_deep=12), False
    for width in 4, 9, 32:
        yield f"chains_{width}", chains(width), True
    for seed in range(3):
        yield f"tiny_{seed}", side_by_side("int8", seed, tiny_network=1), False
        yield f"spectrogram_{seed}", side_by_side("int8", seed, spectrogram_chain=1), True
        for scheme in ("int8", "float32"):
            yield f"pooled_{scheme}_{seed}", side_by_side(scheme, seed, pooled_chain=1), True
