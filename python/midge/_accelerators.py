"""Delegates, and where they leave each operator."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._model_file import AnyPath

Fallback = Literal["none", "partial", "full"]


class Delegate:
    """An opened plugin. Its users keep it alive, and a pickled one opens the plugin again."""

    def __init__(self, library: AnyPath, options: Mapping[str, object] | None = None) -> None:
        self._library = os.fspath(library)
        self._options = {str(key): str(value) for key, value in (options or {}).items()}
        self._plugin = _native.Delegate.load(self._library, self._options)

    def __reduce__(self) -> tuple[type["Delegate"], tuple[str, dict[str, str]]]:
        return type(self), (self._library, self._options)

    def __repr__(self) -> str:
        return f"Delegate({self._library!r}, {self._options})"


def load_delegate(library: AnyPath, options: Mapping[str, object] | None = None) -> Delegate:
    """Opens a plugin with TFLite's external-delegate ABI, such as libedgetpu.so.1.

    Raises OSError if the library cannot be loaded, and ValueError if it finds no device.
    """
    return Delegate(library, options)


@dataclass(frozen=True)
class LayerPlacement:
    subgraph: int
    index: int
    operator: str
    accelerator: str | None  # None on the CPU.
    partition: int | None
    macs: int | None  # None if the operator was compiled for the accelerator, which hides them.
    reason: str | None  # Why it stayed on the CPU.


@dataclass(frozen=True, repr=False)
class Placement:
    """Where each operator runs. It prints as a table."""

    layers: tuple[LayerPlacement, ...]
    accelerated_share: float | None  # Of the MACs, if they are all known.
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text


def placement_of(session: _native.Session) -> Placement:
    rows, share, text = session.placement()
    layers = tuple(
        LayerPlacement(
            graph, index, name, where or None, None if part < 0 else part, macs, why or None
        )
        for graph, index, name, where, part, macs, why in rows
    )
    return Placement(layers, share, text.rstrip())
