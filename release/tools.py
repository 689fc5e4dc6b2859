"""The release's folders, and the programs that it runs."""

import importlib.util
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
WORK = ROOT / "build/cross"
VERSION = re.findall(r"project\(midge VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]


def run(*words: object, folder: Path = ROOT) -> None:
    """Shows what the program says only if it fails, which ends the release."""
    command = [str(word) for word in words]
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
    if done.returncode != 0:
        raise SystemExit(f"{done.stdout}\nThis failed: {' '.join(command)}")


def conda_package(name: str, version: str, *options: str) -> Path:
    """A folder in which conda-forge's package is installed, with micromamba's `options`."""
    prefix = WORK / "tools" / "-".join([name, version, *(word.strip("-") for word in options)])
    if not (prefix / "installed").exists():
        source = ["--override-channels", "--channel=conda-forge", f"{name}={version}"]
        run("micromamba", "create", "--yes", "--prefix", prefix, *source, *options)
        (prefix / "installed").touch()
    return prefix


def zig() -> Path:
    package = importlib.util.find_spec("ziglang")
    assert package is not None
    return Path(str(package.origin)).with_name("zig")


def emscripten() -> Path:
    """The folder that holds emcc. Its Python and Node go on the PATH, after this machine's own."""
    version = "4.0.9"
    prefix = conda_package("emscripten", version)
    os.environ["PATH"] += f"{os.pathsep}{prefix}/bin"
    return prefix / f"lib/emscripten-{version}"
