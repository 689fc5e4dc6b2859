"""These tests try what scripts/release has put in dist/."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from release import tools, wheels
from tests.cases import own_cases

# A folder of more cases, each in a subfolder for its group.
CORPUS = os.environ.get("MIDGE_CORPUS")
SETTINGS = [
    ["--target", "cortex-m4"],
    ["--board", "esp32s3", "--format", "arduino", "--optimize", "ram"],
    ["--target", "cortex-m55", "--optimize", "speed"],
]


def case_folders(pattern="*/*"):
    """The repository's own, and those of the corpus that match."""
    found = Path(CORPUS).glob(f"{pattern}/case.json") if CORPUS else []
    return [*own_cases(), *sorted(path.parent for path in found)]


def settings_for(case):
    """Flags for `midge compile`. Each case has one set, since all would take too long."""
    return SETTINGS[len(case.name) % len(SETTINGS)]


def unpack(platform, folder):
    """Returns the executable, as a user would get it."""
    (archive,) = tools.DIST.glob(f"midge-{tools.VERSION}-{platform}.*")
    shutil.unpack_archive(archive, folder)
    (program,) = folder.glob(f"midge-*-{platform}/midge*")
    return program


def wheel(version, platform):
    return tools.DIST / f"midge-{tools.VERSION}-{wheels.TAGS[version]}-{platform}.whl"


def launcher(path, *words):
    """A script that runs these words with its own arguments after them."""
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    path.chmod(0o755)
    return path


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def differences(ours, theirs):
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def generated(midge, model, folder, *flags):
    """The status, the messages and the files of `midge compile`."""
    folder.mkdir()
    command = [midge, "compile", model, "-o", "out", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    return contents(folder) | {"status": done.returncode, "text": done.stdout + done.stderr}


@pytest.fixture(scope="session")
def linux(tmp_path_factory):
    return unpack("linux-x86_64", tmp_path_factory.mktemp("linux"))


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The start of a command that runs a Windows program, on a Windows of its own."""
    prefix = tmp_path_factory.mktemp("wine")
    log = prefix.with_suffix(".log")
    settings = [f"WINEPREFIX={prefix}", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="]
    # Wine needs certain addresses, and now and then fails to start if its heap lies at random.
    env = [shutil.which("env"), *settings, "LC_ALL=C.UTF-8", "GLIBC_TUNABLES="]
    env += [shutil.which("setarch"), "--addr-no-randomize"]
    # Left to start by themselves, its services would hold the first test's pipes open.
    for words in (
        ["wineserver", "--persistent"],
        ["wine", "wineboot"],
        ["wine", "winecfg", "-v", "win10"],
    ):
        with log.open("a") as file:
            done = subprocess.run([*env, *words], stdout=file, stderr=file)
        assert done.returncode == 0, log.read_text()
    yield [*env, shutil.which("wine")]
    subprocess.run([*env, "wineserver", "--kill"], check=True)
