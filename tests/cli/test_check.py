"""`midge check`."""

import json
import re
import shlex

import numpy as np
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
    model = chain(shell, "float32", ["FlexSinh", "RELU", "Mine\x1b[2J"])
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
    # shlex stands in for the shell here, and knows nothing of PowerShell's escape for a dollar.
    model = shell.write(f"it's my {'' if shell.is_windows else '$'}model.tflite", content)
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


def advice(shell, model, kind, *limits):
    path = shell.write("advice.tflite", serialize(model))
    (problem,) = report(shell, path, *M4, *limits)["problems"]
    assert problem["kind"] == kind
    return problem["text"]


def quantised(model, shape):
    return model.tensor("int8", Quantization(0.1), shape)


def test_a_float_input_that_sets_the_floor_is_named(shell):
    model = Builder()
    model.main.inputs = [model.tensor("float32", shape=[1, 40, 40, 3])]
    x = model.op("QUANTIZE", model.main.inputs, quantised(model, [1, 40, 40, 3]))
    model.main.outputs = [model.op("RELU", [x], model.like(x, x.shape))]
    text = advice(shell, model, "ram", "--ram", "8K")
    assert "The floor is set by input 0, float32 [1, 40, 40, 3], whose 19,200 bytes" in text
    assert "inference_input_type = tf.int8, which brings that input down to 4,800 bytes" in text


@pytest.mark.parametrize("is_float", [False, True])
def test_a_large_output_is_named(shell, is_float):
    model = Builder()
    model.main.inputs = [quantised(model, [1, 8])]
    x = model.op("TILE", [*model.main.inputs, [1000, 1]], quantised(model, [1000, 8]))
    if is_float:
        x = model.op("DEQUANTIZE", [x], model.tensor("float32", shape=[1000, 8]))
    model.main.outputs = [x]
    text = advice(shell, model, "ram", "--ram", "4K")
    assert "The floor is set by output 0" in text
    assert ("inference_output_type" in text) == is_float


def test_state_is_named(shell):
    model = Builder()
    model.main.inputs = [model.tensor("float32", shape=[1, 4])]
    weights = [model.constant(np.ones(shape, np.float32)) for shape in ([8, 4], [8, 500], [8])]
    inputs = [*model.main.inputs, *weights, model.variable([1, 8 * 500], "float32")]
    model.main.outputs = [model.op("SVDF", inputs, model.tensor("float32", shape=[1, 8]), rank=1)]
    text = advice(shell, model, "ram", "--ram", "4K")
    assert "The floor is set by 16,000 bytes of state" in text
    assert "peak" not in text


def test_many_small_layers_are_blamed_and_not_one_of_them(shell):
    model = Builder()
    x = floats(model)
    model.main.inputs = [x]
    for _ in range(300):
        x = model.op("ADD", [x, model.main.inputs[0]], floats(model))
    model.main.outputs = [x]
    text = advice(shell, model, "ram", "--ram", "4K")
    assert "the interpreter's bookkeeping for 300 layers" in text
    assert "peak" not in text
    assert text.endswith("Compiled code fits:")
    text = advice(shell, model, "flash", "--flash", "2K")
    assert "That is 0 of weights" in text
    assert "Use fewer layers" in text


def test_weights_are_blamed_where_they_are_the_cost(shell):
    model = Builder()
    model.main.inputs = [floats(model)]
    weights = model.constant(np.arange(64 * 256, dtype=np.float32).reshape(256, 64))
    result = model.tensor("float32", shape=[1, 256])
    model.main.outputs = [model.op("FULLY_CONNECTED", [*model.main.inputs, weights], result)]
    text = advice(shell, model, "flash", "--flash", "32K")
    assert "quantise them to int8" in text
    assert "float32 [256, 64] of layer 0 (FULLY_CONNECTED)" in text


def test_a_limit_within_the_error_is_too_close_to_call(shell):
    needs = report(shell, MODEL, *M4)
    least, most = (needs["interpreter"][f"{end}_flash_bytes"] for end in ("least", "most"))
    assert report(shell, MODEL, *M4, "--flash", most)["ok"]
    assert report(shell, MODEL, *M4, "--flash", least - 1)["verdict"].startswith("No:")
    bench = ["midge", "bench", str(MODEL), *M4]
    for limit in least, most - 1:
        found = report(shell, MODEL, *M4, "--flash", limit)
        assert found["verdict"].startswith("Too close to call")
        assert shlex.split(lines_by_kind(found["problems"])["too_close"][0]) == bench

    limit = needs["compiled"]["estimated_flash_bytes"]
    (problem,) = report(shell, MODEL, *M4, "--flash", limit)["problems"]
    assert "too close to call" in problem["text"]
    assert [shlex.split(line) for line in problem["lines"]] == [[*bench, "--compiled"]]


# If this fails after a change to the kernels, measure their sizes again as docs/check.md says.
@pytest.mark.cross
@pytest.mark.parametrize(
    ("name", "target", "way"),
    [
        ("keyword_int8", "cortex-m4", "interpreter"),
        ("keyword_int8", "cortex-m4", "compiled"),
        ("residual_int8", "cortex-m4", "compiled_for_ram"),
        ("residual_float32", "cortex-m4", "compiled"),
        ("residual_float32", "cortex-m0plus", "compiled"),
        ("residual_int8", "cortex-m55", "compiled"),
        ("cnn_dynamic_range", "rv32imc", "compiled"),
        ("cnn_float16", "generic", "compiled"),
    ],
)
def test_the_figures_are_those_of_the_firmware(shell, name, target, way):
    words = MODELS / name / "model.tflite", "--target", target
    flags = {"compiled": ["--compiled"], "compiled_for_ram": ["--compiled", "--optimize", "ram"]}
    told = report(shell, *words, "--ram", "1")[way]
    measured = shell.json("bench", *words, *flags.get(way, []))
    assert told["arena_bytes"] == measured["arena_bytes"]
    assert told["estimated_flash_bytes"] == pytest.approx(measured["flash_bytes"], rel=0.1)
    assert told["least_flash_bytes"] <= measured["flash_bytes"] <= told["most_flash_bytes"]


@pytest.mark.cross
@pytest.mark.parametrize("way", ["interpreter", "compiled"])
def test_an_unmeasured_chips_flash_is_within_its_wider_error(shell, way):
    words = MODELS / "residual_int8/model.tflite", "--target", "esp32"
    told = report(shell, *words, "--ram", "1")[way]
    measured = shell.json("bench", *words, *(["--compiled"] if way == "compiled" else []))
    assert told["arena_bytes"] == measured["arena_bytes"]
    assert told["least_flash_bytes"] <= measured["flash_bytes"] <= told["most_flash_bytes"]
