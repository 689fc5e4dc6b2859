#!/usr/bin/env python3
"""Checks that no folder of device/ or host/ is crowded, and that includes run one way."""

import graphlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

MOST_SOURCES = 32
SUFFIXES = {".h", ".cpp", ".inc", ".def"}
# A folder may include those after it, as docs/architecture.md shows. It stands for its subfolders
# too, unless they are listed. Among those, includes must only be free of cycles.
ORDER = """
    host/cli host/eval host/results host/diff host/extract host/packages host/runner host/inputs
    host/reports host/compiler
    host/formats host/program host/sources host/targets host/litert host/session host/litert_abi
    host/load host/base
    device/tflm device/midge/offload device/midge/ops device/midge device/midge/loader
    device/midge/plan device/midge/model
    device/midge/kernels/targets device/midge/kernels/drivers device/midge/kernels
    device/midge/kernels/math device/midge/kernels/core device/midge/types device/midge/base
"""
LAYERS = ORDER.split()
# TFLM and LiteRT chose the folders of their headers, so each of these counts as one.
TFLM_HEADERS = "device/tflm/include"
FOREIGN_LAYOUTS = [TFLM_HEADERS, "host/litert/include", "host/litert_abi/include"]


def folder_of(file: Path) -> str:
    folder = file.parent.as_posix()
    return next((layout for layout in FOREIGN_LAYOUTS if folder.startswith(layout)), folder)


def layer_of(folder: str) -> int:
    """The place in LAYERS of the nearest folder that is listed, or -1."""
    listed = [layer for layer in LAYERS if Path(folder).is_relative_to(layer)]
    return LAYERS.index(max(listed, key=len)) if listed else -1


def included_by(file: Path) -> Iterator[Path]:
    """The project's own files that this one includes."""
    roots = [file.parent, *map(Path, ["device", "host", "host/runner"])]
    # Some headers of TFLM and of LiteRT have the same name, and each side gets its own.
    public = [*Path("host").glob("*/include"), Path(TFLM_HEADERS)]
    roots += public if file.is_relative_to("host") else reversed(public)
    for name in re.findall(r'(?m)^\s*#\s*include ["<]([^">]+)', file.read_text(encoding="utf-8")):
        if found := next((root / name for root in roots if (root / name).is_file()), None):
            yield Path(os.path.normpath(found))


def findings() -> Iterator[str]:
    files = [f for top in ("device", "host") for f in Path(top).rglob("*") if f.suffix in SUFFIXES]
    for folder, count in Counter(file.parent for file in files).items():
        if count > MOST_SOURCES:
            yield f"{folder} holds {count} sources, and the most is {MOST_SOURCES}. Split it."

    uses: dict[str, set[str]] = {}
    for file in files:
        user = folder_of(file)
        if layer_of(user) < 0:
            yield f"{file} is in a folder that has no place in ORDER."
        for header in included_by(file):
            used = folder_of(header)
            if layer_of(used) < layer_of(user):
                yield f"{file} includes {header}, which is in a higher layer."
            elif used != user:
                uses.setdefault(user, set()).add(used)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "These folders include each other: " + " -> ".join(reversed(error.args[1]))


def main() -> int:
    os.chdir(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent)
    found = list(findings())
    print(*found, f"layout: {len(found)} findings", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
