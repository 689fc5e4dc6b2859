"""Which layers the compiler fuses. tests/audit checks that fusing changes no result."""

import json
import subprocess

import numpy as np
import pytest

from tests.compiler.test_generated_code import arena_bytes, conv, generate, wide_network
from tests.differential import registry
from tests.differential.case import Case
from tests.differential.draws import Random
from tests.differential.families.networks import Network
from tests.differential.serialize import serialize
from tests.differential.trial import trial

SPEED, RAM = ["--optimize", "speed"], ["--optimize", "ram"]


@pytest.fixture
def plan_of(midge, tmp_path):
    def plan(case, command, *flags, target="cortex-m4"):
        model = tmp_path / "model.tflite"
        model.write_bytes(serialize(case, "midge"))
        words = [midge, command, model, "--target", target, "--compiled", "--json", *flags]
        return json.loads(subprocess.run(words, capture_output=True).stdout)

    return plan


def network():
    b = Case(Random(np.random.PCG64(0)))
    return b, Network(b, b.rng, registry.Scheme("int8"))


def fused_operators(plan):
    return {layer["operator"] for layer in plan["layers"] if "pipeline" in layer}


def test_the_default_saves_much_ram_for_little_time(plan_of):
    fastest, usual, smallest = (
        plan_of(wide_network(), "check", *flags)["compiled"] for flags in (SPEED, [], RAM)
    )
    assert smallest["arena_bytes"] <= usual["arena_bytes"] < fastest["arena_bytes"] / 2
    assert 1 < usual["estimated_instructions"] / fastest["estimated_instructions"] <= 1.03


@pytest.mark.cross
@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m55"])
def test_the_default_takes_as_little_time_as_was_estimated(plan_of, target):
    # It has no mean, which on Helium costs more than 3% to take in bands.
    b, _ = network()
    x, _ = conv(b, conv(b, b.input([1, 32, 32, 1], "int8"), 16)[0], 16)
    b.main.outputs = [conv(b, x, 4, kernel=1)[0]]
    fastest, usual = (plan_of(b, "bench", *flags, target=target) for flags in (SPEED, []))
    assert usual["ram_bytes"] < fastest["ram_bytes"]
    assert usual["instructions"] < 1.045 * fastest["instructions"]


def test_the_default_fuses_nothing_that_saves_nothing(plan_of):
    b, _ = network()
    x, _ = conv(b, b.input([1, 32, 32, 16], "int8"), 4, kernel=1)
    b.main.outputs = [conv(b, x, 4, kernel=1)[0]]
    assert not fused_operators(plan_of(b, "inspect"))


def test_a_desktop_is_only_fused_on_request(plan_of):
    assert not fused_operators(plan_of(wide_network(), "inspect", target="aarch64"))
    assert fused_operators(plan_of(wide_network(), "inspect", *RAM, target="aarch64"))


@pytest.mark.parametrize("flags", [[], SPEED, RAM, [*SPEED, "--ram", "9000"]], ids=" ".join)
def test_reports_are_of_the_plan_that_is_generated(midge, plan_of, tmp_path, flags):
    checked = plan_of(wide_network(), "check", *flags)
    inspected = plan_of(wide_network(), "inspect", *flags)
    model = tmp_path / "model.tflite"
    arena = arena_bytes(generate(midge, model, tmp_path / "net", "net", "cortex-m4", *flags))
    assert checked["ok"]
    assert checked["compiled"]["arena_bytes"] == inspected["arena_bytes"] == arena
    assert checked["peak"] == inspected["peak"]
    assert max(layer["live_bytes"] for layer in inspected["layers"]) == inspected["peak"]["bytes"]
    assert max(block["offset"] + block["bytes"] for block in inspected["buffers"]) <= arena


def test_a_limit_that_no_plan_meets_is_a_problem_with_the_smallest(plan_of):
    smallest = plan_of(wide_network(), "inspect", *RAM)["arena_bytes"]
    assert plan_of(wide_network(), "check", "--ram", str(smallest))["ok"]
    (problem,) = plan_of(wide_network(), "check", "--ram", str(smallest - 16))["problems"]
    assert problem["kind"] == "ram"
    assert f"at least {smallest:,} bytes" in problem["text"]


def test_a_pipeline_runs_through_resizing_and_concatenation(plan_of):
    b, net = network()
    skip, _ = conv(b, b.input([1, 32, 32, 1], "int8"), 8)
    inner = net.resized(conv(b, net.resized(skip, [16, 16]), 16)[0], [32, 32])
    inner.q = skip.q
    joined = b.op("CONCATENATION", [inner, skip], b.like(skip, [1, 32, 32, 24]), axis=3)
    b.main.outputs = [conv(b, joined, 1, kernel=1)[0]]
    plan = plan_of(b, "inspect", *RAM)
    assert fused_operators(plan) == {layer["operator"] for layer in plan["layers"]}
    assert plan["arena_bytes"] < 32 * 32 * 8


def test_a_gated_tensor_is_made_twice_only_on_request(plan_of):
    b, net = network()
    wide, _ = conv(b, b.input([1, 24, 24, 2], "int8"), 32)
    squeezed, _ = conv(b, net.mean(wide), 4, kernel=1)
    gated = net.combine("MUL", wide, net.sigmoid(conv(b, squeezed, 32, kernel=1)[0]))
    b.main.outputs = [conv(b, gated, 2, kernel=1)[0]]
    assert plan_of(b, "inspect")["arena_bytes"] >= 24 * 24 * 32
    assert plan_of(b, "inspect", *RAM)["arena_bytes"] < 24 * 24 * 32 / 3


@pytest.mark.cross
@pytest.mark.parametrize("name", ["segmentation_network", "squeeze_excite_network"])
@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m55"])
def test_a_chips_kernels_give_the_peers_result_in_bands(midge, name, target):
    flags = ["--compiled", "--target", target, *RAM]
    assert trial(f"networks/{name}/int8", 1, midge, flags).failure is None


@pytest.mark.parametrize("scheme", ["int8", "hybrid"])
def test_the_fastest_plan_makes_no_row_that_a_pool_leaves_unread(midge, plan_of, tmp_path, scheme):
    b, _ = network()
    kind = registry.Scheme(scheme)
    x, w = b.input([1, 7, 7, 8], kind.dtype), b.weights([16, 3, 3, 8], kind.weights, 0)
    valid = {"padding": "VALID", "stride_h": 1, "stride_w": 1}
    sums = b.sums(kind.dtype, x, w, 72, [1, 5, 5, 16])
    y = b.op("CONV_2D", [x, w, b.bias(16, kind.bias, x, w)], sums, **valid)
    window = valid | dict.fromkeys(["stride_h", "stride_w", "filter_height", "filter_width"], 2)
    b.main.outputs = [b.op("MAX_POOL_2D", [y], b.like(y, [1, 2, 2, 16]), **window)]
    products = [step["amounts"].get("kProducts") for step in plan_of(b, "inspect", *SPEED)["work"]]
    assert 4 * 5 * 16 * 72 in products

    np.save(tmp_path / "x.npy", b.rng.values(x.shape, x.dtype, None, None))
    for name, flags in ("whole", []), ("short", ["--compiled", *SPEED]):
        words = "run", "model.tflite", "-i", "x.npy", "-o", name, *flags
        subprocess.run([midge, *words], cwd=tmp_path, check=True, capture_output=True)
    whole, short = (np.load(tmp_path / name / "output_0.npy") for name in ("whole", "short"))
    assert np.array_equal(whole, short)
