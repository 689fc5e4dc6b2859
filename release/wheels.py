"""Builds a platform's wheels with pip, as a user would, but with the release's toolchain.

They share the executable's build folder, so only the module is compiled for each.
"""

import os
import shutil
from pathlib import Path

from release import tools
from release.platforms import Platform

# nanobind has the stable ABI from Python 3.12, so that wheel also serves every later version.
TAGS = {"3.10": "cp310-cp310", "3.11": "cp311-cp311", "3.12": "cp312-abi3"}


def python(version: str) -> Path:
    return tools.conda_package("python", version, "pip") / "bin/python"


def foreign_python(version: str, conda_name: str) -> Path:
    """The folder of a Python for another system."""
    return tools.conda_package("python", version, f"--platform={conda_name}")


def _python_of(platform: Platform, version: str) -> list[str]:
    """CMake can ask only this machine's Python, so it is told what differs in the platform's."""
    short = version.replace(".", "")
    if not platform.conda_name:
        # Linux's two processors have the same sizes and byte order, and so the same headers.
        machine = platform.zig_target.partition("-")[0]
        return [f"-DSKBUILD_SOABI=cpython-{short}-{machine}-linux-gnu"]
    home = foreign_python(version, platform.conda_name)
    if platform.name.startswith("macos"):
        return [
            f"-DPython_INCLUDE_DIR={home}/include/python{version}",
            f"-DNB_SUFFIX=.cpython-{short}-darwin.so",
            "-DSKBUILD_SOABI=",
        ]
    return [
        f"-DPython_INCLUDE_DIR={home}/include",
        f"-DPython_LIBRARY={home}/libs/python{short}.lib",
        f"-DPython_SABI_LIBRARY={home}/libs/python3.lib",
        f"-DNB_SUFFIX=.cp{short}-win_amd64.pyd",
        "-DSKBUILD_SOABI=",
        "-DSKBUILD_SOSABI=",
    ]


def build(platform: Platform) -> list[Path]:
    # pip would otherwise fetch its own CMake, whose slightly different commands rebuild everything.
    os.environ["CMAKE_EXECUTABLE"] = str(shutil.which("cmake"))
    wheels = []
    for version, python_tag in TAGS.items():
        tag = f"{python_tag}-{platform.wheel_tag}"
        options = [*platform.cmake_options(), "-DMIDGE_TOOLS=ON", *_python_of(platform, version)]
        folder = platform.fresh_build_folder()
        settings = [f"build-dir={folder}", f"wheel.tags={tag}", "install.strip=true"]
        settings += [f"cmake.define.{option.removeprefix('-D')}" for option in options]
        pip = [python(version), "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tools.DIST]
        tools.run(*pip, *(f"--config-settings={setting}" for setting in settings), ".")
        wheels.append(tools.DIST / f"midge-{tools.VERSION}-{tag}.whl")
    return wheels
