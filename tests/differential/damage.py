"""Spoils a valid model in ways that keep it a well-formed file, and so reach the operators."""

import numpy as np

WILD = (0, 1, -1, 2, 3, -2, 8, 9, 255, 1 << 15, 1 << 30, (1 << 31) - 1, -(1 << 31))
TYPES = ("float32", "int8", "int16", "int32", "int64", "bool", "complex64", "resource")


def damage(case):
    """Changes one value, option, shape, type or operand."""
    rng = case.rng
    graph = rng.pick(*case.subgraphs)
    if not graph.operators:
        return
    operator = rng.pick(*graph.operators)
    tensor = rng.pick(*filter(None, operator.inputs + operator.outputs), graph.tensors[0])
    constants = [x.values for x in operator.inputs if x and x.values is not None]
    numbers = [values for values in constants if values.size and values.dtype in ("int32", "int64")]
    named = operator.options if isinstance(operator.options, dict) else {}
    options = [key for key, value in named.items() if type(value) is int]
    kind = rng.pick(
        "value", "value", "value", "option", "option", "shape", "shape", "type", "operand"
    )

    if kind == "value" and numbers:
        values = rng.pick(*numbers)
        values.flat[rng.integers(values.size)] = rng.pick(*WILD)
    elif kind == "option" and options:
        operator.options[rng.pick(*options)] = rng.pick(*WILD)
    elif kind == "type":
        tensor.dtype = rng.pick(*TYPES)
        tensor.variable = rng.chance(0.1)
    elif kind == "operand" and operator.inputs:
        operator.inputs[rng.integers(len(operator.inputs))] = rng.pick(None, *graph.tensors)
    else:
        shape = list(np.ravel(tensor.shape or []).astype(int))
        at = rng.between(0, len(shape))
        shape[at : at + rng.pick(0, 1, 1)] = rng.pick([], [rng.pick(*WILD)], [rng.between(0, 4)])
        tensor.stale = shape
