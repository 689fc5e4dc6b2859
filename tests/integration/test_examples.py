"""examples/firmware builds with midge brought in each way that CMake offers, and runs."""

import shutil
import subprocess
import wave

import pytest

from tests.cases import ROOT
from tests.integration import cortex_m4
from tests.integration.commands import cmake_build, cmake_configure, run

pytestmark = pytest.mark.packaging

EXAMPLES = ROOT / "examples/firmware"
SEVEN = "That is a 7.\n"


def samples():
    with wave.open(str(ROOT / "examples/keywords/no_yes.wav")) as recording:
        return recording.readframes(recording.getnframes())


def words(report):
    return report.split('"')[1::2]


def test_find_package(midge, tmp_path):
    run("cmake", "--install", midge.parent, "--prefix", tmp_path / "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved")
    build = tmp_path / "build"
    cmake_build(EXAMPLES, build, CMAKE_CXX_STANDARD=11, CMAKE_PREFIX_PATH=prefix)
    assert [run(build / name) for name in ("native", "tflm", "compiled")] == [SEVEN] * 3
    heard = subprocess.check_output([build / "keywords"], input=samples())
    assert words(heard.decode()) == ["no", "yes"]


def test_fetch_content(tmp_path):
    """The repository holds the files as they are now, committed or not."""
    origin = tmp_path / "origin"
    for folder in "cmake", "device", "host":
        shutil.copytree(ROOT / folder, origin / folder)
    shutil.copy(ROOT / "CMakeLists.txt", origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=All")

    build = tmp_path / "build"
    cmake_build(EXAMPLES, build, "native", "tflm", CMAKE_CXX_STANDARD=11, MIDGE_GIT=origin.as_uri())
    assert (build / "_deps/midge-src/.git").is_dir()
    assert [run(build / name) for name in ("native", "tflm")] == [SEVEN] * 2


def test_add_subdirectory(tmp_path):
    """FetchContent is this after a clone, so the libraries are not built a second time."""
    cmake_configure(EXAMPLES, tmp_path, CMAKE_CXX_STANDARD=11, MIDGE_CHECKOUT=ROOT)
    run("ninja", "-C", tmp_path, "CMakeFiles/tflm.dir/tflm.cpp.o")
    link = run("ninja", "-C", tmp_path, "-t", "commands", "-s", "tflm")
    assert "libmidge_tflm.a" in link
    assert "libmidge_runtime.a" in link


@pytest.mark.cross
def test_on_an_emulated_cortex_m4(midge, tmp_path):
    run("cmake", "--install", cortex_m4.build_folder(), "--prefix", tmp_path / "installed")
    build = tmp_path / "build"
    cmake_build(
        EXAMPLES,
        build,
        CMAKE_PREFIX_PATH=tmp_path / "installed",
        CMAKE_TOOLCHAIN_FILE=cortex_m4.BOARD / "cortex-m4.cmake",
        MIDGE_COMMAND=midge,
    )
    for name in "native", "tflm", "compiled":
        assert cortex_m4.emulate(build / name) == SEVEN, name
    assert cortex_m4.emulate(build / "camera") == f"{SEVEN}A frame was dropped.\n{SEVEN}"
    assert words(cortex_m4.emulate(build / "keywords", samples())) == ["no", "yes"]
    assert cortex_m4.emulate(build / "listen", samples()) == 'Heard "no".\nHeard "yes".\n'
    assert cortex_m4.emulate(build / "keywords", bytes(len(samples()))) == ""
