"""The zip builds by Arduino's rules: all of src/, which is also the only include folder."""

import json
import sys
import zipfile

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

pytestmark = pytest.mark.packaging


@pytest.fixture
def library(tmp_path):
    run(sys.executable, ROOT / "scripts/arduino_library.py", tmp_path / "midge.zip")
    with zipfile.ZipFile(tmp_path / "midge.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path / "midge"


def test_the_manifests_agree_and_name_a_header_at_the_top(library):
    lines = (library / "library.properties").read_text().splitlines()
    properties = dict(line.split("=") for line in lines)
    assert (library / "src" / properties["includes"]).is_file()
    assert json.loads((library / "library.json").read_text())["version"] == properties["version"]


def test_the_example_runs(library, midge, tmp_path):
    flags = ["-DARDUINO=10819", "-I", library / "src", "-I", ROOT / "tests/tflm/arduino_core"]
    run("g++", "-std=gnu++17", "-MM", *flags, *library.glob("src/**/*.cpp"))

    # Only port.cpp differs under Arduino, so the rest comes ready built.
    sketch = library / "examples/Digits/Digits.ino"
    source = f'#include <Arduino.h>\n#include "{sketch}"\nint main() {{ setup(); }}\n'
    archives = ["device/tflm/libmidge_tflm.a", "device/libmidge_runtime.a"]
    inputs = [library / "src/tflm/port.cpp", *(midge.parent / name for name in archives)]
    program = tmp_path / "sketch"
    run("g++", "-std=gnu++17", *flags, "-xc++", "-", "-xnone", *inputs, "-o", program, stdin=source)
    assert run(program) == "That is a 7\n"
