"""The wheels, and pip's own build from a git URL."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from release import tools, wheels
from tests.cases import ROOT
from tests.integration.commands import run
from tests.release import try_build
from tests.release.conftest import case_folders, differences, generated, wheel

PIP = ["-m", "pip", "--disable-pip-version-check"]


def environment_with(python, folder, requirement):
    """Returns the Python of a new environment."""
    run(python, "-m", "venv", folder)
    run(folder / "bin/python", *PIP, "install", requirement)
    return folder / "bin/python"


@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
@pytest.mark.parametrize("version", wheels.TAGS)
def test_auditwheel_finds_it_fit_for_manylinux(version, machine):
    platform = f"manylinux_2_17_{machine}"
    report = json.loads(
        run(sys.executable, "-m", "auditwheel", "show", "--json", wheel(version, platform))
    )
    assert (report["overall_tag"], report["external_libs"]) == (platform, {})


@pytest.mark.parametrize("path", sorted(tools.DIST.glob("*.whl")), ids=lambda path: path.name)
def test_it_holds_one_module_the_command_and_the_licences(path):
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        notices = archive.read("midge/THIRD_PARTY_NOTICES.txt").decode()
    (module,) = (name for name in names if name.endswith((".so", ".pyd")))
    if "win_amd64" in path.name:
        assert module.endswith(".pyd")
    else:
        assert module.endswith(".abi3.so") == ("abi3" in path.name)
    assert {"midge/bin/midge", "midge/bin/midge.exe"} & {*names}
    assert {"nanobind", "robin-map", "fmt"} <= {*re.findall(r"======== (\S+)", notices)}
    assert "was not found" not in notices


@pytest.mark.parametrize(
    ("version", "built_for"), [*zip(wheels.TAGS, wheels.TAGS, strict=True), ("3.14", "3.12")]
)
def test_it_runs_where_there_is_no_compiler(version, built_for, tmp_path):
    path = wheel(built_for, "manylinux_2_17_x86_64")
    python = environment_with(wheels.python(version), tmp_path, path)
    done = subprocess.run([python, try_build.__file__], env={"PATH": ""}, capture_output=True)
    assert (done.stdout, done.stderr) == (b"It works.\n", b"")


@pytest.mark.parametrize("version", ["3.10", "3.12"])
def test_it_runs_in_python_for_windows(wine, version, tmp_path):
    # micromamba leaves a `lib` that would hide `Lib`, and Wine 8 lacks what _wmi calls.
    original = wheels.foreign_python(version, "win-64")
    home = shutil.copytree(original, tmp_path / "python", symlinks=True)
    shutil.rmtree(home / "lib", ignore_errors=True)
    (home / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    # Wine 8 lacks functions of complex numbers that NumPy 2 needs. Windows's own pip would have to
    # reach the network, so this machine's fetches the wheel.
    platform = ["--platform=win_amd64", f"--python-version={version}", "--only-binary=:all:"]
    run(sys.executable, *PIP, "download", *platform, "--dest", tmp_path, "numpy<2")
    python = [*wine, home / "python.exe"]
    run(*python, "-m", "ensurepip")
    run(
        *python, *PIP, "install", "--no-index", *tmp_path.glob("*.whl"), wheel(version, "win_amd64")
    )
    assert run(*python, try_build.__file__) == "It works.\n"


def test_a_git_url_installs_and_generates_the_same_code(linux, tmp_path):
    """It is the last commit, built as a user's machine would: with Debian's GCC and libraries."""
    python = environment_with(sys.executable, tmp_path / "venv", f"git+{ROOT.as_uri()}")
    assert run(python, try_build.__file__) == "It works.\n"
    for number, case in enumerate(case_folders("tiny/*")):
        ours, theirs = (
            generated(midge, case / "model.tflite", tmp_path / f"{side}{number}", "--board=pico")
            for side, midge in enumerate([python.with_name("midge"), linux])
        )
        assert differences(ours, theirs) == [], case.name
