"""What `midge run` does with a model and prints."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.cases import ROOT

MODELS = ROOT / "tests/models"
SCORES = np.array([[-128, 64, 0]], "int8")
ON_BOARD = pytest.param(["--target", "cortex-m4"], id="cortex-m4", marks=pytest.mark.cross)
COMPILED = pytest.param(["--compiled"], id="compiled", marks=pytest.mark.compiler)
PLACES = [pytest.param([], id="host"), COMPILED, ON_BOARD]


@pytest.fixture
def classify(shell):
    return (
        "run",
        shell.echo_model([1, 3], "int8", (1 / 256, -128)),
        "-i",
        shell.write("x.npy", SCORES),
    )


def table(report):
    return [line.split() for line in report.splitlines() if line.startswith("  ")][1:]


def test_real_values_stand_beside_raw_ones(shell, classify):
    assert table(shell.succeeds(*classify)) == [
        ["0", "0", "-128"],
        ["1", "0.75", "64"],
        ["2", "0.5", "0"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "ant\nbee\ncat",
        "\ufeffant\r\n\r\nbee \r\ncat\r\n\r\n",
        "0 ant\n1  bee\n2\tcat\n",
        "0: ant\n1: bee\n2: cat",
    ],
)
def test_labels_come_best_first(shell, classify, text):
    report = shell.succeeds(*classify, "--labels", shell.write("labels.txt", text))
    assert [row[1] for row in table(report)] == ["bee", "cat", "ant"]


def test_the_wrong_number_of_labels_is_refused(shell, classify):
    message = shell.fails(*classify, "--labels", shell.write("labels.txt", "ant\nbee\n"))
    assert "has 2 labels" in message
    assert "int8 [1, 3]" in message


def test_json(shell, classify):
    report = shell.json(*classify, "--labels", shell.write("labels.txt", "ant\nbee\ncat"))
    assert report["outputs"][0]["shape"] == [1, 3]
    (output,) = report["invocations"][0]["outputs"]
    assert (output["raw"], output["values"]) == ([-128, 64, 0], [0, 0.75, 0.5])
    assert output["top"][0] == {"index": 1, "label": "bee", "value": 0.75}


def test_json_keeps_large_integers_exact(shell):
    shell.write("x.npy", np.array([2**62 + 1]))
    report = shell.json("run", shell.echo_model([1], "int64"), "-i", "x.npy")
    assert report["invocations"][0]["outputs"][0]["raw"] == [2**62 + 1]


def test_names_stay_text(shell):
    name = 'é"{}%s\x1b[2J\x9b\n'
    words = "run", shell.echo_model([1, 3], "int8", name=name), "-i", shell.write("x.npy", SCORES)
    assert 'é"{}%s\\x1b[2J\\xc2\\x9b\\x0a' in shell.succeeds(*words)
    assert shell.json(*words)["outputs"][0]["name"] == name


def test_invisible_controls_reach_no_report_page_or_source(shell):
    controls = "\u202e\u2066\u200f\u061c\u200b\u200d\u2028\ufeff\xad\U000e0041"
    model = shell.echo_model(
        [1, 3], "int8", (1, 0), name="a" + controls, file=f"m{controls}.tflite"
    )
    x = shell.write(f"in/{controls}.npy", SCORES)
    labels = shell.write("labels.txt", f"a\nb{controls}\nc")
    printed = [
        shell.succeeds("run", model, "-i", "in", "--labels", labels),
        shell.succeeds("run", model, "-i", x, "--json"),
        shell.fails("run", model),
        shell.succeeds("check", model),
        shell.succeeds("inspect", model, "--html", "out/page.html"),
        shell.succeeds("embed", model),
        shell.succeeds("compile", model, "--target", "generic", "-o", f"out/{controls}"),
        shell.succeeds("extract", model, "-o", "out"),
    ]
    written = [path.read_text() for path in shell.folder.glob("out/**/*.*")]
    assert not set(controls) & set("".join(printed + written))
    assert "a\\u202e\\u2066" in printed[0]


def test_the_joiners_of_a_script_stay(shell):
    name = "\u0645\u06cc\u200c\u0631\u0648\u0645 \u2764\ufe0f\u200d\U0001f525"
    assert name in shell.succeeds("inspect", shell.echo_model([1], name=name))


@pytest.mark.parametrize("flags", PLACES)
def test_state_is_carried_within_a_file_but_not_between_files(shell, flags):
    shell.write("inputs/b.npy", np.full((1, 4), 10, "f4"))
    shell.write("inputs/a.npy", np.ones((2, 1, 4), "f4"))
    shell.write("inputs/notes.md", "Not an input.")
    shell.write("inputs/._a.npy", "What macOS leaves.")
    words = MODELS / "resource_variable/model.tflite", "-i", "inputs", *flags
    assert shell.output(*words)[:, 0, 0].tolist() == [2.5, 3.5, 11.5]
    report = shell.json("run", *words)
    assert [step["file"] for step in report["invocations"]] == ["a.npy", "a.npy", "b.npy"]
    assert "notes.md" in report["notes"][0]


@pytest.mark.parametrize("flags", PLACES)
def test_signatures(shell, flags):
    words = (
        MODELS / "two_signatures/model.tflite",
        "-i",
        shell.write("x.npy", np.full((1, 4), 2, "f4")),
    )
    assert shell.output(*words, "--signature", "add", *flags).tolist() == [[3.5, 0, 2.25, 10]]
    assert shell.output(*words, "--signature", "scaled", *flags).tolist() == [[3, -4, 0.5, 16]]
    assert "add, scaled" in shell.fails("run", *words, "--signature", "sum", *flags)


@pytest.mark.parametrize("flags", PLACES)
def test_a_batch_equals_its_samples(shell, flags):
    model = MODELS / "open_batch_int8/model.tflite"
    batch = np.random.default_rng(0).integers(-128, 128, (3, 8, 8, 2), dtype="int8")
    one_by_one = shell.output(model, "-i", shell.write("x.npy", batch[:, None]))
    assert_array_equal(
        shell.output(model, "-i", shell.write("x.npy", batch), *flags), one_by_one[:, 0]
    )


def test_a_shape_that_the_model_cannot_take_is_named(shell):
    shell.write("x.npy", np.zeros((1, 3, 8, 8), "int8"))
    message = shell.fails("run", MODELS / "residual_int8/model.tflite", "-i", "x.npy")
    assert "given as [1, 3, 8, 8], where the model has [1, 8, 8, 3]" in message


def test_inputs_must_match_in_number_and_length(shell):
    model = shell.echo_model([2], inputs=2)
    shell.write("three.npy", np.zeros((3, 2), "f4"))
    shell.write("four.npy", np.zeros((4, 2), "f4"))
    assert "takes 2 inputs, and -i gave 1" in shell.fails("run", model, "-i", "three.npy")
    assert "3 invocations" in shell.fails("run", model, "-i", "three.npy", "four.npy")


def test_names_stay_text_in_messages(shell):
    assert "\\x1b[2J" in shell.fails("run", "\x1b[2J.tflite")


def test_a_model_that_cannot_run_is_reported_before_its_inputs(shell):
    assert "FlexSinh" in shell.fails("run", MODELS / "flex_sinh/model.tflite")


def test_a_failed_write_leaves_nothing_behind(shell):
    (shell.folder / "out/output_1.npy").mkdir(parents=True)
    words = shell.echo_model([1, 3], "int8", inputs=2), "-i", *[shell.write("x.npy", SCORES)] * 2
    assert f"cannot write out{shell.separator}output_1.npy" in shell.fails(
        "run", *words, "-o", "out"
    )
    assert [path.name for path in (shell.folder / "out").iterdir()] == ["output_1.npy"]
