"""Each public header stands alone, in old and new C++, with no C++ library."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

HEADERS = sorted(path.name for path in (ROOT / "device/midge").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-nostdinc++", "-fsyntax-only"]


@pytest.mark.parametrize("standard", ["c++11", "c++20"])
@pytest.mark.parametrize("header", HEADERS)
def test_compiles(header, standard):
    source = f"#include <midge/{header}>\n"
    run("g++", f"-std={standard}", *STRICT, "-I", ROOT / "device", "-xc++", "-", stdin=source)
