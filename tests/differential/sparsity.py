"""Encodes a dense array in the schema's sparse format."""

from dataclasses import dataclass

import numpy as np
from ai_edge_litert import schema_py_generated as schema


@dataclass
class Sparse:
    """How to store a constant. The defaults are the converter's: rows of compressed columns."""

    block: tuple = ()  # A size for each axis, such as (1, 4). Each must divide its axis.
    compressed: tuple = (-1,)  # The axes that list their non-zero indices. The others are dense.
    order: tuple = ()  # The axes from the outermost to the innermost, if not as in the shape.
    index_type: str = "Int32"  # Or "Uint16" or "Uint8".

    def encode(self, dense):
        """Returns the values that are stored, and the SparsityParameters that place them."""
        rank = dense.ndim
        block = self.block or (1,) * rank
        order = list(self.order or range(rank))
        blocked = [axis for axis in range(rank) if block[axis] > 1]

        # Split each axis in two, then move the blocks' own axes to the end.
        halves = [n for size, b in zip(dense.shape, block, strict=True) for n in (size // b, b)]
        tiles = dense.reshape(halves).transpose([*(2 * a for a in order), *range(1, 2 * rank, 2)])
        parts = [tiles.reshape(tiles.shape[:rank] + tuple(block[axis] for axis in blocked))]

        parameters = schema.SparsityParametersT()
        parameters.traversalOrder = order + list(range(rank, rank + len(blocked)))
        parameters.blockMap = blocked
        parameters.dimMetadata = []
        compressed = {axis % rank for axis in self.compressed}
        for axis, size in zip(parameters.traversalOrder, parts[0].shape, strict=True):
            level = schema.DimensionMetadataT()
            kept = [
                [i for i in range(size) if axis not in compressed or part[i].any()]
                for part in parts
            ]
            if axis in compressed:
                level.format = schema.DimensionType.SPARSE_CSR
                level.arraySegmentsType = level.arrayIndicesType = getattr(
                    schema.SparseIndexVector, f"{self.index_type}Vector"
                )
                level.arraySegments = self._vector(np.cumsum([0, *map(len, kept)]).tolist())
                level.arrayIndices = self._vector([i for indices in kept for i in indices])
            else:
                level.denseSize = size
            parameters.dimMetadata.append(level)
            parts = [part[i] for part, indices in zip(parts, kept, strict=True) for i in indices]
        return np.array(parts, dense.dtype), parameters

    def _vector(self, values):
        vector = getattr(schema, f"{self.index_type}VectorT")()
        vector.values = values
        return vector
