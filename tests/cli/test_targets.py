"""Running and measuring on the emulated chips."""

import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

from tests import cases

CASE = cases.ROOT / "tests/models/keyword_int8"
MODEL = CASE / "model.tflite"
MACS = [13 * 5 * 8 * 10 * 4, 6 * 2 * 4 * 3 * 3 * 8, 48 * 4]
TARGETS = [
    "cortex-m0plus",
    "cortex-m4",
    "cortex-m7",
    "cortex-m33",
    "cortex-m55",
    "rv32imc",
    "esp32",
    "esp32s3",
    "aarch64",
    "generic",
]
M4 = "--target", "cortex-m4"


def test_bench_on_the_host_times_each_layer(shell):
    report = shell.json("bench", MODEL)
    assert report["emulated"] is False
    assert [layer["macs"] for layer in report["layers"] if layer["macs"]] == MACS
    assert report["macs"] == sum(MACS)
    assert all(layer["nanoseconds"] >= 0 for layer in report["layers"])
    assert "Emulator" not in shell.succeeds("bench", MODEL)


@pytest.mark.posix
@pytest.mark.parametrize(
    ("target", "packages"),
    [
        ("cortex-m4", "gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm"),
        ("esp32", "clang-22 llvm-22 gcc-xtensa-lx106 picolibc-xtensa-lx106-elf qemu-system-misc"),
        ("aarch64", "g++-aarch64-linux-gnu qemu-user"),
    ],
)
def test_missing_tools_are_answered_with_their_install_command(shell, target, packages):
    empty = str(shell.folder)
    message = shell.fails("bench", MODEL, "--target", target, PATH=empty, HOME=empty)
    assert f"sudo apt install {packages}\n" in message


@pytest.mark.cross
@pytest.mark.parametrize("target", TARGETS)
def test_every_target_gives_the_peers_bytes(midge, target):
    assert cases.failure(midge, CASE, ["--target", target]) is None


@pytest.mark.cross
@pytest.mark.parametrize("target", TARGETS)
def test_the_figures_add_up_and_repeat(shell, target):
    report = shell.json("bench", MODEL, "--target", target)
    in_layers = sum(layer["instructions"] for layer in report["layers"])
    assert in_layers == pytest.approx(report["instructions"], rel=0.02)
    objects = report["ram_bytes"] - report["arena_bytes"] - report["stack_bytes"]
    assert 0 < objects < 256
    assert 100 < report["stack_bytes"] < 8192
    assert shell.json("bench", MODEL, "--target", target) == report


@pytest.mark.cross
def test_the_kept_firmware_is_the_one_that_was_measured(shell):
    report = shell.json("bench", MODEL, *M4, "--firmware", "kept.elf")

    def tool(*words):
        return subprocess.check_output([*words, "kept.elf"], cwd=shell.folder, text=True)

    # A trace with a line for each instruction owes nothing to the board's counter.
    qemu = "qemu-system-arm -M mps2-an386 -display none -semihosting -singlestep"
    tool(*qemu.split(), "-d", "exec,nochain", "-D", "trace.txt", "-kernel")
    functions = [line.rpartition(" ")[2] for line in (shell.folder / "trace.txt").open()]
    traced = functions.index("measure_end\n") - functions.index("measure_begin\n")
    assert traced == pytest.approx(report["instructions"], abs=10)
    text, data = map(int, tool("arm-none-eabi-size").splitlines()[1].split()[:2])
    start_up_and_input = text + data - report["flash_bytes"]
    assert 250 < start_up_and_input < 2000
    symbols = tool("arm-none-eabi-nm", "-C")
    assert "prepare_conv_2d<signed char>" in symbols
    for absent in ("prepare_conv_2d<float>", "prepare_add", "explain", "engine::report_layer"):
        assert absent not in symbols
    assert "Emulator figures" in shell.succeeds("bench", MODEL, *M4)


@pytest.mark.cross
def test_a_model_too_big_for_the_board_is_told_so(shell):
    model = shell.echo_model([17 << 20], "int8")
    message = shell.fails("bench", model, *M4)
    assert "needs an arena of 17,82" in message
    assert "--target host" in message


@pytest.mark.cross
def test_two_runs_fill_one_cache_at_once(shell):
    words = "run", shell.echo_model([2]), "-i", shell.write("x.npy", np.array([3.0, 4])), *M4
    runs = [shell.start(*words, "-o", name, MIDGE_CACHE_DIR="cache") for name in "ab"]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0)] * 2
    assert [np.load(shell.folder / name / "output_0.npy").tolist() for name in "ab"] == [[3, 4]] * 2

    def entries():
        return {path: path.stat().st_ino for path in (shell.folder / "cache").iterdir()}

    before = entries()
    shell.succeeds(*words, MIDGE_CACHE_DIR="cache")
    assert before
    assert entries() == before


@pytest.mark.cross
def test_a_terminated_run_stops_its_emulator_and_cleans_up(shell):
    stand_in = shell.folder / shell.write(
        "bin/qemu-system-arm",
        f"#!/bin/sh\n[ $1 = --version ] && exit\n: > {shell.folder}/started\nexec sleep 600\n",
    )
    stand_in.chmod(0o755)
    scratch = shell.folder / "scratch"
    scratch.mkdir()
    tools = {shutil.which(tool).rpartition("/")[0] for tool in ("arm-none-eabi-gcc", "sleep")}
    path = ":".join([str(stand_in.parent), *tools])
    run = shell.start("bench", MODEL, *M4, PATH=path, TMPDIR=str(scratch))
    while not (shell.folder / "started").exists() and run.poll() is None:
        time.sleep(0.05)
    run.send_signal(signal.SIGTERM)
    run.communicate()
    assert run.returncode == 130
    assert list(scratch.iterdir()) == []


def test_a_target_without_an_emulator_compiles_and_says_where_to_run(shell):
    for target in "cortex-m85", "cortex-m55":
        shell.succeeds("compile", MODEL, "--target", target, "-o", target)
    sources = [
        (shell.folder / name / "net.cpp").read_text() for name in ("cortex-m85", "cortex-m55")
    ]
    assert sources[0] == sources[1]
    message = shell.fails("bench", MODEL, "--target", "cortex-m85")
    assert "no emulator for cortex-m85" in message
    assert "--target cortex-m55" in message
