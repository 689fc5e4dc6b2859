"""Each public header stands alone, in old and new C++, with no C++ library."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

HEADERS = sorted(path.name for path in (ROOT / "device/midge").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-nostdinc++", "-fsyntax-only"]


@pytest.mark.parametrize("standard", ["c++11", "c++20"])
@pytest.mark.parametrize("header", HEADERS)
def test_compiles(header, standard):
    if header == "custom.h" and standard == "c++11":
        standard = "c++17"  # Operators are written in C++17.
    source = f"#include <midge/{header}>\n"
    run("g++", f"-std={standard}", *STRICT, "-I", ROOT / "device", "-xc++", "-", stdin=source)


ARM = "--target=arm-none-eabi -isystem /usr/lib/arm-none-eabi/include"
PROCESSORS = [
    "",
    "--target=aarch64-linux-gnu",
    f"{ARM} -mcpu=cortex-m0plus",
    f"{ARM} -mcpu=cortex-m4 -mfloat-abi=hard",
    f"{ARM} -mcpu=cortex-m55 -mfloat-abi=hard",
]


@pytest.mark.cross
@pytest.mark.parametrize("processor", PROCESSORS)
def test_kernels_compile_in_clangs_default_mode(processor):
    """Generated code is built with no -std, which before Clang 16 means C++14 with extensions."""
    kernels = sorted((ROOT / "device/midge/kernels").glob("*/*.h"))
    source = "".join(f"#include <{path.relative_to(ROOT / 'device')}>\n" for path in kernels)
    flags = ["-Wall", "-Wextra", "-Werror", "-Wno-c++17-extensions", "-fsyntax-only"]
    run("clang", *processor.split(), *flags, "-I", ROOT / "device", "-xc++", "-", stdin=source)
