#!/usr/bin/env python3
"""Writes midge as a library for Arduino and PlatformIO."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEVICE = ROOT / "device"
SUMMARY = "Runs .tflite models, as a drop-in for TensorFlow Lite Micro."
# It needs the core's Serial and micros(), so the core always compiles it. It is C++11.
PORT = DEVICE / "tflm/port.cpp"

# Arduino's name for the folder of a precompiled archive: {build.mcu}[/{fpu}-{float ABI}].
CHIP = re.compile(r"(cortex-m\w+)(?:/([\w-]+)-(softfp|hard))?")

# An Arduino library cannot set compiler flags, so each source file says what it needs: no fused
# multiply-add, which would make results differ by chip, and for kernels more than the usual -Os.
SOURCE = """\
#if __cplusplus < 201703L
#error "midge's sources need C++17, and this board's core compiles an older C++. Update the core \
(esp32: 3.0 or later), or for an Arm board make the library with arduino_library.py --precompile."
#else
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#if {has_kernels:d} && defined(__OPTIMIZE_SIZE__)
#pragma GCC optimize("O2")
#endif
#endif
{text}#endif
"""

Files = Iterator[tuple[str, str | bytes]]


def manifests(url: str, chips: list[str]) -> Files:
    version = re.findall(r"project\(midge VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    properties = {
        "name": "midge",
        "version": version,
        "author": "The midge authors",
        "maintainer": "The midge authors",
        "sentence": SUMMARY,
        "paragraph": f"For {', '.join(chips)}." if chips else "Needs a core that compiles C++17.",
        "category": "Data Processing",
        "url": url,
        "architectures": "*",
        "includes": "TensorFlowLite.h",
    }
    if chips:
        properties["precompiled"] = "true"
    yield "library.properties", "".join(f"{key}={value}\n" for key, value in properties.items())
    yield "LICENSE", (ROOT / "LICENSE").read_text()
    if chips:
        return  # PlatformIO can ask for C++17 itself.
    package = {
        "name": "midge",
        "version": version,
        "description": SUMMARY,
        "keywords": ["tflite", "tensorflow", "inference"],
        "license": "MIT",
        "build": {"flags": ["-std=gnu++17"], "unflags": ["-std=gnu++11", "-std=gnu++14"]},
    }
    yield "library.json", json.dumps(package | ({"homepage": url} if url else {}), indent=2) + "\n"


def sources(precompiled: bool) -> Files:
    """src/ is the only include folder, and all that is in it gets compiled."""
    for path in sorted([*DEVICE.glob("midge/**/*"), *DEVICE.glob("tflm/**/*")]):
        name = "src/" + path.relative_to(DEVICE).as_posix().removeprefix("tflm/include/")
        if path.suffix in (".h", ".inc", ".def") or path == PORT:
            yield name, path.read_text()
        elif path.suffix == ".cpp" and not precompiled:
            has_kernels = path.is_relative_to(DEVICE / "midge/ops")
            yield name, SOURCE.format(has_kernels=has_kernels, text=path.read_text())


def example() -> Files:
    yield "examples/Digits/Digits.ino", (ROOT / "examples/arduino/Digits/Digits.ino").read_text()
    model = (ROOT / "examples/digits/model.tflite").read_bytes()
    values = textwrap.fill(", ".join(map(str, model)), 100)
    yield "examples/Digits/model.h", f"alignas(16) const uint8_t kModel[] = {{\n{values}}};\n"


def cpu_flags(chip: str) -> list[str]:
    match = CHIP.fullmatch(chip)
    if not match:
        sys.exit(f"{chip!r} is not a name such as cortex-m0plus or cortex-m4/fpv4-sp-d16-softfp")
    cpu, fpu, abi = match.groups()
    return [f"-mcpu={cpu}", "-mthumb", *([f"-mfpu={fpu}", f"-mfloat-abi={abi}"] if fpu else [])]


def cross_build(chip: str, *definitions: str) -> Path:
    """Builds both libraries in a folder under build/ that is kept, and returns that."""
    flags = " ".join([*cpu_flags(chip), "-nostdinc++", "-fno-threadsafe-statics"])
    if not all(map(shutil.which, ["arm-none-eabi-gcc", "cmake", "ninja"])):
        sys.exit(
            "--precompile needs arm-none-eabi-gcc, cmake and ninja. On Debian or Ubuntu:\n"
            "  sudo apt install gcc-arm-none-eabi libnewlib-arm-none-eabi cmake ninja-build"
        )
    build = ROOT / "build" / chip.replace("/", "-")
    variables = {
        "CMAKE_BUILD_TYPE": "MinSizeRel",
        "CMAKE_C_COMPILER": "arm-none-eabi-gcc",
        "CMAKE_CXX_COMPILER": "arm-none-eabi-gcc",
        "CMAKE_CXX_FLAGS": flags,
        "CMAKE_SYSTEM_NAME": "Generic",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "MIDGE_KERNEL_OPTIONS": "-O2",
    }
    words = [f"-D{name}={value}" for name, value in variables.items()] + list(definitions)
    subprocess.run(["cmake", "-GNinja", "-S", ROOT, "-B", build, *words], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
    return build


def archives(chip: str, chips: list[str]) -> Files:
    build = cross_build(chip)
    # Arduino's versions name the FPU's folder differently, but all fall back on the CPU's.
    cpus = [other.partition("/")[0] for other in chips]
    cpu = chip.partition("/")[0]
    folder = f"src/{cpu if cpus.count(cpu) == 1 else chip}"
    # It links them in the order of their names, and the second must serve the first.
    yield f"{folder}/libmidge_api.a", (build / "device/tflm/libmidge_tflm.a").read_bytes()
    yield f"{folder}/libmidge_runtime.a", (build / "device/libmidge_runtime.a").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path, help="the file to write")
    parser.add_argument("--url", default="", help="the page that Arduino's 'More info' opens")
    parser.add_argument(
        "--precompile",
        nargs="+",
        default=[],
        metavar="CHIP",
        help="hold archives in place of the sources, for cores that compile C++11 or C++14: "
        "cortex-m0plus for SAMD21 and RP2040, cortex-m4/fpv4-sp-d16-softfp for the Nano 33 BLE",
    )
    request = parser.parse_args()
    if request.url and not re.fullmatch(r"https?://\S+", request.url):
        parser.error(f"--url: {request.url!r} is not a web address without spaces")
    if not request.zip.parent.is_dir():
        parser.error(f"there is no folder {str(request.zip.parent)!r} to write the file in")

    chips = list(dict.fromkeys(request.precompile))
    files = [*manifests(request.url, chips), *sources(bool(chips)), *example()]
    for chip in chips:
        try:
            files += archives(chip, chips)
        except subprocess.CalledProcessError:
            sys.exit(f"The build for {chip} failed. Check that name against the messages above.")
    with zipfile.ZipFile(request.zip, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files:
            archive.writestr(f"midge/{name}", contents)


if __name__ == "__main__":
    main()
