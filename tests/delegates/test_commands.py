"""What `midge run` and `midge bench` say about a plugin."""

import subprocess

import numpy as np
import pytest

from tests import cases
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

KEYWORD = cases.ROOT / "tests/models/keyword_int8"
RUN = ["run", KEYWORD / "model.tflite", "-i", KEYWORD / "input_0.npy"]


def two_layers():
    """12 and 36 MACs, with a TANH between them that the plugin lacks."""
    b = Builder()
    x = b.tensor("float32", None, [1, 3])
    b.main.inputs.append(x)
    x = b.op("FULLY_CONNECTED", [x, np.ones([4, 3], np.float32), None], b.like(x, [1, 4]))
    x = b.op("TANH", [x], b.like(x, [1, 4]))
    x = b.op("FULLY_CONNECTED", [x, np.ones([9, 4], np.float32), None], b.like(x, [1, 9]))
    b.main.outputs = [x]
    return serialize(b), [np.ones([1, 1, 3], np.float32)]


def test_run_shows_the_placement(hosts):
    words = ["run", *hosts.files(*two_layers()), *hosts.flags(nodes=2)]
    assert hosts.shell.succeeds(*words).splitlines()[:5] == [
        "libtest_plugin.so runs 1 layer in 1 partition. "
        "The CPU runs 2 layers, with 25.0% of the MACs.",
        "  layer  operator         MACs  runs on               because",
        "      0  FULLY_CONNECTED    12  CPU                   "
        "libtest_plugin.so claimed others of its kind, so check its types, shapes and options",
        "      1  TANH                   CPU                   "
        "libtest_plugin.so claimed no operator of its kind",
        "      2  FULLY_CONNECTED    36  libtest_plugin.so #0",
    ]
    placement = hosts.shell.json(*words)["placement"]
    assert placement["accelerated_share"] == 0.75
    assert placement["layers"][2] == {
        "subgraph": 0,
        "index": 2,
        "operator": "FULLY_CONNECTED",
        "macs": 36,
        "accelerator": "libtest_plugin.so",
        "partition": 0,
        "reason": None,
    }


def test_bench_times_a_partition_as_one(hosts):
    report = hosts.shell.json("bench", KEYWORD / "model.tflite", *hosts.flags(trace=hosts.trace))
    partition, softmax = report["layers"]
    assert partition["operator"].startswith("CONV_2D and ")
    assert (partition["kernels"], softmax["kernels"]) == (["libtest_plugin.so"], ["CPU"])
    assert partition["macs"] == hosts.shell.json("bench", KEYWORD / "model.tflite")["macs"]
    share = partition["nanoseconds"] / (partition["nanoseconds"] + softmax["nanoseconds"])
    assert report["placement"]["accelerated_time_share"] == pytest.approx(share)
    assert "of the time" in report["text"]
    assert "claimed no operator of its kind" in report["text"]
    assert hosts.trace.read_text().count("partition") == 1, "the device is set up once"


def test_the_fallback_can_be_forbidden_or_allowed(hosts):
    errors = hosts.shell.fails(*RUN, *hosts.flags(), "--fallback", "none")
    assert "(SOFTMAX): libtest_plugin.so claimed no operator of its kind" in errors
    assert "Nothing would run on" in hosts.shell.fails(*RUN, *hosts.flags(nodes=""))
    report = hosts.shell.json(*RUN, *hosts.flags(nodes=""), "--fallback", "full")
    assert report["placement"]["accelerated_share"] == 0
    assert report["invocations"] == hosts.shell.json(*RUN)["invocations"]


def test_a_model_that_is_taken_whole_needs_no_fallback(hosts):
    b = Builder()
    x = b.tensor("float32", None, [2])
    b.main.inputs, b.main.outputs = [x], [b.op("MUL", [x, x], b.like(x, [2]))]
    files = hosts.files(serialize(b), [np.float32([2, -3])])
    assert hosts.shell.output(*files, *hosts.flags(), "--fallback=none").tolist() == [4, 9]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"device": "none"}, "loaded, but opened no device. It says: nothing on the bus."),
        ({"device": "opaque"}, "is an opaque delegate"),
        ({"fail": "claim"}, "it refused the model: error 42 in claim"),
        ({"fail": "prepare"}, "could not prepare it: error 42 in prepare"),
        ({"fail": "invoke"}, "(CONV_2D): libtest_plugin.so failed to run it: error 42 in invoke"),
        ({"results": "longer"}, "changed the shape of tensor"),
    ],
)
def test_each_failure_of_the_plugin_has_its_message(hosts, options, words):
    assert words in hosts.shell.fails(*RUN, *hosts.flags(**options), "--fallback=full")


@pytest.mark.parametrize(
    ("library", "words"),
    [
        ("libedgetpu.so.99", "Install it (Coral's libedgetpu1-std)"),
        ("absent/libnpu.so", "Check the path"),
        ("text.so", "write ./text.so"),
        ("./text.so", "must be built for this machine"),
        ("libm.so.6", "is not a TFLite delegate plugin"),
    ],
)
def test_each_wrong_library_has_its_message(shell, library, words):
    shell.write("text.so", "not a library")
    assert words in shell.fails(*RUN, "--delegate", library)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--delegate-option", "a=b"], "add --delegate"),
        (["--fallback", "none"], "add --delegate"),
        (["--delegate", "x.so", "--delegate-option", "usb"], "KEY=VALUE"),
        (["--delegate", "x.so", "--compiled"], "on this machine"),
        (["--delegate", "x.so", "--target", "cortex-m4"], "on this machine"),
        (["--threads", "2", "--compiled"], "on this machine"),
        (["--threads", "0"], "a number from 1"),
        (["--threads", "2x"], "a number from 1"),
    ],
)
def test_wrong_usage(shell, flags, words):
    assert words in shell.fails(*RUN, *flags, status=2)


def test_threads_work_beside_a_plugin(hosts):
    assert hosts.shell.json(*RUN, *hosts.flags(), "--threads=3") == hosts.shell.json(
        *RUN, *hosts.flags()
    )
    report = hosts.shell.json("bench", KEYWORD / "model.tflite", "--threads=3")
    assert report["engine"].endswith("and 3 threads")
    assert min(report["load_nanoseconds"], report["first_nanoseconds"]) > 0


def test_a_program_without_an_accelerator_links_none_of_this(midge):
    def links_it(program):
        symbols = subprocess.check_output(["nm", "--demangle", program], text=True)
        assert "midge::Interpreter::explain" in symbols
        return any(f"midge::{name}::" in symbols for name in ("Placement", "Schedule", "Claims"))

    assert links_it(midge)
    assert not links_it(midge.with_name("custom_operator"))
