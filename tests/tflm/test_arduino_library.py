"""The zip builds by Arduino's rules: all of src/, which is also the only include folder."""

import json
import os
import platform
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cases import ROOT
from tests.integration import cortex_m4
from tests.integration.commands import run

pytestmark = pytest.mark.packaging

GCC7 = ROOT / ".venv/gcc7/bin/x86_64-conda-linux-gnu-g++"
STRICT = ["-Wall", "-Wextra", "-Werror", "-fno-exceptions", "-fno-rtti"]


def package(midge, path, *options):
    command = [midge, "package", "arduino", "-o", path, *options]
    return subprocess.run(command, capture_output=True, text=True)


def make_library(midge, folder, *options):
    run(midge, "package", "arduino", "-o", folder / "midge.zip", *options)
    with zipfile.ZipFile(folder / "midge.zip") as archive:
        archive.extractall(folder)
    return folder / "midge"


@pytest.fixture
def library(midge, tmp_path):
    return make_library(midge, tmp_path)


@pytest.fixture
def gcc7():
    """No GCC 7 for Arm is packaged, so this is x86's, which sees newlib as on a board."""
    if not GCC7.exists():
        if platform.machine() == "x86_64" and shutil.which("micromamba"):
            pytest.fail("Run: scripts/install-dependencies gcc7")
        pytest.skip("GCC 7 needs micromamba and x86-64")
    own_headers = run(GCC7, "-print-file-name=include").strip()
    folders = [own_headers, f"{own_headers}-fixed", "/usr/lib/arm-none-eabi/include"]
    return [GCC7, *STRICT, "-nostdinc", *(f"-isystem{folder}" for folder in folders)]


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


DSP = ["-D__thumb2__", "-D__ARM_FEATURE_DSP", "-D__ARM_FEATURE_UNALIGNED"]


@pytest.mark.cross
@pytest.mark.parametrize(
    ("language", "chip", "sources"),
    [
        pytest.param("gnu++17", DSP, "**", id="UNO R4"),
        pytest.param("gnu++14", DSP, "midge/ops/**", id="Nano 33 BLE"),
        pytest.param("gnu++14", ["-D__ARM_ARCH_6M__"], "midge/ops/**", id="RP2040"),
    ],
)
def test_gcc_7_has_no_complaint(library, gcc7, language, chip, sources):
    flags = [f"-std={language}", "-m32", "-Os", "-fsyntax-only", *chip, *core_flags(library)]
    run(*gcc7, *flags, *library.glob(f"src/{sources}/*.cpp"))


@pytest.mark.cross
@pytest.mark.parametrize("language", ["gnu++14", "gnu++17"])
@pytest.mark.parametrize("model", ["residual_int8", "while_gru"])
def test_gcc_7_has_no_complaint_about_generated_code(midge, gcc7, tmp_path, model, language):
    path = ROOT / "tests/models" / model / "model.tflite"
    run(midge, "compile", path, "--target", "cortex-m4", "-o", tmp_path)
    flags = [f"-std={language}", "-m32", "-Os", "-fsyntax-only", "-DARDUINO=10819", *DSP]
    run(*gcc7, *flags, *tmp_path.glob("*.c*"))


@pytest.mark.cross
def test_the_example_runs_from_gcc_7_as_cpp14(library, gcc7, tmp_path):
    """Without optimisation, the link also misses each constant that only C++17 would define."""
    not_x86 = ["-U__x86_64__", "-D__IEEE_LITTLE_ENDIAN"]  # GCC 7 lacks those kernels' AVX-512.
    flags = ["-std=gnu++14", "-O0", "-fPIE", "-c", *not_x86, *core_flags(library)]
    sources = [main_file(library), *library.glob("src/**/*.cpp")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda path: run(*gcc7, *flags, path, "-o", f"{path}.o"), sources))
    run("g++", *(f"{path}.o" for path in sources), "-o", tmp_path / "sketch")
    assert run(tmp_path / "sketch") == "That is a 7\n"


@pytest.mark.cross
@pytest.mark.parametrize("language", ["gnu++14", "gnu++17"])
def test_the_example_suits_gcc_7s_own_library(library, gcc7, language):
    run(
        gcc7[0],
        *STRICT,
        f"-std={language}",
        "-fsyntax-only",
        *core_flags(library),
        main_file(library),
    )


def test_the_headers_come_before_those_of_the_esp32_core(library, tmp_path):
    """Its recipe names its own TFLM first, but by -iwithprefixbefore, which GCC puts after -I."""
    bundled = tmp_path / "sdk/tflm"
    for header in library.glob("src/tensorflow/**/*.h"):
        twin = bundled / header.relative_to(library / "src")
        twin.parent.mkdir(parents=True, exist_ok=True)
        twin.write_text("#error the core's header\n")
    (bundled / "only_in_core.h").touch()
    core = ["-iprefix", f"{tmp_path}/sdk/", "-iwithprefixbefore", "tflm", "-includeonly_in_core.h"]
    sources = [main_file(library), *library.glob("src/tflm/*.cpp")]
    run("g++", "-std=gnu++2b", "-MM", *core, *core_flags(library), *sources)


def test_an_old_core_is_told_the_fix(library):
    command = ["g++", "-std=gnu++11", "-fsyntax-only", *core_flags(library)]
    command.append(library / "src/tflm/interpreter.cpp")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr.count(": error: ") == 1
    assert "--precompile" in done.stderr


@pytest.mark.cross
def test_an_old_core_runs_the_example_from_the_archives(midge, tmp_path):
    library = make_library(midge, tmp_path, "--precompile", cortex_m4.CHIP)
    assert "precompiled=true\n" in (library / "library.properties").read_text()
    firmware = cortex_m4.link(
        tmp_path / "sketch.elf",
        *core_flags(library),
        main_file(library),
        *library.glob("src/**/*.cpp"),
        f"-L{library}/src/cortex-m4",
        "-lmidge",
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
def test_refusals(midge, tmp_path, options, expected):
    done = package(midge, tmp_path / "x.zip", *options)
    assert done.returncode == 2
    assert expected in done.stderr
    assert not (tmp_path / "x.zip").exists()


@pytest.mark.cross
def test_a_chip_that_the_compiler_does_not_know(midge, tmp_path):
    done = package(midge, tmp_path / "x.zip", "--precompile", "cortex-m9")
    assert done.returncode == 1
    assert done.stderr.count("unrecognized -mcpu target: cortex-m9") == 1
    assert not (tmp_path / "x.zip").exists()


def test_only_its_own_zip_is_replaced(midge, tmp_path):
    path = tmp_path / "x.zip"
    assert package(midge, path).returncode == 0
    first = path.read_bytes()
    assert package(midge, path).returncode == 0
    assert path.read_bytes() == first

    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("notes.txt", "Mine")
    theirs = path.read_bytes()
    assert "did not write it" in package(midge, path).stderr
    assert path.read_bytes() == theirs
