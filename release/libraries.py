"""Builds the third-party libraries for a platform, from Debian's source packages."""

import shutil
from pathlib import Path

from release import tools
from release.platforms import Platform

# libraries/CMakeLists.txt is written for this release's versions.
ARCHIVE = "http://deb.debian.org/debian bookworm main"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
PACKAGES = "flac libjpeg-turbo libogg libuv1 libvorbis opus opusfile speexdsp zlib"


def _sources() -> Path:
    """apt checks their signatures. It gets lists of its own, so the system's stay as they are."""
    unpacked = tools.WORK / "sources"
    if unpacked.exists():
        return unpacked
    scratch = tools.WORK / "apt"
    shutil.rmtree(scratch, ignore_errors=True)
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "unpacked").mkdir()
    (scratch / "sources.list").write_text(f"deb-src [signed-by={KEYRING}] {ARCHIVE}\n")
    apt = [
        "apt-get",
        f"--option=Dir::Etc::SourceList={scratch}/sources.list",
        "--option=Dir::Etc::SourceParts=-",
        f"--option=Dir::State::Lists={scratch}/lists",
        f"--option=Dir::Cache={scratch}",
    ]
    tools.run(*apt, "update")
    tools.run(*apt, "source", "--download-only", *PACKAGES.split(), folder=scratch)
    for description in scratch.glob("*.dsc"):
        package = description.name.partition("_")[0]
        tools.run("dpkg-source", "--extract", description, scratch / "unpacked" / package)
    return (scratch / "unpacked").rename(unpacked)


def build(platform: Platform) -> None:
    folder = tools.WORK / platform.name / "libraries"
    options = [*platform.cmake_options(), f"-DSOURCES={_sources()}", "-DCMAKE_C_FLAGS_RELEASE=-O2"]
    options.append(f"-DCMAKE_INSTALL_PREFIX={platform.prefix}")
    tools.run("cmake", "-GNinja", "-S", "release/libraries", "-B", folder, *options)
    tools.run("cmake", "--build", folder)
    tools.run("cmake", "--install", folder)
