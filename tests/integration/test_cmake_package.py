"""examples/firmware builds and runs with midge brought in either way that CMake offers."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import cmake_build, run

pytestmark = pytest.mark.packaging


def run_example(build, **variables):
    cmake_build(ROOT / "examples/firmware", build, CMAKE_CXX_STANDARD=11, **variables)
    return run(build / "digits")


def test_find_package(midge, tmp_path):
    run("cmake", "--install", midge.parent, "--prefix", tmp_path / "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved")
    assert (prefix / "bin/midge").is_file()
    assert run_example(tmp_path / "build", CMAKE_PREFIX_PATH=prefix) == "That is a 7.\n"


def test_add_subdirectory(tmp_path):
    assert run_example(tmp_path, MIDGE_CHECKOUT=ROOT) == "That is a 7.\n"
