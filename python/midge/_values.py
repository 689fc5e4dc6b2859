"""Converts between the caller's arrays and the values that a tensor stores."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._model_file import Array, Shape, describe

# Adding a true half would round the float just below 0.5 up to 1.
_ALMOST_HALF = np.nextafter(np.float32(0.5), np.float32(0))


@dataclass(frozen=True)
class TensorInfo:
    """An input or an output. Its real values are scale * (stored - zero_point)."""

    name: str
    dtype: np.dtype[Any]
    shape: Shape  # With -1 for each axis that the model leaves open.
    scale: float  # 0 if it is not quantised.
    zero_point: int

    def __str__(self) -> str:
        # A name may hold controls that steer a terminal, or turn the line round.
        name = self.name if self.name.isprintable() else repr(self.name)
        return f"{name}: {describe(self.dtype, self.shape)}"


def mismatch(tensor: TensorInfo, array: Array, fix: str) -> ValueError:
    return ValueError(
        f"Input {tensor.name!r} takes {describe(tensor.dtype, tensor.shape)}, and was given "
        f"{describe(array.dtype, array.shape)}. {fix}"
    )


def to_stored(array: Array, tensor: TensorInfo) -> Array:
    if array.dtype.newbyteorder("=") == tensor.dtype:
        return np.asarray(array, tensor.dtype, order="C")
    if _is_quantized(tensor):
        # Integers could be real values or stored ones, such as pixels.
        if array.dtype.kind != "f":
            raise mismatch(
                tensor, array, f"Pass real values as floats, or stored ones as {tensor.dtype}."
            )
        return _quantize(array, tensor)
    both_integers = array.dtype.kind in "iu" and tensor.dtype.kind in "iu"
    if not (both_integers or np.can_cast(array.dtype, tensor.dtype, "same_kind")):
        raise mismatch(tensor, array, "Convert it with astype().")
    stored = array.astype(tensor.dtype, order="C")
    if both_integers and (stored != array).any():
        raise mismatch(tensor, array, f"It has values that {tensor.dtype} cannot hold.")
    return stored


def to_real(stored: Array, tensor: TensorInfo) -> Array:
    if not _is_quantized(tensor):
        return stored
    real = stored.astype(np.float32)
    real -= tensor.zero_point
    real *= tensor.scale
    return real


def _is_quantized(tensor: TensorInfo) -> bool:
    return tensor.scale != 0 and tensor.dtype.kind in "iu"


def _quantize(reals: Array, tensor: TensorInfo) -> Array:
    """As the QUANTIZE operator does it: in single precision, with halves away from zero."""
    steps = np.empty(reals.shape, np.float32)
    with np.errstate(over="ignore"):
        np.divide(reals, tensor.scale, out=steps, dtype=np.float32)
    steps += np.copysign(_ALMOST_HALF, steps)
    np.trunc(steps, out=steps)
    steps += tensor.zero_point

    least, most = float(steps.min(initial=np.inf)), float(steps.max(initial=-np.inf))
    if np.isnan(least):
        raise ValueError(f"Input {tensor.name!r} is {tensor.dtype}, which cannot hold NaN.")
    limits = np.iinfo(tensor.dtype)
    # The top of a calibrated range is often one step beyond the type. That is no news.
    if least < limits.min - 1 or most > limits.max + 1:
        low, high = (tensor.scale * (end - tensor.zero_point) for end in (limits.min, limits.max))
        warnings.warn(
            f"Values were clamped to the range of input {tensor.name!r}, {low:.4g} to {high:.4g}. "
            "Scale them as they were scaled for training.",
            RuntimeWarning,
            stacklevel=4,
        )
    # The greatest int32 has no float32, so wide types are clamped in double precision.
    wide = steps if limits.bits <= 16 else steps.astype(np.float64)
    return np.clip(wide, limits.min, limits.max, out=wide).astype(tensor.dtype)


def first_rows(array: Array, axis: int, rows: int) -> Array:
    """A view of a bounded tensor's true rows."""
    return array[(slice(None),) * axis + (slice(rows),)]
