"""What the peers cannot judge: values at the ends of each type, refusals and absurd parameters."""

import numpy as np
import pytest

from tests.differential import registry
from tests.differential.builder import Builder, Quantization, storage
from tests.differential.draws import limits
from tests.differential.serialize import serialize

LOWEST = -(2**31)
HALVES = Quantization(0.5, 3)


def layer(shell, name, dtype, *values, q=None, output=None, constants=(), **options):
    """Writes a model of one operator, and returns the arguments that run it on `values`."""
    b = Builder()
    arrays = [np.array(each, dtype) for each in values]
    b.main.inputs = [b.tensor(dtype, q, array.shape) for array in arrays]
    y = b.tensor(*output or (dtype, q))
    b.main.outputs = [b.op(name, [*b.main.inputs, *constants], y, **options)]
    files = [shell.write(f"{k}.npy", array) for k, array in enumerate(arrays)]
    return shell.write("layer.tflite", serialize(b)), "-i", *files


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("DIV", ([LOWEST, -7], [-1, 2]), [LOWEST, -3]),
        ("FLOOR_DIV", ([LOWEST, -7], [-1, 2]), [LOWEST, -4]),
        ("FLOOR_MOD", ([LOWEST, -7], [-1, 2]), [0, 1]),
        ("ABS", ([LOWEST, -1],), [LOWEST, 1]),
        ("POW", ([2, -1, 0], [32, 2**31 - 1, 0]), [0, -1, 1]),
    ],
)
def test_integers_wrap_around(shell, name, values, expected):
    assert shell.output(*layer(shell, name, "int32", *values)).tolist() == expected


def test_floats_saturate_on_their_way_to_integers(shell):
    values = [np.nan, np.inf, -np.inf, 1e30, 0.24999999, 0.25, -0.25]
    cast = layer(shell, "CAST", "float32", values, output=["int32"])
    assert shell.output(*cast).tolist() == [0, ~LOWEST, LOWEST, ~LOWEST, 0, 0, 0]
    quantize = layer(shell, "QUANTIZE", "float32", values, output=["int8", HALVES])
    assert shell.output(*quantize).tolist() == [3, 127, -128, 127, 3, 4, 2]


def test_select_takes_no_rows(shell):
    b = Builder()
    b.main.inputs = [b.tensor("bool", None, [0]), b.tensor("int32", None, [0, 3])]
    condition, rows = b.main.inputs
    b.main.outputs = [b.op("SELECT", [condition, rows, rows], b.tensor("int32"))]
    files = shell.write("c.npy", np.zeros(0, bool)), shell.write("x.npy", np.zeros((0, 3), "int32"))
    assert shell.output(shell.write("select.tflite", serialize(b)), "-i", *files).shape == (0, 3)


def test_a_large_factor_saturates(shell):
    tiny = ["int8", Quantization(1e-9)]
    product = layer(shell, "MUL", "int8", [127, -128, 3], [127], q=HALVES, output=tiny)
    assert shell.output(*product).tolist() == [127, -128, 0]


def test_a_factor_is_worked_out_in_double(shell):
    """As in both peers. The factor rounded to a float would give 3449."""
    output = ["int16", Quantization(0.00012064584734616801)]
    absolute = layer(shell, "ABS", "int16", [13636], q=Quantization(2**-15), output=output)
    assert shell.output(*absolute).tolist() == [3450]


def test_zero_over_anything_is_zero(shell):
    quotient = layer(shell, "DIV", "int8", [3], [4, 127, -128], q=HALVES)
    assert shell.output(*quotient).tolist() == [3, 3, 3]


@pytest.mark.parametrize(
    ("name", "dtype", "q", "values", "message"),
    [
        ("DIV", "int32", None, ([1, 2], [1, 0]), "by zero"),
        ("DIV", "int8", HALVES, ([1, 2], [0, 3]), "by zero"),
        ("FLOOR_MOD", "int64", None, ([1, 2], [0]), "by zero"),
        ("POW", "int32", None, ([1, 2], [1, -1]), "defined for"),
        ("SQRT", "int8", HALVES, ([3, 2],), "defined for"),
        ("RSQRT", "int16", Quantization(1), ([1, -1],), "defined for"),
    ],
)
def test_data_without_an_answer_fails_the_invocation(shell, name, dtype, q, values, message):
    errors = shell.fails("run", *layer(shell, name, dtype, *values, q=q))
    assert name in errors
    assert message in errors


@pytest.mark.parametrize(
    ("name", "values", "arguments", "message"),
    [
        ("ADD", ([1, 2], [1, 2, 3]), {}, "shape"),
        ("MEAN", ([1, 2],), {"constants": [[-7]]}, "-7"),
        ("CUMSUM", ([1, 2],), {"constants": [[7]]}, "7"),
        ("ARG_MAX", ([],), {"constants": [[0]], "output": ["int32"]}, "shape"),
        ("SOFTMAX", ([1],), {"beta": np.nan}, "beta"),
        ("FAKE_QUANT", ([1],), {"num_bits": 8}, "range"),
        ("BUCKETIZE", ([1],), {"boundaries": [2.0, 1.0], "output": ["int32"]}, "ascending"),
        ("QUANTIZE", ([1],), {"output": ["int8", Quantization(0.0)]}, "scale"),
    ],
)
def test_a_bad_layer_is_refused(shell, name, values, arguments, message):
    errors = shell.fails("run", *layer(shell, name, "float32", *values, **arguments))
    assert name in errors
    assert message in errors


def make_absurd(case):
    """Gives some scales, zero points and options the most extreme values that a file can hold."""
    rng = case.rng
    for tensor in case.main.tensors:
        if isinstance(tensor.q, Quantization) and rng.chance(0.6):
            scale = rng.pick(1e-45, 3e38, rng.log_uniform(1e-38, 1e38), rng.log_uniform(1e-9, 1e9))
            zero_point = rng.pick(0, 0, *limits(tensor.dtype))
            tensor.q = Quantization(scale, zero_point)
    for operator in case.main.operators:
        options = operator.options if isinstance(operator.options, dict) else {}  # Or bytes.
        for key, value in options.items():
            if type(value) is float and rng.chance():
                operator.options[key] = rng.pick(0, 1e-45, 3e38, -3e38, np.inf, np.nan)
            elif type(value) is int and rng.chance(0.3):
                operator.options[key] = rng.pick(0, -1, 2**31 - 1)


def any_bits(rng, tensor):
    dtype = storage(tensor.dtype)
    size = dtype.itemsize * int(np.prod(tensor.shape))
    raw = rng.choice(np.uint8([0, 0x7F, 0x80, 0xFF, *rng.integers(0, 256, 4)]), size)
    return raw.view(dtype).reshape(tensor.shape)


@pytest.mark.parametrize("name", registry.names(["elementwise", "binary", "reduction"]))
def test_absurd_parameters_never_crash(shell, name):
    """This shows most under the sanitizers."""
    for seed in range(3):
        case = registry.generate(name, seed)
        make_absurd(case)
        model = shell.write("absurd.tflite", serialize(case))
        files = [shell.write(f"{x.index}.npy", any_bits(case.rng, x)) for x in case.main.inputs]
        process = shell.start("run", model, "-i", *files, "-o", "out")
        errors = process.communicate()[1]
        assert process.returncode in (0, 1), (seed, errors)
        assert "runtime error" not in errors, seed
        assert "Sanitizer" not in errors, seed
