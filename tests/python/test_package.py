"""The package as pip installs it, with the compiled parts taken from the tests' build."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest

from tests.cases import ROOT, midge_path
from tests.integration.commands import run
from tests.python import models

pytestmark = pytest.mark.packaging

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The packages of a new environment that has only midge and NumPy."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("platlib", vars={"base": folder, "platbase": folder}))
    offline = ["--no-index", "--no-deps"]
    no_cmake = ["--no-build-isolation", "--config-settings=wheel.cmake=false"]
    no_cmake.append("--config-settings=wheel.platlib=true")
    run(*PIP, "wheel", *offline, *no_cmake, "--wheel-dir", folder, ROOT)
    run(*PIP, "--python", folder / "bin/python", "install", *offline, *folder.glob("*.whl"))
    run("cmake", "--install", midge_path().parent, "--component", "python", "--prefix", site)
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (site / part.name).symlink_to(part)
    return site


def test_the_module_and_the_command_work_once_installed(site):
    scripts = site.parents[2] / "bin"
    program = (
        "import importlib.metadata, midge, numpy, sys;"
        "print(midge.__file__, midge.__version__, importlib.metadata.version('midge'));"
        "print(midge.load(sys.argv[1])(numpy.zeros((3, 8, 8, 1))).shape);"
        "print(midge.check(sys.argv[1])['ok'])"
    )
    version = run(midge_path(), "--version").split()[1]
    assert run(scripts / "python", "-I", "-c", program, models.DIGITS).splitlines() == [
        f"{site}/midge/__init__.py {version} {version}",
        "(3, 10)",
        "True",
    ]
    words = ["run", models.DIGITS, "-i", models.DIGITS.with_name("seven.png")]
    assert run(scripts / "midge", *words) == run(midge_path(), *words)
    assert subprocess.run([scripts / "midge", "fly"], capture_output=True).returncode == 2

    kinds = {path.suffix for path in (site / "midge").rglob("*") if path.is_file()}
    assert kinds - {".pyc"} == {"", ".py", ".pyi", ".so", ".txt", ".typed"}
    assert not [*site.glob("include"), *site.glob("lib*")]


@pytest.mark.parametrize("pattern", ["midge", "python/midge/_native.*.so"])
def test_only_the_c_and_cpp_runtimes_are_loaded(pattern):
    (program,) = midge_path().parent.glob(pattern)
    loaded = set(re.findall(r"(\S+?)\.so\S* =>", run("ldd", program)))
    assert "libstdc++" in loaded
    # Before version 2.34, the C library came in several parts.
    assert loaded <= {"libc", "libdl", "libgcc_s", "libm", "libpthread", "libstdc++"}


def test_one_command_installs_all_the_missing_libraries(tmp_path):
    hidden = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}"]
    hidden += [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "PACKAGE")]
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", tmp_path, *hidden], capture_output=True, text=True
    )
    (advice,) = (line for line in done.stderr.splitlines() if "sudo apt install" in line)
    script = (ROOT / "scripts/install-dependencies").read_text()
    build_group = script.partition('[build]="')[2].partition('"')[0].split()
    assert set(advice.split()[3:]) == {name for name in build_group if name.endswith("-dev")} - {
        "python3-dev"
    }
