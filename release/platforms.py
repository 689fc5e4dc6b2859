"""What the release is built for, and with which compiler."""

import dataclasses
from pathlib import Path

from release import tools


@dataclasses.dataclass(frozen=True)
class Platform:
    name: str
    toolchain: str  # A file in toolchains/.
    zig_target: str = ""
    wheel_tag: str = ""
    conda_name: str = ""  # conda-forge's name for it, if its Python's headers differ from ours.

    @property
    def prefix(self) -> Path:
        """Where its libraries are installed."""
        return tools.WORK / self.name / "prefix"

    def fresh_build_folder(self) -> Path:
        """Keeps what was compiled, but not the last build's Python or its toolchain's flags."""
        folder = tools.WORK / self.name / "midge"
        (folder / "CMakeCache.txt").unlink(missing_ok=True)
        return folder

    def cmake_options(self) -> list[str]:
        options = [
            f"-DCMAKE_TOOLCHAIN_FILE={tools.ROOT}/release/toolchains/{self.toolchain}.cmake",
            "-DCMAKE_BUILD_TYPE=Release",
            f"-DCMAKE_FIND_ROOT_PATH={self.prefix}",
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
        ]
        if self.toolchain == "zig":
            options += [f"-DZIG={tools.zig()}", f"-DZIG_TARGET={self.zig_target}"]
        if self.toolchain == "emscripten":
            options.append(f"-DEMSCRIPTEN_FOLDER={tools.emscripten()}")
        return options


PLATFORMS = [
    Platform("linux-x86_64", "zig", "x86_64-linux-gnu.2.17", "manylinux_2_17_x86_64"),
    Platform("linux-aarch64", "zig", "aarch64-linux-gnu.2.17", "manylinux_2_17_aarch64"),
    Platform("windows-x86_64", "mingw", wheel_tag="win_amd64", conda_name="win-64"),
    Platform("macos-arm64", "zig", "aarch64-macos.11.0", "macosx_11_0_arm64", "osx-arm64"),
    Platform("macos-x86_64", "zig", "x86_64-macos.11.0", "macosx_11_0_x86_64", "osx-64"),
    Platform("web", "emscripten"),
]
