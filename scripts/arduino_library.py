#!/usr/bin/env python3
"""Writes midge as a library for Arduino and PlatformIO.

usage: arduino_library.py ZIP
"""

import json
import re
import sys
import textwrap
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUMMARY = "Runs .tflite models, as a drop-in for TensorFlow Lite Micro."

# An Arduino library cannot set compiler flags, so each source file says what it needs.
PREAMBLE = """\
#if __cplusplus < 201703L
#error "midge needs C++17. Update the board's core, or compile with -std=gnu++17."
#endif
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#endif
#line 1
"""


def manifests() -> Iterator[tuple[str, str]]:
    version = re.findall(r"project\(midge VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    properties = {
        "name": "midge",
        "version": version,
        "author": "The midge authors",
        "maintainer": "The midge authors",
        "sentence": SUMMARY,
        "paragraph": "Needs a core that compiles C++17.",
        "category": "Data Processing",
        "url": "",
        "architectures": "*",
        "includes": "TensorFlowLite.h",
    }
    yield "library.properties", "".join(f"{key}={value}\n" for key, value in properties.items())
    package = {
        "name": "midge",
        "version": version,
        "description": SUMMARY,
        "keywords": ["tflite", "tensorflow", "inference"],
        "build": {"flags": ["-std=gnu++17"], "unflags": ["-std=gnu++11", "-std=gnu++14"]},
    }
    yield "library.json", json.dumps(package, indent=2) + "\n"
    yield "LICENSE", (ROOT / "LICENSE").read_text()


def sources() -> Iterator[tuple[str, str]]:
    """src/ is the only include folder, and all that is in it gets compiled."""
    device = ROOT / "device"
    for path in sorted(device.rglob("*")):
        if path.suffix not in (".cpp", ".h", ".inc", ".def"):
            continue
        name = path.relative_to(device).as_posix().removeprefix("tflm/include/")
        yield f"src/{name}", (PREAMBLE if path.suffix == ".cpp" else "") + path.read_text()


def example() -> Iterator[tuple[str, str]]:
    yield "examples/Digits/Digits.ino", (ROOT / "examples/arduino/Digits/Digits.ino").read_text()
    model = (ROOT / "examples/digits/model.tflite").read_bytes()
    values = textwrap.fill(", ".join(map(str, model)), 100)
    yield "examples/Digits/model.h", f"alignas(16) const uint8_t kModel[] = {{\n{values}}};\n"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (*manifests(), *sources(), *example()):
            archive.writestr(f"midge/{name}", text)


if __name__ == "__main__":
    main()
