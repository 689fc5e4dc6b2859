import json
import math
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests import peers
from tests.extract import networks
from tests.extract.networks import Net

HERE = Path(__file__).parent
WARNINGS = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
# The bytes after the arena must survive, and the second run must start from a fresh state.
CHECK = """
#include <stdlib.h>
#include <string.h>
#include "net/net_cmsis_nn.h"
int main(void) {
  const size_t size = net_cmsis_nn_arena_bytes();
  char* arena = memset(malloc(size + 64), 7, size + 64);
  const int status = net_cmsis_nn_check(arena) | net_cmsis_nn_check(arena);
  for (size_t i = size; i < size + 64; ++i) if (arena[i] != 7) return 2;
  return status;
}
"""


def extract(shell, model, *words, name="net"):
    shell.succeeds("extract", shell.write(f"{name}.tflite", model), "-o", name, *words)
    return shell.folder / name


def exit_status(shell, *sources):
    shell.write("arm_nnfunctions.h", (HERE / "stand_in.c").read_text())
    build = ["cc", *WARNINGS, "-I.", "-Inet", *sources, "-o", "program"]
    subprocess.run(build, cwd=shell.folder, check=True)
    return subprocess.run(shell.folder / "program").returncode


def check(shell):
    return exit_status(shell, shell.write("main.c", CHECK), "net/net_cmsis_nn.c")


def array(folder, stem):
    text = (folder / f"{stem}_data.h").read_text()
    return [int(number) for number in re.findall(r"-?\d+", text.split("{")[1])]


def macros(folder, stem):
    text = (folder / f"{stem}_config_data.h").read_text()
    return {name: int(value) for name, value in re.findall(r"#define \w+_\d+_(\w+) (\S+)", text)}


def test_plain_c_reproduces_the_reference_from_the_headers(shell):
    folder = extract(shell, networks.chain(), "--layer-outputs")
    assert exit_status(shell, HERE / "chain_test.c") == 0
    relu6 = macros(folder, "layer_0_conv_2d")
    limits = relu6["OUT_ACTIVATION_MIN"], relu6["OUT_ACTIVATION_MAX"]
    convolved = array(folder, "layer_0_conv_2d_output_ref")
    assert -128 < limits[0] == min(convolved) < max(convolved) == limits[1] < 127


def test_the_references_are_what_tflm_gives_for_the_inputs(shell):
    model = networks.branches("int8")
    inputs = np.random.default_rng(0).integers(-128, 128, (2, 2, 6, 7, 4), np.int8)
    files = [shell.write(f"{i}.npy", values) for i, values in enumerate(inputs)]
    folder = extract(shell, model, "-i", *files)
    expected = [*inputs, *peers.tflm(model, inputs[:, None], 1, 3).outputs]
    stems = ["input", "input_1", "output_ref", "output_ref_1", "output_ref_2"]
    assert [array(folder, stem) for stem in stems] == [np.ravel(x).tolist() for x in expected]


@pytest.mark.parametrize(
    "model",
    [
        networks.chain,
        lambda: networks.branches("int8"),
        lambda: networks.branches("int16"),
        networks.narrow_biases,
        networks.decoder,
        networks.streaming,
    ],
)
def test_the_c_file_reproduces_the_reference(shell, model):
    folder = extract(shell, model())
    assert len(set(array(folder, "output_ref"))) > 5
    assert check(shell) == 0


def test_the_c_file_notices_a_wrong_result_in_any_output(shell):
    reference = extract(shell, networks.branches("int8")) / "output_ref_2_data.h"
    reference.write_text(re.sub(r"(\d+),\n}", r"\1 ^ 1,\n}", reference.read_text()))
    assert check(shell) == 1


def test_a_chain_reuses_its_memory(shell):
    net = Net()
    x = net.input(1, 8, 8, 4)
    for _ in range(5):
        x = net.conv(x, 4, (3, 3))
    header = (extract(shell, net.file(x)) / "net_cmsis_nn.h").read_text()
    assert "512 bytes of tensors" in header


def test_the_original_flags_give_the_original_layout(shell):
    net = Net()
    model = net.file(net.softmax(net.dense(net.input(3, 20), 6, per_channel=False)))
    words = ["--tflite-model", shell.write("a b.tflite", model), "--schema-file", "absent.fbs"]
    report = shell.json("extract", *words, "--model-name", "kws")
    folder = shell.folder / "TestCases/TestData/kws"
    stems = ["input", "output_ref", "layer_1_softmax_config"]
    stems += [f"layer_0_fully_connected_{part}" for part in ("bias", "config", "weights")]
    headers = {f"{stem}_data.h" for stem in stems}
    assert set(re.findall(r'#include "(.*)"', (folder / "test_data.h").read_text())) == headers
    files = headers | {"test_data.h", "kws_cmsis_nn.c", "kws_cmsis_nn.h"}
    assert {path.name for path in folder.iterdir()} == set(report["files"]) == files
    sizes = {"IN_CH": 20, "OUT_CH": 6, "DST_SIZE": 18, "OUTPUT_W": 6, "OUTPUT_H": 3, "FILTER_X": 1}
    assert sizes.items() <= macros(folder, "layer_0_fully_connected").items()


def test_softmax_takes_beta_and_any_rank(shell):
    net = Net()
    x = net.input(2, 3, 5)
    found = macros(extract(shell, net.file(net.softmax(x, beta=0.25))), "layer_0_softmax")
    fraction, shift = math.frexp(0.25 * float(np.float32(x.q.scale)) * 2**26)
    assert (found["NUM_ROWS"], found["ROW_SIZE"], found["DST_SIZE"]) == (6, 5, 30)
    assert (found["MULT"], found["SHIFT"]) == (round(fraction * 2**31), shift)
    assert found["DIFF_MIN"] == -(31 * 2**26 >> shift)


def test_an_int16_softmax_has_its_tables(shell):
    net = Net("int16")
    folder = extract(shell, net.file(net.softmax(net.input(1, 5))))
    x = np.linspace(0, 1, 513)
    for table, curve in ("exp_lut", np.exp(10 * x - 10)), ("one_by_one_lut", 1 / (1 + x)):
        assert array(folder, f"layer_0_softmax_{table}") == pytest.approx(curve * 32768, abs=3)


def test_the_input_is_seeded_and_takes_the_whole_range(shell):
    net = Net()
    model = net.file(net.softmax(net.input(1, 4000)))
    first, second = (array(extract(shell, model, name=name), "input") for name in "ab")
    assert first == second
    assert set(first) == set(range(-128, 128))


def test_two_models_share_a_file_and_two_files_share_a_model(shell):
    extract(shell, networks.chain(), "--prefix-macros", "--name", "2 */\n", name="odd")
    extract(shell, networks.branches("int8"), "--prefix-macros")
    both = '#include "odd/test_data.h"\n#include "net/test_data.h"\n'
    main = "int main(void) { return 10 * MODEL_2_____CONV_2D_0_IN_CH + NET_CONV_2D_0_IN_CH; }\n"
    assert exit_status(shell, shell.write("main.c", both + main), "net/net_cmsis_nn.c") == 34


def unsupported(shell):
    net = Net()
    x = net.conv(net.input(1, 4, 4, 2), 2, (1, 1))
    x = net.binary("ADD", net.op("RELU", [x], net.values(x.shape)), net.input(1, 1, 1, 2))
    x = net.op("DEQUANTIZE", [x], net.tensor("float32", None, x.shape))
    return shell.write("net.tflite", net.file(net.pool("MAX", x, (2, 2), (2, 2))))


def test_every_unsupported_layer_is_listed_and_nothing_is_written(shell):
    errors = shell.fails("extract", unsupported(shell), "-o", "net")
    listed = re.findall(r"layer (\d), (\w+):", errors)
    assert listed == [("1", "RELU"), ("2", "ADD"), ("3", "DEQUANTIZE"), ("4", "MAX_POOL_2D")]
    assert all(words in errors for words in ("broadcast", "float32", "--skip-unsupported"))
    assert not (shell.folder / "net").exists()


def test_skipping_writes_the_rest_without_the_c_file(shell):
    process = shell.start(
        "extract", unsupported(shell), "-o", "net", "--skip-unsupported", "--json"
    )
    output, errors = process.communicate()
    report = json.loads(output)
    assert (process.returncode, len(report["skipped"])) == (0, 4)
    assert all(line in errors for line in report["skipped"])
    assert not list((shell.folder / "net").glob("*cmsis_nn*"))
    main = '#include "test_data.h"\nint main(void) { return CONV_2D_0_DST_SIZE; }\n'
    assert exit_status(shell, shell.write("main.c", main)) == 32


@pytest.mark.parametrize(
    ("dtype", "layer", "reason"),
    [
        ("int16", lambda net, x: net.conv(x, 4, (1, 1), groups=2), "groups only in int8"),
        ("int16", lambda net, x: net.transpose(x, [0, 2, 1, 3]), "only in int8"),
        ("int16", lambda net, x: net.transpose_conv(x, 2, (2, 2), (2, 2)), "only in int8"),
        ("int8", lambda net, x: net.transpose_conv(x, 2, (2, 2), (1, 3)), "stride in x"),
        ("int8", lambda net, x: net.softmax(x, beta=1e-9), "too small"),
        ("int8", lambda net, _: net.pad(net.input(1, 1, 2, 2, 2), [[0, 1]] * 5), "4 axes"),
    ],
)
def test_what_cmsis_nn_would_get_wrong_is_refused(shell, dtype, layer, reason):
    net = Net(dtype)
    model = net.file(layer(net, net.input(1, 3, 3, 4)))
    assert reason in shell.fails("extract", shell.write("net.tflite", model))


def test_only_generated_files_are_replaced(shell):
    extract(shell, networks.chain())
    own = extract(shell, networks.chain()) / "test_data.h"
    own.write_text("// Mine\n")
    assert "a folder of its own" in shell.fails("extract", "net.tflite", "-o", "net")
    assert own.read_text() == "// Mine\n"


def test_an_earlier_extraction_leaves_nothing_behind(shell):
    model = shell.write("net.tflite", networks.chain())
    shell.succeeds("extract", model, "--name", "old", "--layer-outputs", "-o", "net")
    shell.write("net/my_data.h", "// Mine\n")
    files = shell.json("extract", model, "-o", "net")["files"]
    assert {path.name for path in shell.folder.glob("net/*")} == {*files, "my_data.h"}


def test_one_model_and_one_invocation_are_needed(shell):
    model = shell.write("net.tflite", networks.chain())
    assert "one model" in shell.fails("extract", status=2)
    assert "one model" in shell.fails("extract", model, "--tflite-model", model, status=2)
    sequence = shell.write("x.npy", np.zeros((3, 1, 9, 8, 3), np.int8))
    assert "3 invocations" in shell.fails("extract", model, "-i", sequence)
