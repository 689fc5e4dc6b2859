"""`midge embed` and `check` give the arena that the TFLM API then reports, to the byte."""

import json
import subprocess

import pytest

from tests.cases import ROOT
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize
from tests.integration import cortex_m4
from tests.integration.commands import run

CASES = ["keyword_int8", "residual_float32", "resource_variable", "stateful_lstm", "two_signatures"]
UNARY = """ABS CEIL COS ELU EXP FLOOR HARD_SWISH LOG LOGISTIC NEG RELU RELU6 ROUND RSQRT SIN SQRT
    SQUARE TANH"""


def many_operators():
    model = Builder()
    x = model.tensor("float32", shape=[3])
    model.main.inputs.append(x)
    model.main.outputs += [model.op(name, [x]) for name in UNARY.split()]
    return serialize(model)


def a_stale_shape_and_many_scales():
    model = Builder()
    x = model.tensor("float32", shape=[2, 1, 1, 1, 3])
    channels = model.tensor("int8", Quantization([0.5] * 7, [0] * 7, 0), [7])
    model.main.inputs += [x, channels]
    model.main.outputs += [model.op("ABS", [x], model.like(x, stale=[6])), channels]
    return serialize(model)


@pytest.fixture
def models(tmp_path):
    paths = [ROOT / "tests/models" / case / "model.tflite" for case in CASES]
    for make in many_operators, a_stale_shape_and_many_scales:
        paths.append(tmp_path / f"{make.__name__}.tflite")
        paths[-1].write_bytes(make())
    return paths


def predicted(midge, model, target):
    report = run(midge, "embed", model, "--api", "tflm", "--target", target, "--json")
    return json.loads(report)["arena_bytes"]


def test_on_the_host(midge, models):
    for model in models:
        used = subprocess.check_output(
            midge.with_name("tflm_least_arena"), input=model.read_bytes()
        )
        assert int(used) == predicted(midge, model, "host"), model


@pytest.mark.cross
def test_on_a_cortex_m4(midge, models, tmp_path):
    build = cortex_m4.build_folder() / "device"
    firmware = cortex_m4.link(
        tmp_path / "firmware.elf",
        *(f"-I{ROOT / folder}" for folder in ("device", "device/tflm/include")),
        ROOT / "tests/tflm/least_arena.cpp",
        build / "tflm/libmidge_tflm.a",
        build / "libmidge_runtime.a",
    )
    for model in models:
        used = cortex_m4.emulate(firmware, model.read_bytes())
        assert int(used) == predicted(midge, model, "cortex-m4"), model
