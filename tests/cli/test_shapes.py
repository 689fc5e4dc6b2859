"""--shape, and models that leave a size open."""

import numpy as np
import pytest

from tests.cases import ROOT
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize

SHAPE = "--shape", "1,6,4,1"
COMMANDS = {
    "run": ["-i", "picture.bin"],
    "check": [],
    "inspect": [],
    "bench": [],
    "compile": ["--target", "generic", "-o", "out"],
    "embed": ["-o", "out"],
    "diff": [],
    "extract": ["-o", "out"],
}


@pytest.fixture
def model(shell):
    """Halves a picture of any size. It also loads at the file's 1 by 1."""
    b = Builder()
    x = b.tensor("int8", Quantization(1.0), [1, 1, 1, 1], signature=(-1, -1, -1, 1), name="x")
    y = b.like(x, [1, 1, 1, 1], signature=(-1, -1, -1, 1))
    window = {"filter_width": 2, "filter_height": 2, "stride_w": 2, "stride_h": 2}
    b.main.inputs = [x]
    b.main.outputs = [b.op("MAX_POOL_2D", [x], y, padding="SAME", **window)]
    shell.write("picture.bin", bytes(range(24)))
    return shell.write("open.tflite", serialize(b))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_needs_and_takes_the_shape(shell, model, command):
    assert "--shape 1,?,?,1" in shell.fails(command, model, *COMMANDS[command])
    assert not (shell.folder / "out").exists()
    shell.succeeds(command, *SHAPE, model, *COMMANDS[command])


def test_the_shape_is_the_one_that_is_used(shell, model):
    halved = [[5, 7], [13, 15], [21, 23]]
    assert shell.output(model, *SHAPE, "-i", "picture.bin")[0, :, :, 0].tolist() == halved
    assert shell.json("inspect", model, *SHAPE)["outputs"][0]["shape"] == [1, 3, 2, 1]
    assert shell.json("diff", model, model, *SHAPE)["outputs"][0]["count"] == 6
    shell.succeeds("compile", model, *SHAPE, "--target", "generic", "-o", "net")
    assert "NET_INPUT_0_SHAPE {1, 6, 4, 1}" in (shell.folder / "net/net.h").read_text()


def test_check_measures_the_shape_and_passes_it_on(shell, model):
    words = model, "--shape", "1,64,64,1", "--target", "generic"
    report = shell.json("check", *words)
    compiled = report["compiled"]["arena_bytes"]
    assert compiled == shell.json("compile", *words, "-o", "net")["arena_bytes"] >= 64 * 64
    advice, _ = shell.start("check", *words, "--ram", compiled).communicate()
    assert "midge compile open.tflite --shape 1,64,64,1 " in advice


@pytest.mark.parametrize("api", ["native", "tflm"])
def test_an_embedded_model_has_the_shape_in_its_own_bytes(shell, model, api):
    report = shell.json("embed", model, *SHAPE, "--api", api, "-o", "model.h")
    assert shell.json("inspect", "model.h")["inputs"][0]["shape"] == [1, 6, 4, 1]
    assert shell.json("embed", "model.h", "--api", api)["arena_bytes"] == report["arena_bytes"]


def test_a_picture_is_not_shrunk_to_the_placeholder(shell, model):
    assert "--shape" in shell.fails("run", model, "-i", ROOT / "examples/digits/seven.png")


@pytest.mark.parametrize(
    ("given", "returned"), [((2, 6, 4, 1), (2, 3, 2, 1)), ((5, 1, 6, 4, 1), (5, 1, 3, 2, 1))]
)
def test_an_array_tells_the_shape(shell, model, given, returned):
    assert shell.output(model, "-i", shell.write("x.npy", np.zeros(given, "i1"))).shape == returned


@pytest.mark.parametrize("given", [(24,), (24, 1), (6, 4), (6, 4, 1)])
def test_an_array_without_the_inputs_axes_does_not(shell, model, given):
    shell.write("x.npy", np.zeros(given, "i1"))
    assert "--shape" in shell.fails("run", model, "-i", "x.npy")
    assert shell.output(model, *SHAPE, "-i", "x.npy").shape == (1, 3, 2, 1)


def test_an_array_cannot_overrule_the_flag(shell, model):
    shell.write("x.npy", np.zeros((1, 8, 8, 1), "i1"))
    assert "--shape gave [1, 6, 4, 1]" in shell.fails("run", model, *SHAPE, "-i", "x.npy")


def test_only_an_unknown_size_needs_the_flag(shell):
    shell.succeeds("check", shell.echo_model([1, 4], signature=[-1, 4]))
    shell.succeeds("check", shell.echo_model([1, 4], signature=[1, -1]))
    assert "--shape ?" in shell.fails("check", shell.echo_model([1], signature=[-1]))


@pytest.mark.parametrize("text", ["2,3", "2x3", "[2, 3]", "(2, 3,)"])
def test_each_input_has_a_flag_of_its_own(shell, text):
    model = shell.echo_model([1, 1], inputs=2, signature=[-1, -1])
    inputs = shell.json("inspect", model, "--shape", text, "--shape", "4,5")["inputs"]
    assert [tensor["shape"] for tensor in inputs] == [[2, 3], [4, 5]]
    assert "takes 2 inputs, and --shape gave 1" in shell.fails("inspect", model, "--shape", text)


@pytest.mark.parametrize("text", ["1,?,?,1", "1,0,4,1", "1,,4,1", "1,6.5,4,1", "1,4294967297,4,1"])
def test_a_shape_is_whole_sizes(shell, model, text):
    assert "such as 1,96,96,1" in shell.fails("check", model, "--shape", text, status=2)


def test_a_shape_has_the_inputs_rank(shell, model):
    assert "a size for each axis" in shell.fails("check", model, "--shape", "6,4")
