"""The list of generators, which the modules in families/ fill by being imported."""

import fnmatch
import functools
import importlib
import pkgutil
import zlib

import numpy as np

from tests.differential.builder import as_list
from tests.differential.case import Case
from tests.differential.draws import QUANTIZED_TYPES, Random

# The types of activations, weights and bias. Any other scheme is one type for all three.
_LAYER_TYPES = {
    "int8": ("int8", "int8", "int32"),
    "uint8": ("uint8", "uint8", "int32"),
    "int16": ("int16", "int8", "int64"),
    "int4": ("int8", "int4", "int32"),
    "hybrid": ("float32", "int8", "float32"),
    "hybrid_int4": ("float32", "int4", "float32"),
}
_generators = {}


class Scheme(str):
    """The name of a quantisation scheme or of a plain type."""

    def __init__(self, name):
        self.dtype, self.weights, self.bias = _LAYER_TYPES.get(name, (name,) * 3)
        self.quantized = self.dtype in QUANTIZED_TYPES


def generator(*schemes, each=None):
    """Registers `function(b, rng, scheme)`, which builds a model and returns its outputs.

    With `each`, a list of operator names, it is registered for each and takes that name last.
    """

    def register(function):
        family = function.__module__.rpartition(".")[2]
        for extra in [(name,) for name in each] if each else [()]:
            for scheme in schemes:
                name = f"{family}/{extra[0].lower() if extra else function.__name__}/{scheme}"
                assert name not in _generators, f"two generators are called {name}"
                _generators[name] = (function, (Scheme(scheme), *extra))
        return function

    return register


@functools.cache
def _all_generators():
    families = importlib.import_module("tests.differential.families")
    for module in pkgutil.iter_modules(families.__path__, f"{families.__name__}."):
        importlib.import_module(module.name)
    return _generators


def names(patterns=("*",)):
    """Each FAMILY/GENERATOR/SCHEME of which a pattern matches one or more whole parts."""
    return [
        name
        for name in sorted(_all_generators())
        if any(fnmatch.fnmatch(f"/{name}/", f"*/{pattern.lower()}/*") for pattern in patterns)
    ]


def generate(name, seed):
    function, arguments = _all_generators()[name]
    case = Case(Random(np.random.PCG64([zlib.crc32(name.encode()), seed])))
    case.rng.decimal_scales = seed % 2 == 1
    case.main.outputs = as_list(function(case, case.rng, *arguments))
    return case
