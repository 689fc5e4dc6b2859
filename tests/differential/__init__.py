"""Seeded random models, run by midge and by its peers. docs/testing.md is the guide."""

from tests.differential.builder import Blockwise, Quantization
from tests.differential.registry import generator
from tests.differential.sparsity import Sparse

__all__ = ["Blockwise", "Quantization", "Sparse", "generator"]
