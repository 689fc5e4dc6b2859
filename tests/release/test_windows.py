"""The Windows executable, under Wine."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import cases
from tests.cli.conftest import Shell
from tests.integration.commands import run
from tests.release.conftest import (
    case_folders,
    differences,
    generated,
    launcher,
    settings_for,
    unpack,
)
from tests.release.try_build import AWKWARD, DIGITS

SYSTEM_LIBRARIES = {"advapi32", "iphlpapi", "kernel32", "msvcrt", "user32", "userenv", "ws2_32"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return unpack("windows-x86_64", tmp_path_factory.mktemp("program") / AWKWARD)


@pytest.fixture(scope="module")
def windows(wine, program):
    return launcher(program.with_name("run"), *wine, program)


def test_it_needs_only_the_systems_own_libraries(program):
    headers = run("x86_64-w64-mingw32-objdump", "--private-headers", program)
    needed = set(re.findall(r"dll name: (\S+)\.dll", headers.lower()))
    assert {"kernel32"} <= needed <= SYSTEM_LIBRARIES


def test_no_vector_is_moved_as_if_the_stack_were_aligned(program):
    code = run("x86_64-w64-mingw32-objdump", "--disassemble", "--no-show-raw-insn", program)
    assert re.search(r"vmovdqu.*%ymm", code)
    assert not re.findall(r"vmov(?:ap[sd]|dqa).*%[yz]mm.*", code)


@pytest.mark.parametrize("case", case_folders(), ids=lambda case: case.name)
def test_it_gives_the_peers_result(windows, case):
    assert cases.failure(windows, case) is None


@pytest.mark.parametrize("case", case_folders(), ids=lambda case: case.name)
def test_it_generates_the_same_bytes_as_linux(windows, linux, case, tmp_path):
    flags = settings_for(case)
    with ThreadPoolExecutor() as pool:
        ours, theirs = (
            pool.submit(generated, midge, case / "model.tflite", tmp_path / midge.name, *flags)
            for midge in (windows, linux)
        )
    assert differences(ours.result(), theirs.result()) == []


@pytest.mark.parametrize("frontend", ["micro_speech", "micro_wake_word", "mlperf_kws", "arm_kws"])
def test_it_generates_the_same_front_end(windows, linux, frontend, tmp_path):
    shape = {"micro_speech": [1, 49, 40], "micro_wake_word": [1, 3, 40]}.get(frontend, [1, 49, 10])
    model = tmp_path / Shell(linux, tmp_path).echo_model(shape)
    flags = "--target", "cortex-m4", "--frontend", frontend, "--state", "reset"
    ours, theirs = (generated(m, model, tmp_path / m.name, *flags) for m in (windows, linux))
    assert (theirs["status"], differences(ours, theirs)) == (0, [])


def test_the_commands_own_tests_pass_in_an_awkward_folder(windows, tmp_path):
    suite = ["tests/cli", "-m", "not compiler and not cross and not posix"]
    command = [sys.executable, "-m", "pytest", "-q", "-n2", f"--basetemp={tmp_path / AWKWARD}"]
    environment = os.environ | {"MIDGE": str(windows), "MIDGE_UNDER_WINE": "1"}
    done = subprocess.run([*command, *suite], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20_000:]


def test_it_expands_wildcards_and_takes_backslashes(windows, tmp_path):
    (tmp_path / AWKWARD).mkdir()
    shutil.copy(DIGITS, tmp_path / AWKWARD)
    shutil.copy(DIGITS.with_name("seven.png"), tmp_path)
    command = [windows, "run", f"Z:{tmp_path}/{AWKWARD}/model.tflite".replace("/", "\\")]
    done = subprocess.run([*command, "-i", "*.png"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"\r" not in done.stdout


def test_it_names_winget_and_tries_the_arduino_ides_compiler(windows, program, tmp_path):
    """The command itself stands in for a compiler that does not work."""
    tools = tmp_path / AWKWARD / "packages/arduino/tools/arm-none-eabi-gcc/7-2017q4/bin"
    tools.mkdir(parents=True)
    shutil.copy(program, tools / "arm-none-eabi-gcc.exe")
    environment = os.environ | {"ARDUINO_DIRECTORIES_DATA": f"Z:{tmp_path / AWKWARD}"}
    command = [windows, "bench", DIGITS, "--target", "cortex-m4"]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "  winget install Arm.GnuArmEmbeddedToolchain\n  winget install Software" in done.stderr
    assert re.search(rf"{AWKWARD}.*gcc.exe was tried, and said: midge: .* no command", done.stderr)


def test_it_loads_a_plugin(windows, tmp_path):
    plugin = tmp_path / AWKWARD / "plugin.dll"
    plugin.parent.mkdir()
    folders = [f"-I{cases.ROOT / name}" for name in ("host", "device", "host/litert_abi/include")]
    sources = cases.ROOT.glob("tests/delegates/plugin/*.cpp")
    run("x86_64-w64-mingw32-g++-posix", "-shared", "-static", *folders, *sources, "-o", plugin)
    words = ["run", DIGITS, "-i", DIGITS.with_name("seven.png"), "--delegate"]
    assert "plugin.dll" in run(windows, *words, plugin, "--fallback", "partial")
    done = subprocess.run([windows, *words, DIGITS], capture_output=True, text=True)
    assert (done.returncode, "Cannot load the delegate library" in done.stderr) == (1, True)
