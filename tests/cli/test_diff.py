"""`midge diff`."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

from tests import cases
from tests.cli.test_targets import CASE, M4, MODEL
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize

MODELS = cases.ROOT / "tests/models"
X = np.linspace(-1, 1, 8, dtype=np.float32)[None]


def shifts(shell, file, amounts, names=None):
    """A model whose layers each add a constant: in a chain, or side by side if they have names."""
    model = Builder()
    x = model.tensor("float32", shape=X.shape)
    model.main.inputs.append(x)
    for i, amount in enumerate(amounts):
        y = model.op("ADD", [x, [float(amount)]], model.like(x, name=names and names[i]))
        model.main.outputs = [*model.main.outputs, y] if names else [y]
        x = x if names else y
    return shell.write(file, serialize(model))


def test_tuned_and_portable_kernels_agree_at_every_layer(shell):
    report = shell.json("diff", MODEL, "-i", CASE / "input_0.npy")
    assert (report["identical"], report["invocations"]) == (True, 3)
    convolution = next(layer for layer in report["layers"] if layer["operator"] == "CONV_2D")
    assert convolution["count"] == 3 * 13 * 5 * 8
    text = shell.succeeds("diff", MODEL)
    assert text.startswith("The runs are identical.\n")
    assert "noise" in text


@pytest.mark.cross
@pytest.mark.parametrize("flags", [[], ["--compiled"]])
def test_a_chip_shows_its_layers(shell, flags):
    changed = bytearray(MODEL.read_bytes())
    layer, values = dense_weights(changed)
    values[:] = -values
    report = shell.json("diff", MODEL, shell.write("b.tflite", bytes(changed)), *M4, *flags)
    first = report["first_difference"]
    assert (first["a"], first["operator"]) == (str(layer), "FULLY_CONNECTED")
    assert [each["differing"] for each in report["layers"][:2]] == [0, 0]


def dense_weights(file):
    """The number of the dense layer, and a view of its weights within the file."""
    model = schema.Model.GetRootAs(file)
    graph = model.Subgraphs(0)
    layer = graph.OperatorsLength() - 2
    tensor = graph.Tensors(graph.Operators(layer).Inputs(1))
    return layer, model.Buffers(tensor.Buffer()).DataAsNumpy().view(np.int8)


def test_the_first_changed_layer_is_found_with_its_error(shell):
    models = shifts(shell, "a.tflite", [1, 2, 3]), shifts(shell, "b.tflite", [1, 2.5, 2.5])
    words = "diff", *models, "-i", shell.write("x.npy", X)
    assert shell.succeeds(*words).startswith("The runs first differ at layer 1 (ADD)")
    first = shell.json(*words)["first_difference"]
    assert (first["a"], first["differing"]) == ("1", 8)
    assert first["largest_error"] == pytest.approx(0.5)
    assert first["relative_error"] == pytest.approx(0.5 / np.sqrt(np.mean((X + 3) ** 2)))


def test_reordered_layers_are_paired_by_name(shell):
    a = shifts(shell, "a.tflite", [1, 2], ["left", "right"])
    report = shell.json("diff", a, shifts(shell, "b.tflite", [2, 1], ["right1", "left"]))
    assert report["identical"]
    assert [(layer["a"], layer["b"]) for layer in report["layers"]] == [("0", "1"), ("1", "0")]


def test_a_quantised_version_gets_the_same_real_values(shell):
    def relu(file, dtype, q):
        model = Builder()
        x = model.tensor(dtype, q, X.shape)
        model.main.inputs.append(x)
        model.main.outputs.append(model.op("RELU", [x]))
        return shell.write(file, serialize(model))

    models = relu("a.tflite", "float32", None), relu("b.tflite", "int8", Quantization(0.25, 3))
    (layer,) = shell.json("diff", *models, "-i", shell.write("x.npy", X))["layers"]
    errors = np.maximum(X, 0) - np.maximum(np.round(X * 4) / 4, 0)
    assert layer["largest_error"] == pytest.approx(np.abs(errors).max())
    assert shell.json("diff", *models)["identical"]  # Noise is drawn from what both can hold.


def test_a_converted_model_is_followed_through_its_quantisation(shell):
    models = [MODELS / name / "model.tflite" for name in ("cnn_float16", "cnn_dynamic_range")]
    operators = [layer["operator"] for layer in shell.json("diff", *models)["layers"]]
    assert "CONV_2D" in operators
    assert "DEQUANTIZE" not in operators


@pytest.mark.parametrize("name", ["stateful_lstm", "while_gru", "resource_variable"])
def test_state_and_loops(shell, name):
    words = MODELS / name / "model.tflite", "-i", MODELS / name / "input_0.npy"
    report = shell.json("diff", *words, "--kernels", "portable")
    assert report["identical"]
    assert report["layers"]


def test_not_a_number_differs_only_from_numbers(shell):
    a, b = shifts(shell, "a.tflite", [np.nan]), shifts(shell, "b.tflite", [1])
    assert shell.json("diff", a, a)["identical"]
    assert shell.json("diff", a, b)["first_difference"]["differing"] == 8


def test_unrelated_models_are_refused(shell):
    message = shell.fails("diff", shifts(shell, "a.tflite", [1]), shell.echo_model([2, 3]))
    assert "A takes [1, 8], and B takes [2, 3]" in message
