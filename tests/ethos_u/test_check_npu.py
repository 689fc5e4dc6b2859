"""`midge check --accelerator`, and the other commands on models that were compiled for one."""

import json
import re
import shlex

import pytest
from ai_edge_litert import schema_py_generated as schema

from tests import cases
from tests.cli.test_check import check
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize
from tests.ethos_u import networks
from tests.ethos_u.vela import OLDER, U55, U65, U85, VelaModel, build, compile_network, run_vela

KEYWORD = cases.ROOT / "tests/models/keyword_int8/model.tflite"
FLOAT = cases.ROOT / "tests/models/residual_float32/model.tflite"
Q = Quantization(0.5, 128)


def report(shell, model, *flags):
    status, text = check(shell, model, *flags, "--json")
    parsed = json.loads(text)
    assert (status, parsed["text"]) == (0 if parsed["ok"] else 1, check(shell, model, *flags)[1])
    return parsed


def findings(parsed):
    return {each["kind"]: each for each in parsed["problems"] + parsed["warnings"]}


def placement(parsed):
    return [(x["operator"], x.get("reason")) for x in parsed["accelerator"]["layers"]]


@pytest.fixture
def edge_model(shell):
    """As edgetpu_compiler writes one, but for the package: a region, then two CPU layers."""
    b = Builder()
    b.main.inputs = [b.tensor("uint8", Q, [1, 32, 32, 3])]
    results = [b.tensor("uint8", Q, [1, 4, 4, 8]) for _ in range(2)]
    b.custom("edgetpu-custom-op", b.main.inputs, results, b"package")
    total = b.op("ADD", results, b.like(results[0], [1, 4, 4, 8]))
    best = b.op("ARG_MAX", [total, 3], b.tensor("int64", None, [1, 4, 4]), output_type="INT64")
    b.main.outputs = [best]
    return shell.write("edge.tflite", serialize(b))


@pytest.fixture
def vela_model(tmp_path):
    return compile_network(networks.partly_mapped, tmp_path)[1]


@pytest.mark.parametrize(
    ("npu", "name", "compiler"),
    [("edgetpu", "Edge TPU", "edgetpu_compiler"), ("ethos-u", "Ethos-U", "vela")],
)
def test_an_uncompiled_model_needs_the_compiler(shell, npu, name, compiler):
    file = shell.write("it's $(my) model.tflite", KEYWORD.read_bytes())
    parsed = report(shell, file, "--accelerator", npu)
    assert parsed["verdict"].startswith(f"No: nothing would run on the {name}.")
    assert list(findings(parsed)) == ["not_compiled"]
    command = shlex.split(findings(parsed)["not_compiled"]["lines"][0])
    assert (command[0], command[-1]) == (compiler, file)
    assert not any(layer["mapped"] for layer in parsed["accelerator"]["layers"])
    if compiler == "vela":
        run_vela(*command[1:-1], shell.folder / file, "--output-dir", shell.folder)
        compiled = report(shell, file.replace(".tflite", "_vela.tflite"), "--accelerator", npu)
        assert compiled["ok"]
        assert placement(compiled) == [("ethos-u", None)]


@pytest.mark.parametrize("npu", ["edgetpu", "ethos-u"])
def test_float_tensors_block_the_compiler(shell, npu):
    parsed = report(shell, FLOAT, "--accelerator", npu)
    assert [each["kind"] for each in parsed["problems"]] == ["not_compiled", "float_tensors"]
    assert re.search(r"CONV_2D \(layers 0, .*\): it has float32 tensors", parsed["text"])


def test_what_the_edge_tpu_would_not_take(shell):
    b = Builder()
    for dtype, shape in ("int8", [2, 4, 4, 4]), ("int16", [4]), ("int8", [1, 4, 4, 4]):
        b.main.inputs.append(b.tensor(dtype, Quantization(0.5), shape))
        b.op("RELU", b.main.inputs[-1:], b.like(b.main.inputs[-1], shape))
    b.main.outputs = [b.op("ABS", b.main.inputs[-1:])]
    parsed = report(shell, shell.write("m.tflite", serialize(b)), "--accelerator", "edgetpu")
    assert findings(parsed)["unsupported_layers"]["lines"] == [
        "RELU (layer 0): a dimension before the last three is above 1",
        "RELU (layer 1): it has int16 tensors",
        "ABS (layer 3): Coral does not list the operator as supported",
    ]


@pytest.mark.parametrize(
    ("name", "ceiling"),
    [("CONV_2D", 5), ("TRANSPOSE_CONV", 3), ("EXP", 1), ("QUANTIZE", 2), ("FULLY_CONNECTED", 9)],
)
def test_the_edge_tpu_compiler_reads_versions_up_to_its_ceiling(shell, name, ceiling):
    def problems(version, npu):
        b = Builder()
        x = b.tensor("int8", Quantization(0.5), [1])
        b.op(name, [x, x], [], op_version=version)
        return findings(report(shell, shell.write("m.tflite", serialize(b)), "--accelerator", npu))

    assert "too_new" not in problems(ceiling, "edgetpu")
    assert "too_new" not in problems(ceiling + 1, "ethos-u")
    (line,) = problems(ceiling + 1, "edgetpu")["too_new"]["lines"]
    assert line.startswith(
        f"{name} (layer 0): it is version {ceiling + 1}, and the compiler reads up to {ceiling}"
    )


def test_an_operator_newer_than_the_edge_tpu_compiler_stops_it(shell):
    b = Builder()
    b.main.inputs = [b.tensor("int8", Quantization(0.5), [4])]
    b.main.outputs = [b.op("GELU", b.main.inputs, b.like(b.main.inputs[0], [4]))]
    parsed = report(shell, shell.write("m.tflite", serialize(b)), "--accelerator", "edgetpu")
    assert [each["kind"] for each in parsed["problems"]] == ["not_compiled", "too_new"]
    assert placement(parsed) == [("GELU", "the compiler does not know the operator")]


def test_the_operator_lists_are_velas_own(shell, monkeypatch):
    monkeypatch.chdir(shell.folder)
    run_vela("--supported-ops-report")
    tables = (shell.folder / "SUPPORTED_OPS.md").read_text().split("TFLite Summary Table\n")[1:]
    u55, u85 = (set(re.findall(r"(?m)^\| ([A-Z_0-9]+) ", t.split("\n#")[0])) for t in tables)
    b = Builder()
    x = b.tensor("int8", Quantization(0.5), [1])
    for name in filter(str.isupper, vars(schema.BuiltinOperator)):
        if name != "CUSTOM":
            b.op(name, [x, x], [])
    layers = placement(
        report(shell, shell.write("all.tflite", serialize(b)), "--accelerator", "ethos-u")
    )
    assert {name for name, why in layers if "not been through vela" in why} == u55
    assert {name for name, why in layers if "only on the Ethos-U85" in why} == u85 - u55


def test_what_is_foretold_is_what_vela_leaves(shell, vela_model):
    source = shell.write("source.tflite", serialize(build(networks.partly_mapped)[0]))
    before = report(shell, source, "--accelerator", "ethos-u")
    after = report(shell, vela_model, "--accelerator", "ethos-u")
    unsupported = ("L2_NORMALIZATION", "Vela does not support the operator")
    left = [
        ("QUANTIZE", "it converts from float32"),
        unsupported,
        unsupported,
        ("DEQUANTIZE", "it converts to float32"),
    ]
    assert [layer for layer in placement(before) if "through vela" not in layer[1]] == left
    assert list(findings(before)) == ["not_compiled", "float_conversions", "unsupported_layers"]
    assert placement(after)[::2] == left
    assert placement(after)[1::2] == [("ethos-u", None)] * 3
    assert after["ok"]
    assert list(findings(after)) == ["cpu_layers"]
    assert (
        "3 compiled regions mapped to the Ethos-U (ethos-u55-128), and 4 layers on" in after["text"]
    )


@pytest.mark.parametrize("flags", [U55, OLDER, U65, U85, ("--accelerator-config", "ethos-u65-512")])
def test_the_npu_and_its_fast_memory_are_named(shell, flags):
    path = compile_network(networks.whole, shell.folder, flags)[1]
    parsed = report(shell, path, "--accelerator", "ethos-u", "--target", "cortex-m55")
    assert parsed["verdict"] == "Yes: the model runs on cortex-m55 with an Ethos-U."
    assert parsed["accelerator"]["configuration"] == flags[1]
    own_sram = None if "u55" in flags[1] else VelaModel(path).regions[0].fast_scratch.size
    assert parsed["accelerator"].get("fast_memory_bytes") == own_sram
    assert list(findings(parsed)) == (["fast_memory"] if own_sram else [])


def test_an_edge_tpu_model_lists_what_stays_on_the_cpu(shell, edge_model):
    parsed = report(shell, edge_model, "--accelerator", "edgetpu")
    assert parsed["ok"]
    assert "compiled" not in parsed
    assert [name for name, why in placement(parsed) if why] == ["ADD", "ARG_MAX"]
    assert re.search(r"edgetpu-custom-op .* Edge TPU\n.* ADD .* CPU ", parsed["text"])
    assert parsed["peak"]["bytes"] == 32 * 32 * 3 + 2 * 128
    assert "ram" in findings(report(shell, edge_model, "--accelerator", "edgetpu", "--ram", "1K"))
    on_chip = report(shell, edge_model, "--accelerator", "edgetpu", "--target", "cortex-m7")
    assert "no_delegate" in findings(on_chip)


def test_a_model_for_the_other_accelerator_or_for_none(shell, edge_model, vela_model):
    for model, own, other in (edge_model, "edgetpu", "ethos-u"), (vela_model, "ethos-u", "edgetpu"):
        for flags, kind in (
            (["--accelerator", other], "other_accelerator"),
            ([], "needs_accelerator"),
        ):
            (problem,) = report(shell, model, *flags)["problems"]
            assert problem["kind"] == kind
            assert f"--accelerator {own}" in problem["text"]
    assert "edgetpu" in shell.fails("check", edge_model, "--accelerator", "gpu", status=2)


@pytest.mark.parametrize("flags", [[], ["--compiled"], ["--target", "cortex-m55"]])
def test_running_names_the_accelerator_and_how_to_attach_it(shell, edge_model, vela_model, flags):
    for model, words in [
        (edge_model, ["Edge TPU", "--delegate libedgetpu.so.1", "load_delegate"]),
        (vela_model, ["Ethos-U core driver", "ethosu_init()"]),
    ]:
        message = shell.fails("bench", model, *flags)
        assert all(each in message for each in words), message


def test_inspect_and_embed_take_compiled_models(shell, edge_model, vela_model):
    assert shell.json("inspect", edge_model, "--html", "e.html")["outputs"][0]["shape"] == [1, 4, 4]
    layers = shell.json("inspect", vela_model, "--html", "v.html")["layers"]
    assert [layer["operator"] for layer in layers].count("ethos-u") == 3
    assert "midge::ops::ethos_u," in shell.succeeds("embed", vela_model)
    assert "resolver.AddEthosU()" in shell.succeeds("embed", vela_model, "--api", "tflm")
    header = shell.succeeds("embed", edge_model, "--api", "tflm")
    assert "MicroMutableOpResolver<3>" in header
    assert "edgetpu-custom-op" in header


def test_add_ethos_u_takes_room_only_where_it_is_used(shell, vela_model):
    calls = ["AddConv2D", "AddFullyConnected", "AddReshape", "AddSoftmax", "AddEthosU"]
    text = "tflite::MicroMutableOpResolver<4> r;" + "".join(f"r.{call}();" for call in calls)
    assert report(shell, KEYWORD, "--source", shell.write("a.ino", text))["ok"]
    source = shell.write("b.ino", "tflite::MicroMutableOpResolver<9> r; r.AddQuantize();")
    parsed = report(shell, vela_model, "--accelerator", "ethos-u", "--source", source)
    assert "r.AddEthosU();" in findings(parsed)["unlisted_operators"]["lines"]
