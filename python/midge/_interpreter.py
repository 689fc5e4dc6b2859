"""The API of tflite_runtime.interpreter and ai_edge_litert.interpreter."""

import copy
import enum
import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _fork
from ._accelerators import Delegate, Fallback, Placement, placement_of
from ._engine import Engine, InputShapes, Layout, Settings
from ._model_file import (
    AnyPath,
    Array,
    ModelBytes,
    Shape,
    TensorDetails,
    describe,
    details_of,
    dtype_of,
    fits,
    open_model,
    signature_of,
)
from ._native import Call
from ._values import first_rows

_MAIN = 0


class OpResolverType(enum.Enum):
    """BUILTIN_REF chooses the portable kernels, and the others the fastest."""

    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


class Interpreter:
    """Runs a .tflite model, with the methods and the exceptions of LiteRT's Interpreter."""

    def __init__(
        self,
        model_path: AnyPath | None = None,
        model_content: ModelBytes | None = None,
        experimental_delegates: Iterable[Delegate] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: OpResolverType = OpResolverType.AUTO,
        experimental_preserve_all_tensors: bool = False,
        experimental_disable_delegate_clustering: bool = False,
        experimental_default_delegate_latest_features: bool = False,
        experimental_compress_quantization_zero_points: bool = False,
        experimental_disable_delegate_node_fusion: bool = False,
        experimental_force_delegate_node_profiling: bool = False,
        *,
        fallback: Fallback = "partial",
    ) -> None:
        """`fallback` is how much of the model the delegates may leave to the CPU.

        The five arguments before it tune LiteRT's own workings, and change nothing here.
        """
        if model_path and model_content:
            raise ValueError("Give `model_path` or `model_content`, not both.")
        if not (model := model_path or model_content):
            raise ValueError("`model_path` or `model_content` must be given, and not be empty.")
        if model_content and not isinstance(model_content, ModelBytes):
            raise TypeError(f"`model_content` must be bytes, not {type(model_content).__name__}.")
        settings = Settings(
            threads=1 if num_threads is None else num_threads,
            delegates=tuple(experimental_delegates or ()),
            fallback=fallback,
            portable=OpResolverType(experimental_op_resolver_type) is OpResolverType.BUILTIN_REF,
            keep_everything=experimental_preserve_all_tensors,
        )
        self._engine = Engine(open_model(model), settings)
        self._file = self._engine.file
        self._resized: dict[int, Shape] = {}  # What waits for allocate_tensors(), by input.
        # Inputs and outputs have arrays of their own, by subgraph and index. So the run can reuse
        # their memory in the arena, and what tensor() hands out depends on no session.
        self._arrays: dict[tuple[int, int], Array] = {}
        self._calls: dict[int, Call] = {}  # By subgraph, once the model is loaded.
        # For each subgraph that has run: what its Call said of its outputs' true rows.
        self._rows: dict[int, dict[int, tuple[int, list[int]]]] = {}
        if settings.delegates:  # Callers expect a delegate to fail here, if it is going to.
            self.allocate_tensors()

    def allocate_tensors(self) -> None:
        """Loads the model for the shapes of its inputs. Raises RuntimeError if it cannot run."""
        with self._engine.lock:
            self._allocate(_MAIN, {})

    def invoke(self) -> None:
        """Runs the model once, without the GIL."""
        # This is Engine.lock written out, since its two calls take as long as a small model.
        if _fork.is_waiting:
            _fork.give_way()
        with self._engine.bare_lock:
            if self._resized or _MAIN not in self._calls:
                raise RuntimeError("The model is not ready. Call allocate_tensors() first.")
            self._rows[_MAIN] = self._calls[_MAIN].run(False)

    def reset_all_variables(self) -> None:
        """Returns all of the model's state to what it was at the start."""
        with self._engine.lock:
            if self._engine.loaded:
                self._engine.session.reset()

    def seed(self, value: int) -> None:
        """Starts the random layers on the sequence of `value`. LiteRT has no such method."""
        with self._engine.lock:
            if not self._engine.loaded:
                self.allocate_tensors()
            self._engine.seed(value)

    def resize_tensor_input(
        self, input_index: int, tensor_size: ArrayLike, strict: bool = False
    ) -> None:
        """Gives an input another shape. With `strict`, only its open axes may change."""
        dims = np.array(tensor_size, np.int32)
        if dims.ndim != 1:
            raise ValueError(f"A shape is a list of sizes, not {dims.tolist()}.")
        shape = tuple(dims.tolist())
        inputs = self._file.inputs(_MAIN)
        if input_index not in inputs:
            raise RuntimeError(f"Tensor {input_index} cannot be resized: the inputs are {inputs}.")
        if any(size < 0 for size in shape):
            raise RuntimeError(f"The shape {list(shape)} has a negative size. Give each its value.")
        with self._engine.lock:
            details = self._details(_MAIN, input_index)
            allowed = details["shape_signature"].tolist()
            if strict and not fits(shape, allowed):
                raise RuntimeError(
                    f"{self._name(_MAIN, input_index)} has the shape {allowed}, and was given "
                    f"{list(shape)}. With `strict`, only an axis of -1 can be resized."
                )
            if shape != tuple(details["shape"]):
                self._resized[inputs.index(input_index)] = shape

    def set_tensor(self, tensor_index: int, value: ArrayLike) -> None:
        """Copies `value`, which must have the tensor's type and shape."""
        with self._engine.lock:
            self._store(_MAIN, tensor_index, np.asarray(value))

    def get_tensor(self, tensor_index: int, subgraph_index: int = _MAIN) -> Array:
        """A copy of the tensor's values."""
        with self._engine.lock:
            return self._view(subgraph_index, tensor_index).copy()

    def tensor(self, tensor_index: int) -> Callable[[], Array]:
        """A function that gives the tensor's values without a copy."""

        def view() -> Array:
            with self._engine.lock:
                return self._view(_MAIN, tensor_index).view()

        return view

    def get_input_details(self) -> list[TensorDetails]:
        return [self._details(_MAIN, index) for index in self._file.inputs(_MAIN)]

    def get_output_details(self) -> list[TensorDetails]:
        return [self._details(_MAIN, index) for index in self._file.outputs(_MAIN)]

    def get_tensor_details(self, subgraph_index: int = _MAIN) -> list[TensorDetails]:
        self._check_subgraph(subgraph_index)
        count = self._file.tensor_count(subgraph_index)
        return [self._details(subgraph_index, index) for index in range(count)]

    def num_subgraphs(self) -> int:
        return self._file.subgraph_count()

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        """The names of each signature's inputs and outputs."""
        return {
            key: {"inputs": sorted(inputs), "outputs": sorted(outputs)}
            for key, (_, inputs, outputs) in self._file.signatures().items()
        }

    def _get_full_signature_list(self) -> dict[str, dict[str, dict[str, int]]]:
        """The same with each tensor's index. It is private in LiteRT too, but PyCoral calls it."""
        return {
            key: {"inputs": inputs, "outputs": outputs}
            for key, (_, inputs, outputs) in self._file.signatures().items()
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        """The key can be left out if the model has just one signature."""
        return SignatureRunner(self, signature_key)

    def get_placement(self) -> Placement:
        """Where each operator runs, and why. LiteRT has no such method."""
        with self._engine.lock:
            self.allocate_tensors()
            return placement_of(self._engine.session)

    def __getstate__(self) -> tuple[Any, ...]:
        with self._engine.lock:
            values = {key: array.copy() for key, array in self._arrays.items()}
            return copy.copy(self._engine), dict(self._resized), values, dict(self._rows)

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        self._engine, self._resized, values, self._rows = pickled
        self._file = self._engine.file
        # Unpickled arrays may be read-only.
        self._arrays = {key: array.copy() for key, array in values.items()}
        self._calls = {}
        if self._engine.loaded:
            self._bind_arrays()

    def _is_allocated(self, subgraph: int) -> bool:
        return self._engine.has(subgraph) and not (subgraph == _MAIN and self._resized)

    def _allocate(self, subgraph: int, shapes: InputShapes) -> None:
        if subgraph == _MAIN:
            shapes = {**self._resized, **shapes}
        if self._engine.load(subgraph, shapes):
            self._rows = {}
            self._bind_arrays()
        if subgraph == _MAIN:
            self._resized = {}

    def _bind_arrays(self) -> None:
        """An array that still has the right shape is kept, with its values and its views."""

        def arrays_for(subgraph: int, indices: list[int], layouts: list[Layout]) -> list[Array]:
            for index, (dtype, shape) in zip(indices, layouts, strict=True):
                kept = self._arrays.get((subgraph, index))
                if kept is None or kept.shape != shape:
                    self._arrays[subgraph, index] = np.zeros(shape, dtype)
            return [self._arrays[subgraph, index] for index in indices]

        for subgraph in filter(self._engine.has, self._engine.entry_subgraphs()):
            inputs, outputs = self._engine.endpoints(subgraph)
            self._calls[subgraph] = Call(
                self._engine.session,
                subgraph,
                arrays_for(subgraph, self._file.inputs(subgraph), inputs),
                arrays_for(subgraph, self._file.outputs(subgraph), outputs),
                samples=1,
            )

    def _true_rows(self, subgraph: int, index: int) -> Array:
        """An input's or an output's array, without the rows that the last run left unused."""
        array = self._arrays[subgraph, index]
        for position, (axis, (rows,)) in self._rows.get(subgraph, {}).items():
            if self._file.outputs(subgraph)[position] == index:
                return first_rows(array, axis, rows)
        return array

    def _inner_tensor(self, subgraph: int, index: int) -> tuple[str, Shape, Array] | None:
        """The type, shape and bytes of any other tensor, if the session knows them."""
        if not (found := self._engine.session.tensor(subgraph, index)):
            return None
        (type_name, shape), data, bound = found
        if bound and subgraph in self._rows and self._engine.settings.keep_everything:
            axis, rows = bound
            data = data[: data.size // max(shape[axis], 1) * rows]
            shape = (*shape[:axis], rows, *shape[axis + 1 :])
        return type_name, shape, data

    def _run_signature(
        self, subgraph: int, inputs: Mapping[int, Array], outputs: Mapping[str, int]
    ) -> dict[str, Array]:
        order = self._file.inputs(subgraph)
        with self._engine.lock:
            self._allocate(subgraph, {order.index(k): array.shape for k, array in inputs.items()})
            for index, array in inputs.items():
                self._store(subgraph, index, array)
            self._rows[subgraph] = self._calls[subgraph].run(False)
            return {name: self._view(subgraph, index).copy() for name, index in outputs.items()}

    def _store(self, subgraph: int, index: int, value: Array) -> None:
        target = self._view(subgraph, index)
        if value.dtype != target.dtype or value.shape != target.shape:
            if value.dtype != target.dtype:
                fix = "Convert the array, or use midge.load(), which quantises floats for you."
            else:
                fix = "Reshape the array, or call resize_tensor_input() and allocate_tensors()."
            raise ValueError(
                f"{self._name(subgraph, index)} takes {describe(target.dtype, target.shape)}, "
                f"and was given {describe(value.dtype, value.shape)}. {fix}"
            )
        if not target.flags.writeable:
            raise ValueError(
                f"{self._name(subgraph, index)} cannot be set: only inputs and variables can."
            )
        target[...] = value

    def _view(self, subgraph: int, index: int) -> Array:
        usable = self._is_allocated(subgraph)
        if usable and (subgraph, index) in self._arrays:
            return self._true_rows(subgraph, index)

        self._check_tensor(subgraph, index)
        stored = self._file.tensor(subgraph, index)
        if usable and (found := self._inner_tensor(subgraph, index)):
            type_name, shape, data = found
            is_variable = (subgraph, index) in self._file.variables()
            if is_variable or self._engine.settings.keep_everything:
                data.flags.writeable = is_variable
                return self._as_array(subgraph, index, data, type_name, shape)
        if constant := self._file.constant(subgraph, index):
            data = np.frombuffer(constant, np.uint8)
            return self._as_array(subgraph, index, data, stored.type, tuple(stored.shape))

        if not usable:
            fix = "Call allocate_tensors() first."
        elif self._engine.settings.keep_everything:
            fix = "It is unused, a handle or inside a delegate: read another."
        else:
            fix = "To keep it, pass experimental_preserve_all_tensors=True."
        raise ValueError(f"{self._name(subgraph, index)} has no values. {fix}")

    def _as_array(
        self, subgraph: int, index: int, data: Array, type_name: str, shape: Shape
    ) -> Array:
        dtype = dtype_of(type_name)
        if dtype.hasobject or data.size != dtype.itemsize * math.prod(shape):
            raise ValueError(
                f"{self._name(subgraph, index)} is stored as packed or sparse {type_name}, which "
                "no NumPy array matches. Read the results of the layer that uses it."
            )
        return data.view(dtype).reshape(shape)

    def _details(self, subgraph: int, index: int) -> TensorDetails:
        stored = self._file.tensor(subgraph, index)
        inputs = self._file.inputs(subgraph)
        with self._engine.lock:
            if subgraph == _MAIN and index in inputs and inputs.index(index) in self._resized:
                shape = self._resized[inputs.index(index)]
            elif (subgraph, index) in self._arrays:
                shape = self._true_rows(subgraph, index).shape
            elif self._engine.loaded and (found := self._inner_tensor(subgraph, index)):
                _, shape, _ = found
            else:
                shape = tuple(stored.shape)
        return details_of(stored, index, shape)

    def _name(self, subgraph: int, index: int) -> str:
        return f"Tensor {index} ({self._file.tensor(subgraph, index).name!r})"

    def _check_subgraph(self, subgraph: int) -> None:
        count = self._file.subgraph_count()
        if operator.index(subgraph) not in range(count):
            raise ValueError(f"There is no subgraph {subgraph}: they are 0 to {count - 1}.")

    def _check_tensor(self, subgraph: int, index: int) -> None:
        self._check_subgraph(subgraph)
        count = self._file.tensor_count(subgraph)
        if operator.index(index) not in range(count):
            raise ValueError(f"There is no tensor {index}: they are 0 to {count - 1}.")


class SignatureRunner:
    """Runs one signature. Its inputs take the shapes of the arrays that it is called with."""

    def __init__(self, interpreter: Interpreter, signature_key: str | None = None) -> None:
        self._interpreter = interpreter
        self._subgraph, self._inputs, self._outputs = signature_of(interpreter._file, signature_key)

    def __call__(self, /, **inputs: ArrayLike) -> dict[str, Array]:
        if inputs.keys() != self._inputs.keys():
            raise ValueError(
                f"The signature takes {sorted(self._inputs)}, and was given {sorted(inputs)}."
            )
        arrays = {self._inputs[name]: np.asarray(value) for name, value in inputs.items()}
        return self._interpreter._run_signature(self._subgraph, arrays, self._outputs)

    def get_input_details(self) -> dict[str, TensorDetails]:
        return self._details(self._inputs)

    def get_output_details(self) -> dict[str, TensorDetails]:
        return self._details(self._outputs)

    def _details(self, indices: Mapping[str, int]) -> dict[str, TensorDetails]:
        details = self._interpreter._details
        return {name: details(self._subgraph, index) for name, index in indices.items()}
