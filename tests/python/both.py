"""Runs one script with LiteRT's module and with midge's. It must yield the same values."""

import functools
import inspect

import numpy as np
import pytest
from ai_edge_litert import interpreter as litert

import midge
from tests import cases


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_same(ours[key], theirs[key])
    elif isinstance(theirs, list | tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(theirs, np.ndarray):
        problem = cases.mismatch(ours, theirs, cases.tolerance(theirs))
        assert problem is None, problem
    else:
        assert ours == theirs


def on_both(script):
    @functools.wraps(script)
    def test(**parameters):
        theirs = list(script(litert, **parameters))
        assert theirs
        assert_same(list(script(midge, **parameters)), theirs)

    # pytest must see neither the script's first parameter, nor that it is a generator.
    test.__signature__ = inspect.Signature([*inspect.signature(script).parameters.values()][1:])
    del test.__wrapped__
    return test


def reference(api, model, **options):
    """LiteRT's default kernels round in another way."""
    source = {"model_content" if isinstance(model, bytes) else "model_path": model}
    kernels = api.OpResolverType.BUILTIN_REF
    return api.Interpreter(**source, experimental_op_resolver_type=kernels, **options)


def allocated(api, model, **options):
    interpreter = reference(api, model, **options)
    interpreter.allocate_tensors()
    return interpreter


def run(interpreter, value):
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], value)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


def raised(function, *arguments, **named):
    try:
        function(*arguments, **named)
    except Exception as error:
        return type(error)
    pytest.fail(f"{function} raised nothing")
