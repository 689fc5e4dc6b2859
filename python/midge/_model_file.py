"""Opens a model, and describes its tensors as LiteRT does."""

import operator
import os
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._native import ModelFile, StoredTensor

AnyPath = str | os.PathLike[str]
ModelBytes = bytes | bytearray | memoryview
ModelSource = AnyPath | ModelBytes
Array = NDArray[Any]
Shape = tuple[int, ...]
Shapes = Sequence[SupportsIndex] | Sequence[Sequence[SupportsIndex]]  # One, or one for each input.

# The types that NumPy lacks, or knows by another name.
_STAND_INS: dict[str, type[np.generic]] = {
    "string": np.bytes_,
    "resource": np.object_,
    "variant": np.object_,
    "unknown": np.object_,
    "bfloat16": np.uint16,
    "int4": np.int8,
    "int2": np.int8,
    "uint4": np.uint8,
}


class QuantizationParameters(TypedDict):
    scales: NDArray[np.float32]
    zero_points: NDArray[np.int32]
    quantized_dimension: int
    block_size: int


class TensorDetails(TypedDict):
    name: str
    index: int
    shape: NDArray[np.int32]
    shape_signature: NDArray[np.int32]
    dtype: type[np.generic]
    quantization: tuple[float, int]
    quantization_parameters: QuantizationParameters
    sparsity_parameters: dict[str, Any]


def open_model(model: ModelSource) -> ModelFile:
    if isinstance(model, ModelBytes):
        return ModelFile(bytes(model))
    return ModelFile.read(os.fsencode(model))


def signature_of(file: ModelFile, key: str | None) -> tuple[int, dict[str, int], dict[str, int]]:
    """Its subgraph, and its inputs and outputs by name. None stands for the only signature."""
    signatures = file.signatures()
    if key is None and len(signatures) == 1:
        (key,) = signatures
    if key not in signatures:
        raise ValueError(f"The model's signatures are {list(signatures)}, and {key!r} was given.")
    return signatures[key]


def dtype_of(type_name: str) -> np.dtype[Any]:
    return np.dtype(_STAND_INS.get(type_name, type_name))


def describe(dtype: np.dtype[Any], shape: Sequence[int]) -> str:
    """Such as "int8 [1, 96, 96, 1]"."""
    return f"{dtype} {list(shape)}"


def declared_shape(stored: StoredTensor) -> list[int]:
    """With -1 for each axis that the model leaves open."""
    return stored.shape_signature or stored.shape


def needs_shape(stored: StoredTensor) -> bool:
    """Whether a size other than the batch is open, and the file has only a placeholder for it."""
    first = 1 if len(stored.shape) > 1 else 0
    sizes = list(zip(declared_shape(stored), stored.shape, strict=False))[first:]
    return any(declared < 0 and size <= 1 for declared, size in sizes)


def each_shape(shapes: Shapes) -> list[Shape]:
    given: list[Any] = list(shapes)
    try:
        nested = given if given and np.ndim(given[0]) else [given]
        return [tuple(map(operator.index, shape)) for shape in nested]
    except TypeError:
        raise ValueError(
            f"shape takes sizes such as (1, 96, 96, 1), or a list of shapes, not {shapes!r}."
        ) from None


def fits(shape: Sequence[int], declared: Sequence[int]) -> bool:
    return len(shape) == len(declared) and all(
        wanted in (size, -1) for size, wanted in zip(shape, declared, strict=True)
    )


def quantization_of(stored: StoredTensor) -> tuple[float, int]:
    """The scale and zero point, which are 0 unless one pair serves the whole tensor."""
    scales, zero_points = stored.scales, stored.zero_points
    return (scales[0], zero_points[0]) if len(scales) == len(zero_points) == 1 else (0.0, 0)


def details_of(stored: StoredTensor, index: int, shape: Sequence[int]) -> TensorDetails:
    return {
        "name": stored.name,
        "index": index,
        "shape": np.array(shape, np.int32),
        "shape_signature": np.array(stored.shape_signature or shape, np.int32),
        "dtype": dtype_of(stored.type).type,
        "quantization": quantization_of(stored),
        "quantization_parameters": {
            "scales": np.array(stored.scales, np.float32),
            "zero_points": np.array(stored.zero_points, np.int64).astype(np.int32),
            "quantized_dimension": stored.quantized_axis,
            "block_size": stored.block_size,
        },
        "sparsity_parameters": _lists_as_arrays(stored.sparsity),
    }


def _lists_as_arrays(fields: dict[str, Any]) -> dict[str, Any]:
    def convert(key: str, value: Any) -> Any:
        if key == "dim_metadata":
            return [_lists_as_arrays(level) for level in value]
        return np.array(value, np.int32) if isinstance(value, list) else value

    return {key: convert(key, value) for key, value in fields.items()}
