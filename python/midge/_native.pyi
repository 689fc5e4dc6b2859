import enum
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

VERSION: str

_Layout: TypeAlias = tuple[str, tuple[int, ...]]  # A type's name and a shape.
_LayerPlacement: TypeAlias = tuple[int, int, str, str, int, int | None, str]

class Kernels(enum.Enum):
    packed = 1
    portable = 2

class Keep(enum.Enum):
    outputs = 0
    layer_tensors = 2
    everything = 3

class Fallback(enum.Enum):
    none = 0
    partial = 1
    full = 2

class StateUse(enum.Enum):
    none = 0
    whole_sequences = 1
    streaming = 2
    unclear = 3

class StoredTensor:
    @property
    def name(self) -> str: ...
    @property
    def type(self) -> str: ...
    @property
    def shape(self) -> list[int]: ...
    @property
    def shape_signature(self) -> list[int]: ...
    @property
    def scales(self) -> list[float]: ...
    @property
    def zero_points(self) -> list[int]: ...
    @property
    def quantized_axis(self) -> int: ...
    @property
    def block_size(self) -> int: ...
    @property
    def sparsity(self) -> dict[str, Any]: ...

class ModelFile:
    def __init__(self, content: bytes, /) -> None: ...
    @staticmethod
    def read(path: bytes, /) -> ModelFile: ...
    def subgraph_count(self) -> int: ...
    def tensor_count(self, subgraph: int, /) -> int: ...
    def inputs(self, subgraph: int, /) -> list[int]: ...
    def outputs(self, subgraph: int, /) -> list[int]: ...
    def tensor(self, subgraph: int, index: int, /) -> StoredTensor: ...
    def constant(self, subgraph: int, index: int, /) -> bytes: ...
    def with_empty_subgraphs(self, subgraphs: Sequence[int], /) -> ModelFile:
        """A copy in which these have no inputs, outputs or operators."""
    def signatures(self) -> dict[str, tuple[int, dict[str, int], dict[str, int]]]:
        """Each one's subgraph, and the indices of its inputs and outputs by name."""
    def variables(self) -> list[tuple[int, int]]:
        """The subgraph and index of each tensor that holds a recurrent layer's state."""

class Delegate:
    @staticmethod
    def load(library: str, options: Mapping[str, str], /) -> Delegate: ...

class Session:
    def __init__(
        self,
        file: ModelFile,
        only_subgraph: int | None,
        shapes: Mapping[int, Mapping[int, Sequence[int]]],
        kernels: Kernels,
        keep: Keep,
        threads: int,
        delegates: Sequence[Delegate],
        fallback: Fallback,
    ) -> None: ...
    def endpoints(self, subgraph: int, /) -> tuple[list[_Layout], list[_Layout]]: ...
    def tensor(
        self, subgraph: int, index: int, /
    ) -> tuple[_Layout, NDArray[np.uint8], tuple[int, int] | None] | None:
        """Its layout, its bytes, and its row axis and true rows if those depend on the data."""
    def state(self) -> list[NDArray[np.uint8]]: ...
    def state_use(self) -> StateUse: ...
    def reset(self) -> None: ...
    def seed(self, value: int, /) -> None: ...
    def placement(self) -> tuple[list[_LayerPlacement], float | None, str]: ...

class Call:
    """A subgraph with arrays that each hold `samples` of an input or an output."""

    def __init__(
        self,
        session: Session,
        subgraph: int,
        inputs: Sequence[NDArray[Any]],
        outputs: Sequence[NDArray[Any]],
        samples: int,
    ) -> None: ...
    def run(self, reset_each: bool, /) -> dict[int, tuple[int, list[int]]]:
        """For the outputs whose rows depend on the data: the row axis, and each sample's rows."""
