"""Generated code as arduino-builder builds it, for a board of our own that QEMU runs."""

import subprocess
from pathlib import Path

import pytest

from tests.compiler.test_generated_code import MODELS, generate, run
from tests.integration import cortex_m4

HARDWARE = Path(__file__).parent / "arduino_hardware"
EXAMPLE = "examples/SelfTest/SelfTest.ino"
PASSED = "The self-test passed.\nOne inference took 250 microseconds.\n"


def run_sketch(sketch, tmp_path):
    for folder in "build", "libraries":
        (tmp_path / folder).mkdir(exist_ok=True)
    # Debian keeps the settings for ctags beside the builder's other files.
    debian = "/usr/share/arduino-builder"
    run(
        "arduino-builder",
        *["-hardware", debian, "-hardware", HARDWARE, "-tools", debian],
        *["-libraries", tmp_path / "libraries", "-build-path", tmp_path / "build"],
        *["-fqbn", "midge:qemu:m4", "-prefs", f"build.startup={cortex_m4.BOARD}/startup.c"],
        sketch,
    )
    return cortex_m4.emulate(tmp_path / "build/firmware.elf")


def library(midge, tmp_path, *flags):
    folder = tmp_path / "libraries/kws"
    return generate(midge, "keyword_int8", folder, "kws", "cortex-m4", "--format=arduino", *flags)


@pytest.mark.cross
def test_a_sketch_takes_models_in_its_folder_and_in_src(midge, tmp_path):
    sketch = tmp_path / "Sketch"
    generate(midge, "keyword_int8", sketch, "a", "cortex-m4")
    generate(midge, "resource_variable", sketch, "b", "cortex-m4")
    generate(midge, "keyword_int8", sketch / "src/c", "c", "cortex-m4")
    (sketch / "Sketch.ino").write_text("""
#include "a.h"
#include "b.h"
#include "src/c/c.h"
alignas(16) static uint8_t arena[A_ARENA_BYTES + B_ARENA_BYTES];
void setup() {
  Serial.println(a_self_test(arena));
  Serial.println(b_self_test(arena));
  Serial.println(c_self_test(arena));
}
void loop() {}
""")
    assert run_sketch(sketch / "Sketch.ino", tmp_path) == "0\n0\n0\n"


@pytest.mark.cross
def test_the_example_of_a_library_runs(midge, tmp_path):
    assert run_sketch(library(midge, tmp_path) / EXAMPLE, tmp_path) == PASSED


@pytest.mark.cross
def test_a_cpp11_core_runs_the_example_from_the_archive(midge, tmp_path):
    """Debian's builder predates precompiled libraries, so this links as later ones do."""
    folder = library(midge, tmp_path, "--archive")
    assert "precompiled=full\n" in (folder / "library.properties").read_text()
    core = HARDWARE / "midge/qemu/cores/qemu"
    (tmp_path / "main.cpp").write_text(
        f'#include "{core}/Arduino.h"\n#include "{folder / EXAMPLE}"\n'
    )
    firmware = cortex_m4.link(
        tmp_path / "sketch.elf",
        f"-I{folder}/src",
        tmp_path / "main.cpp",
        core / "main.cpp",
        f"-L{folder}/src/{cortex_m4.CHIP}",
        "-lkws",
    )
    assert cortex_m4.emulate(firmware) == PASSED

    library(midge, tmp_path)
    assert "precompiled" not in (folder / "library.properties").read_text()
    assert not list(folder.rglob("*.a"))


def test_the_properties_have_what_the_specification_requires(midge, tmp_path):
    folder = library(midge, tmp_path)
    lines = (folder / "library.properties").read_text().splitlines()
    properties = dict(line.split("=") for line in lines if not line.startswith("#"))
    required = {"name", "version", "author", "maintainer", "sentence", "paragraph", "url"}
    assert required <= properties.keys()
    assert properties["name"] == "kws"
    assert (folder / "src" / properties["includes"]).is_file()


@pytest.mark.parametrize(
    ("flags", "status", "expected"),
    [
        (["--target=cortex-m4", "--name=other"], 1, "is the Arduino library of kws"),
        (["--target=cortex-m4", "--name=Arduino"], 2, "would hide the core's header"),
        (["--target=rv32imc", "--name=kws", "--archive"], 2, "only for a Cortex-M"),
        (["--target=esp32", "--name=kws", "--archive"], 2, "calling convention"),
    ],
)
def test_refusals_leave_the_library_as_it_was(midge, tmp_path, flags, status, expected):
    folder = library(midge, tmp_path)
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    command = [midge, "compile", MODELS / "keyword_int8/model.tflite", "--format=arduino"]
    done = subprocess.run([*command, "-o", folder, *flags], capture_output=True, text=True)
    assert done.returncode == status
    assert expected in done.stderr
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before
