"""The headers and the libraries, as another project meets them."""

import re
import subprocess

import pytest

from tests.cases import ROOT
from tests.integration.commands import cmake_build, cmake_configure, run
from tests.litert import models

pytestmark = pytest.mark.packaging

CONSUMER = ROOT / "tests/litert/consumer"
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-fsyntax-only"]


@pytest.fixture(scope="module")
def prefix(midge, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cmake", "--install", midge.parent, "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


def c_headers(prefix):
    folder = prefix / "include/midge-litert"
    return [path for path in folder.rglob("*.h") if "TFL_CAPI_EXPORT" in path.read_text()]


def test_find_package(prefix, tmp_path):
    cmake_build(CONSUMER, tmp_path, CMAKE_CXX_STANDARD=11, CMAKE_PREFIX_PATH=prefix)
    models.write_all(tmp_path)
    model = tmp_path / "twice_plus_one.tflite"
    assert run(tmp_path / "coral_program", model) == "8 bytes, first 1\n"
    one = b"\0\0\x80\x3f"
    assert subprocess.check_output([tmp_path / "c_program", model], input=bytes(8)) == one * 2


def test_add_subdirectory(tmp_path):
    """The libraries are not built a second time."""
    cmake_configure(CONSUMER, tmp_path, MIDGE_CHECKOUT=ROOT)
    for program, library in {
        "coral_program": "libmidge_litert.a",
        "c_program": "libtensorflowlite_c.so",
    }.items():
        link = run("ninja", "-C", tmp_path, "-t", "commands", "-s", program)
        assert library in link
        run("ninja", "-C", tmp_path, re.search(r"CMakeFiles/\S+\.o\b", link)[0])


def test_the_headers_are_cpp_11_and_c_99(prefix):
    folder = prefix / "include/midge-litert"
    flags = [*STRICT, "-I", folder, "-I", folder.parent]
    for compiler, headers in {
        ("c++", "-std=c++11", "-fno-rtti", "-fno-exceptions", "-xc++"): folder.rglob("*.h"),
        ("cc", "-std=c99", "-xc"): c_headers(prefix),
    }.items():
        source = "".join(f'#include "{path.relative_to(folder)}"\n' for path in headers)
        run(*compiler, *flags, "-", stdin=source)


def test_the_c_library_exports_its_headers_functions_and_nothing_else(prefix):
    text = "".join(path.read_text() for path in c_headers(prefix))
    declared = set(re.findall(r"(?m)^TFL_CAPI_EXPORT [^(]*?(\w+)\(", text))
    [library] = prefix.rglob("libtensorflowlite_c.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    assert {symbol.split("@")[0] for symbol in symbols} - {"VERS_1.0"} == declared
    assert "TfLiteInterpreterInvoke@@VERS_1.0" in symbols
