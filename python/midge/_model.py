"""A model as a function of NumPy arrays."""

import copy
import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._accelerators import Delegate, Fallback, Placement, placement_of
from ._engine import Engine, Settings
from ._model_file import (
    Array,
    ModelSource,
    Shape,
    Shapes,
    declared_shape,
    dtype_of,
    each_shape,
    fits,
    needs_shape,
    open_model,
    quantization_of,
    signature_of,
)
from ._native import Call, StateUse
from ._values import TensorInfo, first_rows, mismatch, to_real, to_stored


def load(
    model: ModelSource,
    *,
    signature: str | None = None,
    shape: Shapes | None = None,
    dequantize: bool = True,
    stateful: bool | None = None,
    threads: int = 1,
    delegates: Iterable[Delegate] = (),
    fallback: Fallback = "partial",
) -> "Model":
    """Loads a .tflite file, the C array that holds one, or the converter's bytes.

    `shape` is the input's, or a list with one for each input. Without `dequantize`, outputs are the
    stored values. `stateful` is whether each sample starts from the last one's state. By default it
    does, unless the model takes a whole sequence at once. `fallback` is how much of the model the
    delegates may leave to the CPU.
    """
    file = open_model(model)
    subgraph = None if signature is None else signature_of(file, signature)[0]
    settings = Settings(threads, tuple(delegates), fallback, only_subgraph=subgraph)
    shapes = None if shape is None else each_shape(shape)
    return Model(Engine(file, settings), shapes, dequantize, stateful)


class Model:
    """What load() returns."""

    def __init__(
        self, engine: Engine, shapes: list[Shape] | None, dequantize: bool, stateful: bool | None
    ) -> None:
        self._engine = engine
        self._subgraph = subgraph = engine.settings.only_subgraph or 0
        self._shapes = shapes
        self._dequantize = dequantize
        self._stateful = stateful

        file = engine.file
        named = (names for graph, *names in file.signatures().values() if graph == subgraph)
        input_names, output_names = next(named, ({}, {}))
        self.inputs = self._describe("input", file.inputs(subgraph), input_names, None)
        if shapes is not None:
            self.inputs = _reshaped(self.inputs, shapes)
        # Without a shape for an open height or width, the load waits for the first arrays.
        output_shapes = None
        if shapes or not any(needs_shape(file.tensor(subgraph, k)) for k in file.inputs(subgraph)):
            engine.load(subgraph, dict(enumerate(shapes or ())))
            output_shapes = [layout.shape for layout in engine.endpoints(subgraph).outputs]
        self.outputs = self._describe("output", file.outputs(subgraph), output_names, output_shapes)

    def __call__(self, /, *arrays: ArrayLike, **named: ArrayLike) -> Any:
        """Runs the model, without the GIL. Gives an array, or a dict of several by their names.

        Floats are quantised for the model. If it takes a batch of 1, it can be given any number.
        An output whose rows depend on the data then comes as a list, with an array for each sample.
        Arrays with one extra leading axis are successive invocations, and outputs get that axis.
        """
        inputs = self._arrange(arrays, named)
        are_steps = self._have_extra_axis(inputs)
        shapes, samples = self._split_steps(inputs) if are_steps else self._split(inputs)
        for position, tensor in enumerate(self.inputs):
            inputs[position] = to_stored(inputs[position], tensor)
        engine = self._engine
        with engine.lock:
            self._load(shapes)
            layouts = engine.endpoints(self._subgraph).outputs
            outputs = [
                np.empty((samples, *shape) if are_steps else _repeated(shape, samples), dtype)
                for dtype, shape in layouts
            ]
            resets = self._prepare_state(are_steps)
            rows = Call(engine.session, self._subgraph, inputs, outputs, samples).run(resets)
        results: dict[str, Array | list[Array]] = {}
        for position, (stored, tensor) in enumerate(zip(outputs, self.outputs, strict=True)):
            values = to_real(stored, tensor) if self._dequantize else stored
            results[tensor.name] = values
            if position in rows:
                padded = values.reshape(samples, *layouts[position].shape)
                axis, counts = rows[position]
                each = [first_rows(x, axis, n) for x, n in zip(padded, counts, strict=True)]
                results[tensor.name] = each[0] if samples == 1 and not are_steps else each
        return results[self.outputs[0].name] if len(results) == 1 else results

    @property
    def stateful(self) -> bool | None:
        """Whether each sample starts from the last one's state. None if that is not known yet."""
        with self._engine.lock:
            if self._stateful is not None or not self._engine.loaded:
                return self._stateful
            use = self._engine.state_use()
            return None if use is StateUse.unclear else use is StateUse.streaming

    def reset(self) -> None:
        """Returns all of the model's state to what it was at the start."""
        with self._engine.lock:
            if self._engine.loaded:
                self._engine.session.reset()

    def seed(self, value: int) -> None:
        """Starts the random layers on the sequence of `value`, until the next reset."""
        with self._engine.lock:
            self._engine.seed(value)

    def placement(self) -> Placement:
        """Where each operator runs, and why."""
        with self._engine.lock:
            if not self._engine.loaded:
                raise ValueError(
                    f"The model leaves a size open, in {', '.join(map(str, self.inputs))}. "
                    "Give load() a `shape`, or call the model first."
                )
            return placement_of(self._engine.session)

    def __copy__(self) -> "Model":
        return Model(copy.copy(self._engine), self._shapes, self._dequantize, self._stateful)

    def __repr__(self) -> str:
        inputs, outputs = (", ".join(map(str, side)) for side in (self.inputs, self.outputs))
        return f"<midge.Model ({inputs}) -> ({outputs})>"

    def _describe(
        self,
        role: str,
        indices: list[int],
        signature: Mapping[str, int],
        shapes: Sequence[Shape] | None,
    ) -> tuple[TensorInfo, ...]:
        stored = [self._engine.file.tensor(self._subgraph, index) for index in indices]
        name_of = {index: name for name, index in signature.items()}
        names = [name_of.get(k, tensor.name) for k, tensor in zip(indices, stored, strict=True)]
        if "" in names or len(set(names)) < len(names):
            names = [f"{role}_{position}" for position in range(len(names))]

        def shape_of(position: int) -> Shape:
            declared = declared_shape(stored[position])
            # The file's may be stale, or open where `shape` has settled it.
            if shapes and (self._shapes or not fits(shapes[position], declared)):
                return shapes[position]
            return tuple(declared)

        return tuple(
            TensorInfo(names[k], dtype_of(tensor.type), shape_of(k), *quantization_of(tensor))
            for k, tensor in enumerate(stored)
        )

    def _arrange(self, arrays: Sequence[ArrayLike], named: Mapping[str, ArrayLike]) -> list[Array]:
        """The arguments, in the model's order."""
        names = [tensor.name for tensor in self.inputs]
        rest = names[len(arrays) :]
        if len(arrays) > len(names) or named.keys() != set(rest):
            raise TypeError(
                f"The model takes {names}, and was given {len(arrays)} by position and "
                f"{list(named)} by name."
            )
        return [np.asarray(value) for value in (*arrays, *(named[name] for name in rest))]

    def _load(self, shapes: Sequence[Shape]) -> None:
        try:
            self._engine.load(self._subgraph, dict(enumerate(shapes)))
        except RuntimeError as error:
            # The converter leaves a batch open even if a recurrent layer has state for one sample.
            singles = [
                (1, *shape[1:]) if len(shape) > 1 and tensor.shape[0] == -1 else shape
                for shape, tensor in zip(shapes, self.inputs, strict=True)
            ]
            if singles == list(shapes):
                raise
            fix = f"To run the samples one at a time, give load() shape={singles}."
            raise RuntimeError(f"{error}\n{fix}") from None

    def _prepare_state(self, are_steps: bool) -> bool:
        """Says whether each invocation of this call needs a reset first."""
        if self._stateful is not None:
            return not self._stateful
        use = self._engine.state_use()
        if use is StateUse.unclear and not are_steps:
            raise ValueError(
                "The model keeps state, and its layers do not tell whether it takes a stream or "
                "whole sequences. Give load() stateful=True if each sample continues the last, or "
                "stateful=False if they are independent."
            )
        if use is StateUse.whole_sequences and are_steps:
            self._engine.session.reset()  # No call depends on another, though these steps do.
        return use is StateUse.whole_sequences and not are_steps

    def _have_extra_axis(self, arrays: Sequence[Array]) -> bool:
        return bool(arrays) and all(
            array.ndim > 0 and fits(array.shape[1:], tensor.shape)
            for array, tensor in zip(arrays, self.inputs, strict=True)
        )

    def _split_steps(self, arrays: Sequence[Array]) -> tuple[list[Shape], int]:
        """As _split(), for arrays with the extra axis."""
        steps = len(arrays[0])
        for array, tensor in zip(arrays, self.inputs, strict=True):
            if len(array) != steps:
                raise mismatch(tensor, array, f"Give it as many steps as the first, {steps}.")
        return [array.shape[1:] for array in arrays], steps

    def _split(self, arrays: Sequence[Array]) -> tuple[list[Shape], int]:
        """The shapes of one invocation's inputs, and how many invocations the arrays hold."""
        takes_rows = all(tensor.shape[:1] == (1,) for tensor in self.inputs)
        samples = len(arrays[0]) if takes_rows and arrays and arrays[0].ndim else 1
        for array, tensor in zip(arrays, self.inputs, strict=True):
            wanted = (samples, *tensor.shape[1:]) if takes_rows else tensor.shape
            if fits(array.shape, wanted):
                continue
            if takes_rows and fits(array.shape[1:], wanted[1:]):
                raise mismatch(tensor, array, f"Give it as many samples as the first, {samples}.")
            raise mismatch(tensor, array, "Reshape it, with the samples along the first axis.")
        return [(1, *array.shape[1:]) if takes_rows else array.shape for array in arrays], samples


def _reshaped(inputs: Sequence[TensorInfo], shapes: Sequence[Shape]) -> tuple[TensorInfo, ...]:
    if len(shapes) != len(inputs) or any(size < 1 for shape in shapes for size in shape):
        raise ValueError(
            f"The model takes {', '.join(map(str, inputs))}, and `shape` gave {list(shapes)}. "
            "Give a shape for each input, with sizes from 1 up."
        )
    pairs = zip(inputs, shapes, strict=True)
    return tuple(dataclasses.replace(tensor, shape=shape) for tensor, shape in pairs)


def _repeated(shape: Shape, samples: int) -> Shape:
    if shape[:1] == (1,):
        return (samples, *shape[1:])
    return shape if samples == 1 else (samples, *shape)
