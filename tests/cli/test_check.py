"""`midge check`."""

import json
import re
import shlex

import pytest

from tests import cases
from tests.cli.test_targets import M4, MODEL
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize

MODELS = cases.ROOT / "tests/models"
NEEDED = ["AddConv2D", "AddFullyConnected", "AddReshape", "AddSoftmax"]
SKETCH = """
void setup() {
  static tflite::MicroMutableOpResolver<4> resolver;
  if (resolver.AddDepthwiseConv2D() != kTfLiteOk) return;
  resolver.AddFullyConnected();
  resolver.AddSoftmax();
  resolver.AddReshape();
  // resolver.AddConv2D();
  /* resolver.AddConv2D(); */
  Serial.println("resolver.AddConv2D();");
  menu.AddItem("start");
}
"""


def check(shell, *words):
    """The exit status and the text."""
    process = shell.start("check", *words)
    output, errors = process.communicate()
    assert errors == ""
    return process.returncode, output


def report(shell, *words):
    status, output = check(shell, *words, "--json")
    parsed = json.loads(output)
    assert status == (0 if parsed["ok"] else 1)
    return parsed


def lines_by_kind(findings):
    return {finding["kind"]: finding["lines"] for finding in findings}


def chain(shell, dtype, operators, q=None):
    """A model of operators that each keep the shape."""
    model = Builder()
    x = model.tensor(dtype, q, [1, 64])
    model.main.inputs.append(x)
    for name in operators:
        x = (model.op if name.isupper() else model.custom)(name, [x], model.like(x, x.shape))
    model.main.outputs.append(x)
    return shell.write("chain.tflite", serialize(model))


def test_the_verdict_comes_first_and_flash_is_called_an_estimate(shell):
    status, text = check(shell, MODEL, *M4, "--ram", "64K", "--flash", "1M")
    assert (status, text.splitlines()[0]) == (0, "Yes: the model runs on cortex-m4, and fits.")
    assert "flash (estimate)" in text


def test_a_sketch_is_told_the_line_that_it_lacks(shell):
    header = f"const unsigned char model[] = {{{', '.join(map(hex, MODEL.read_bytes()))}}};"
    words = shell.write("model.h", header), "--source", shell.write("sketch.ino", SKETCH)
    status, text = check(shell, *words)
    assert (status, text[:3]) == (1, "No:")
    assert "\n    resolver.AddConv2D();\n" in text

    found = report(shell, *words)
    assert lines_by_kind(found["problems"]) == {
        "unlisted_operators": ["resolver.AddConv2D();"],
        "resolver_size": ["tflite::MicroMutableOpResolver<5>"],
    }
    dropped = lines_by_kind(found["warnings"])["unused_operators"]
    assert dropped == ["resolver.AddDepthwiseConv2D();"]


@pytest.mark.parametrize(
    "source",
    [
        "".join(f"ops -> {method} ( );\n" for method in NEEDED),
        "\ufeff" + "".join(f"r.{method}();  // One\r\n" for method in NEEDED),
        "r.AddBuiltin(tflite::BuiltinOperator_CONV_2D, tflite::Register_CONV_2D());"
        "r.AddBuiltin(BuiltinOperator_RESHAPE, x); r.AddFullyConnected(); r.AddSoftmax();",
        "{midge::ops::conv_2d_int8, ops::fully_connected_int8, ops::reshape, ops::softmax_int8}",
    ],
)
def test_each_way_to_list_operators_is_read(shell, source):
    found = report(shell, MODEL, "--source", shell.write("main.cpp", source))
    assert found["problems"] == []
    assert "unused_operators" not in lines_by_kind(found["warnings"])


def test_a_native_list_is_checked_by_type_across_files(shell):
    first = shell.write("a.cpp", "{midge::ops::conv_2d_float32, midge::ops::reshape}")
    second = shell.write("b.cpp", "{ops::fully_connected_int8, ops::softmax_int8}")
    found = report(shell, MODEL, "--source", first, second)
    assert lines_by_kind(found["problems"]) == {"unlisted_operators": ["midge::ops::conv_2d_int8,"]}
    assert lines_by_kind(found["warnings"])["unused_operators"] == ["midge::ops::conv_2d_float32,"]


def test_a_source_with_every_operator_or_none_gets_the_list(shell):
    lines = [f"resolver.{method}();" for method in NEEDED]
    found = report(shell, MODEL, "--source", shell.write("all.ino", "tflite::AllOpsResolver all;"))
    assert found["ok"]
    assert lines_by_kind(found["warnings"])["all_operators"] == lines
    found = report(shell, MODEL, "--source", shell.write("none.ino", "void setup() {}"))
    assert found["verdict"].startswith("Cannot tell")
    assert lines_by_kind(found["problems"]) == {"no_operator_list": lines}
    assert "Give --source the C++ files" in shell.fails("check", MODEL, "--source", MODEL)


def test_an_operator_without_a_method_gets_no_made_up_line(shell):
    model = chain(shell, "float32", ["GELU", "RELU"])
    found = report(shell, model, "--source", shell.write("a.ino", "resolver.AddRelu();"))
    assert lines_by_kind(found["problems"]) == {"no_resolver_method": ["GELU"]}
    assert "no method for GELU. Use --api native" in shell.fails("embed", model, "--api", "tflm")


def test_every_unavailable_operator_is_listed_as_text(shell):
    model = chain(shell, "float32", ["FlexErf", "RELU", "Mine\x1b[2J"])
    status, text = check(shell, model)
    assert status == 1
    assert "for 2 reasons" in text
    assert "TFLITE_BUILTINS" in text
    assert "Mine" in text
    assert "\x1b" not in text


def test_a_custom_operator_of_the_firmware_is_not_called_missing(shell):
    source = shell.write("main.cpp", 'resolver.AddCustom("Mine", &mine);')
    found = report(shell, chain(shell, "float32", ["Mine"]), "--source", source)
    assert found["verdict"].startswith("Cannot tell")
    assert list(lines_by_kind(found["problems"])) == ["custom_operator"]


def test_a_damaged_file_gets_no_made_up_findings(shell):
    assert "damaged" in shell.fails("check", shell.write("cut.tflite", MODEL.read_bytes()[:600]))


def test_too_little_ram_names_the_peak_and_a_command_that_fits(shell):
    content = (MODELS / "residual_int8/model.tflite").read_bytes()
    model = shell.write("it's my $model.tflite", content)
    needs = report(shell, model, *M4, "--ram", "1")
    ways = "interpreter", "compiled", "compiled_for_ram"
    interpreter, fastest, smallest = (needs[way]["arena_bytes"] for way in ways)
    assert interpreter > fastest > smallest
    assert lines_by_kind(needs["problems"]) == {"ram": []}
    assert report(shell, model, *M4, "--ram", interpreter)["ok"]

    for limit, arena in [(interpreter - 1, fastest), (smallest, smallest)]:
        (problem,) = report(shell, model, *M4, "--ram", limit)["problems"]
        assert re.search(r"The peak is at layer \d+ \(\w+\)", problem["text"])
        command = shlex.split(problem["lines"][0])[1:]
        assert shell.json(*command)["arena_bytes"] == arena


def test_too_little_flash(shell):
    (problem,) = report(shell, MODEL, *M4, "--flash", "1K")["problems"]
    assert (problem["kind"], problem["lines"]) == ("flash", [])
    (problem,) = report(shell, MODEL, *M4, "--flash", "24K")["problems"]
    (command,) = problem["lines"]
    assert shlex.split(command) == ["midge", "compile", str(MODEL), *M4, "-o", "net"]


def test_float_layers_in_a_quantised_model_are_named(shell):
    model = Builder()
    x = model.tensor("int8", Quantization(0.1), [1, 64])
    real = model.op("DEQUANTIZE", [model.op("RELU", [x], model.like(x, x.shape))], floats(model))
    model.main.inputs.append(x)
    model.main.outputs.append(model.op("ELU", [real], floats(model)))
    warnings = report(shell, shell.write("mixed.tflite", serialize(model)))["warnings"]
    assert lines_by_kind(warnings)["float_layers"] == ["layer 2 (ELU): float32 [1, 64]"]

    assert "representative_dataset" in check(shell, MODELS / "cnn_dynamic_range/model.tflite")[1]
    for name in "residual_float32", "residual_int8", "cnn_float16":
        warnings = report(shell, MODELS / name / "model.tflite")["warnings"]
        assert "float_layers" not in lines_by_kind(warnings)


def floats(model):
    return model.tensor("float32", shape=[1, 64])


def test_layers_without_a_tuned_kernel_are_named(shell):
    warnings = report(shell, chain(shell, "float32", ["SIN"]), *M4)["warnings"]
    assert lines_by_kind(warnings) == {"untuned_layers": ["layer 0 (SIN): float32 [1, 64]"]}
    assert report(shell, MODEL, *M4)["warnings"] == []


@pytest.mark.cross
@pytest.mark.parametrize(("way", "flags"), [("interpreter", []), ("compiled", ["--compiled"])])
def test_the_figures_are_those_of_the_firmware(shell, way, flags):
    told = report(shell, MODEL, *M4)[way]
    measured = shell.json("bench", MODEL, *M4, *flags)
    assert told["arena_bytes"] == measured["arena_bytes"]
    assert told["estimated_flash_bytes"] == pytest.approx(measured["flash_bytes"], rel=0.25)
