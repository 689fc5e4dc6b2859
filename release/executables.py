"""Builds the command for a platform, and packs it with its licences."""

import shutil
from pathlib import Path

from release import tools
from release.platforms import Platform


def build(platform: Platform) -> Path:
    """Returns what users download."""
    folder = platform.fresh_build_folder()
    options = [*platform.cmake_options(), "-DMIDGE_TOOLS=ON", "-DMIDGE_PYTHON=OFF"]
    tools.run("cmake", "-GNinja", "-S", ".", "-B", folder, *options)
    if platform.name == "web":
        tools.run("cmake", "--build", folder, "--target", "midge_page")
        return Path(shutil.copy(folder / "midge.html", tools.DIST))
    tools.run("cmake", "--build", folder, "--target", "midge")

    name = f"midge-{tools.VERSION}-{platform.name}"
    unpacked = folder.parent / name
    shutil.rmtree(unpacked, ignore_errors=True)
    unpacked.mkdir()
    is_windows = platform.name.startswith("windows")
    for file in "midge.exe" if is_windows else "midge", "THIRD_PARTY_NOTICES.txt":
        shutil.copy(folder / file, unpacked)
    shutil.copy(tools.ROOT / "LICENSE", unpacked / "LICENSE.txt")
    kind = "zip" if is_windows else "gztar"
    return Path(shutil.make_archive(str(tools.DIST / name), kind, unpacked.parent, name))
