"""The executables for Linux, and what each archive holds."""

import json
import re
import shutil
import sys

import pytest

from release import tools
from release.platforms import PLATFORMS
from tests import cases
from tests.integration.commands import run
from tests.release import try_build
from tests.release.conftest import case_folders, differences, generated, launcher, unpack

DESKTOPS = [platform.name for platform in PLATFORMS if platform.name != "web"]
GLIBC = {"libc", "libdl", "libm", "libpthread", "librt", "libutil"}


@pytest.fixture(scope="module")
def aarch64(tmp_path_factory):
    program = unpack("linux-aarch64", tmp_path_factory.mktemp("aarch64"))
    emulator = [shutil.which("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu"]
    return launcher(program.with_name("run"), *emulator, program)


@pytest.mark.parametrize("platform", DESKTOPS)
def test_an_archive_has_each_librarys_licence(platform, tmp_path):
    folder = unpack(platform, tmp_path).parent
    notices = (folder / "THIRD_PARTY_NOTICES.txt").read_text()
    sections = dict(re.findall(r"(?s)======== (\S+) ========(.*?)(?=\n======== |\Z)", notices))
    ports = json.loads((cases.ROOT / "vcpkg.json").read_text())["dependencies"]
    for port in *ports, "libogg", "opus":
        assert "copyright" in sections[port].lower(), port
    assert (folder / "LICENSE.txt").read_bytes() == (cases.ROOT / "LICENSE").read_bytes()


@pytest.mark.parametrize("platform", ["linux-x86_64", "linux-aarch64"])
def test_linux_needs_only_an_old_c_library(platform, tmp_path):
    headers = run("llvm-objdump-22", "--private-headers", unpack(platform, tmp_path))
    assert {"libc"} <= set(re.findall(r"NEEDED +(lib\S+?)\.so", headers)) <= GLIBC
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 17


def test_linux_works_as_the_workflows_try_it():
    run(sys.executable, try_build.__file__, *tools.DIST.glob("midge-*-linux-x86_64.tar.gz"))


@pytest.mark.parametrize("case", case_folders(), ids=lambda case: case.name)
def test_linux_gives_the_peers_result(linux, case):
    assert cases.failure(linux, case) is None


@pytest.mark.parametrize("case", case_folders("tiny/*"), ids=lambda case: case.name)
def test_aarch64_gives_the_peers_result_and_the_same_code(aarch64, linux, case, tmp_path):
    assert cases.failure(aarch64, case) is None
    ours, theirs = (
        generated(midge, case / "model.tflite", tmp_path / midge.name, "--target", "cortex-m4")
        for midge in (aarch64, linux)
    )
    assert differences(ours, theirs) == []
