"""The zip builds by Arduino's rules: all of src/, which is also the only include folder."""

import json
import subprocess
import sys
import zipfile

import pytest

from tests.cases import ROOT
from tests.integration import cortex_m4
from tests.integration.commands import run

pytestmark = pytest.mark.packaging


SCRIPT = [sys.executable, ROOT / "scripts/arduino_library.py"]


def make_library(folder, *options):
    run(*SCRIPT, folder / "midge.zip", *options)
    with zipfile.ZipFile(folder / "midge.zip") as archive:
        archive.extractall(folder)
    return folder / "midge"


@pytest.fixture
def library(tmp_path):
    return make_library(tmp_path)


def core_flags(library):
    return ["-DARDUINO=10819", "-I", library / "src", "-I", ROOT / "tests/tflm/arduino_core"]


def main_file(library):
    sketch = library / "examples/Digits/Digits.ino"
    path = library.parent / "main.cpp"
    path.write_text(f'#include <Arduino.h>\n#include "{sketch}"\nint main() {{ setup(); }}\n')
    return path


def test_the_manifests_agree_and_name_a_header_at_the_top(library):
    lines = (library / "library.properties").read_text().splitlines()
    properties = dict(line.split("=") for line in lines)
    assert (library / "src" / properties["includes"]).is_file()
    assert json.loads((library / "library.json").read_text())["version"] == properties["version"]


@pytest.mark.parametrize(
    ("source", "is_fast"), [("ops/conv/conv_choice.cpp", True), ("loader/load.cpp", False)]
)
def test_only_the_kernels_are_optimised_for_speed(library, source, is_fast):
    command = [
        "g++",
        "-std=c++17",
        "-Os",
        "-E",
        "-I",
        library / "src",
        library / "src/midge" / source,
    ]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert ('#pragma GCC optimize("O2")' in text) == is_fast


def test_the_example_runs(library, midge, tmp_path):
    flags = core_flags(library)
    run("g++", "-std=gnu++17", "-MM", *flags, *library.glob("src/**/*.cpp"))

    # Only port.cpp differs under Arduino, so the rest comes ready built.
    archives = ["device/tflm/libmidge_tflm.a", "device/libmidge_runtime.a"]
    inputs = [library / "src/tflm/port.cpp", *(midge.parent / name for name in archives)]
    program = tmp_path / "sketch"
    run("g++", "-std=gnu++17", *flags, main_file(library), *inputs, "-o", program)
    assert run(program) == "That is a 7\n"


def test_an_old_core_is_told_the_fix(library):
    command = ["g++", "-std=gnu++14", "-fsyntax-only", *core_flags(library)]
    command.append(library / "src/tflm/interpreter.cpp")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr.count(": error: ") == 1
    assert "--precompile" in done.stderr


@pytest.mark.cross
def test_an_old_core_runs_the_example_from_the_archives(tmp_path):
    cortex_m4.build_folder()
    with cortex_m4.turn_to_build():
        library = make_library(tmp_path, "--precompile", cortex_m4.CHIP)
    assert "precompiled=true\n" in (library / "library.properties").read_text()
    folder = library / "src/cortex-m4"
    firmware = cortex_m4.link(
        tmp_path / "sketch.elf",
        *core_flags(library),
        main_file(library),
        *library.glob("src/**/*.cpp"),
        f"-L{folder}",
        *(f"-l{path.stem.removeprefix('lib')}" for path in sorted(folder.iterdir())),
    )
    assert cortex_m4.emulate(firmware) == "That is a 7\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--precompile", "esp32"], "such as cortex-m0plus"),
        (["--precompile", "cortex-m4/../x-hard"], "such as cortex-m0plus"),
        (["--url", "https://localhost\nname=x"], "not a web address"),
    ],
)
def test_refusals(tmp_path, options, expected):
    done = subprocess.run([*SCRIPT, tmp_path / "x.zip", *options], capture_output=True, text=True)
    assert done.returncode != 0
    assert expected in done.stderr
    assert not (tmp_path / "x.zip").exists()
