"""The files for macOS cannot run here, so these tests check what its loader would."""

import hashlib
import re
import struct
import zipfile

import pytest

from release import wheels
from release.platforms import PLATFORMS
from tests.integration.commands import run
from tests.release.conftest import unpack, wheel

MACS = [platform for platform in PLATFORMS if platform.name.startswith("macos")]

pytestmark = pytest.mark.parametrize("platform", MACS, ids=lambda platform: platform.name)


def assert_signature_matches(path, headers):
    """An ad hoc signature is a hash of each page before it. Stripping a file could outdate it."""
    start = int(re.search(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)", headers)[1])
    file = path.read_bytes()
    directory = file.index(b"\xfa\xde\x0c\x02", start)
    offset, count, page_bits = struct.unpack_from(">16xI8xI7xB", file, directory)
    size = 1 << page_bits
    pages = (file[at : min(at + size, start)] for at in range(0, start, size))
    hashes = b"".join(hashlib.sha256(page).digest() for page in pages)
    assert file[directory + offset :][: 32 * count] == hashes


def assert_loads(path, platform, kind):
    processor = platform.name.removeprefix("macos-")
    headers = run("llvm-objdump-22", "--macho", "--private-headers", path)
    assert re.search(rf"MH_MAGIC_64 +{processor.upper()} .* {kind}", headers)
    needed = re.findall(r"LC_LOAD_DYLIB\s+cmdsize \d+\s+name (\S+)", headers)
    assert needed == ["/usr/lib/libSystem.B.dylib"]
    assert re.search(r"minos 11\.0", headers)
    # Apple's own processors run nothing that is unsigned.
    if processor == "arm64":
        assert_signature_matches(path, headers)


def exports_of(path):
    listing = run("llvm-objdump-22", "--macho", "--exports-trie", path)
    return set(re.findall(r"(?m)^0x\w+ +(\S+)", listing))


def test_the_executable_needs_only_the_systems_library(platform, tmp_path):
    assert_loads(unpack(platform.name, tmp_path), platform, "EXECUTE")


@pytest.mark.parametrize("version", wheels.TAGS)
def test_the_module_needs_only_that_and_pythons_functions(platform, version, tmp_path):
    with zipfile.ZipFile(wheel(version, platform.wheel_tag)) as archive:
        archive.extractall(tmp_path)
        assert archive.getinfo("midge/bin/midge").external_attr >> 16 & 0o100
    assert_loads(tmp_path / "midge/bin/midge", platform, "EXECUTE")

    ending = "abi3" if version == "3.12" else f"cpython-{version.replace('.', '')}-darwin"
    module = tmp_path / f"midge/_native.{ending}.so"
    assert_loads(module, platform, "DYLIB")
    assert "_PyInit__native" in exports_of(module)
    assert [name for name in exports_of(module) if re.search("midge|fmt", name)] == []
    bindings = run("llvm-objdump-22", "--macho", "--bind", "--lazy-bind", module)
    looked_up = set(re.findall(r"flat-namespace +(\S+)", bindings))
    python = wheels.foreign_python(version, platform.conda_name) / f"bin/python{version}"
    assert "_PyErr_Occurred" in looked_up
    assert looked_up - exports_of(python) == set()
