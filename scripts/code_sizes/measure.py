#!/usr/bin/env python3
"""Measures the code that each kernel and each operator entry links, for fit.py.

The results go to a folder, and what is there already is not measured again. So start with an empty
folder once the runtime has changed. docs/check.md describes the whole procedure.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from linking import TOOLCHAINS, Piece, Toolchain, output_of, reachable

ROOT = Path(__file__).resolve().parents[2]
RUNTIME = ROOT / "device"
GENERATED_SEEDS = 3
STEP = re.compile(r"MIDGE_NOINLINE \w+ (\w+)\(.*\n  using Kernel = (.*);\n.*params = ([^;]*);")
CONSTANT = re.compile(r"CONSTANT (\w+) (\w+)\[\] = \{([^}]*)\}")
ENTRY = re.compile(r"^MIDGE_(?:UN)?TYPED\([^,]+, (\w+), \w+(?:, (.*))?\)", re.MULTILINE)

Record = dict[str, Any]


class Measurer:
    def __init__(self, midge: str, target: str, scratch: Path) -> None:
        self.midge = midge
        self.target = target
        self.tools = Toolchain(target)
        self.scratch = scratch
        self.seen: Counter[str] = Counter()  # How many measured models have each kernel.

    def base(self, model: Path, *flags: str) -> Record:
        """The flash of the empty model, less the model itself, and the symbols that it links."""
        firmware = self.scratch / "empty.elf"
        firmware.unlink(missing_ok=True)
        words = "bench", model, "--target", self.target, "--firmware", firmware, "--json", *flags
        size = json.loads(output_of(self.midge, *words))["flash_bytes"]
        symbols = self.tools.symbols(firmware, "--demangle", "--extern-only")
        return {
            "bytes": size if "--compiled" in flags else size - model.stat().st_size,
            "symbols": [name for _, name in symbols],
        }

    def compiled(self, model: Path, base: Record, enough: int | None) -> Record:
        """The size of each step's own function, and the routines that it calls.

        The model is passed over if each of its kernels has been measured in `enough` others.
        """
        folder = self.scratch / "net"
        shutil.rmtree(folder, ignore_errors=True)
        try:
            output_of(self.midge, "compile", model, "--target", self.target, "-o", folder)
        except subprocess.CalledProcessError as error:
            return {"passed_over": error.stderr}
        source = (folder / "net.cpp").read_text()
        found = STEP.findall(source)
        if enough is not None and all(self.seen[kernel] >= enough for _, kernel, _ in found):
            return {"passed_over": "Its kernels are known."}
        constants = CONSTANT.findall((folder / "net_constants.c").read_text())
        self.tools.compile(folder / "net.cpp", folder / "net.o", "-O2", f"-I{folder}")
        weights = [name for _, name, _ in constants]
        pieces = self.tools.link(folder, [folder / "net.o"], ["net_invoke"], weights)

        free = linked_by(base, pieces)
        steps = []
        for function, kernel, params in found:
            prefix = f"midge::(anonymous namespace)::{function}("
            own = {
                i
                for i, p in enumerate(pieces)
                if any(name.startswith(prefix) for name in p.symbols)
            }
            used = reachable(pieces, own) - own - free
            size = sum(pieces[i].size for i in own)
            fields = whole_numbers(params)
            steps.append({"kernel": kernel, "fields": fields, "bytes": size, "pieces": list(used)})
        return {
            "model": str(model),
            "generated": model.is_relative_to(self.scratch),
            "headers": re.findall(r'#include "(midge/kernels/.*)"', source),
            "data_bytes": sum(width(type_) * items.count(",") for type_, _, items in constants),
            "code_bytes": sum(p.size for i, p in enumerate(pieces) if i not in free),
            "steps": steps,
            "pieces": describe(pieces),
        }

    def interpreter(self, base: Record, objects: Path) -> Record:
        """The pieces that each entry of midge::ops adds to the firmware of the empty model."""
        entries = [
            f"{name}_{scheme}" if scheme else name
            for name, schemes in ENTRY.findall((RUNTIME / "midge/operators.def").read_text())
            for scheme in schemes.split(", ")
        ]
        roots = self.scratch / "entries.cpp"
        roots.write_text(
            '#include "midge/operators.h"\n'
            + "".join(
                f'extern "C" const midge::Operator entry_{name} = midge::ops::{name};\n'
                for name in entries
            )
        )
        built = []
        for source in [roots, *sorted((RUNTIME / "midge").rglob("*.cpp"))]:
            built.append(
                objects / f"{source.parent.name if source != roots else ''}_{source.stem}.o"
            )
            if not built[-1].exists():
                level = "-O2" if source.is_relative_to(RUNTIME / "midge/ops") else "-Os"
                self.tools.compile(source, built[-1], level, f"-I{RUNTIME}")
        pieces = self.tools.link(self.scratch, built, [f"entry_{name}" for name in entries])
        free = linked_by(base, pieces)
        owners = {symbol: i for i, piece in enumerate(pieces) for symbol in piece.symbols}
        return {
            "entries": {
                name: sorted(reachable(pieces, [owners[f"entry_{name}"]]) - free)
                for name in entries
            },
            "pieces": describe(pieces),
        }


def whole_numbers(initializer: str) -> dict[str, int]:
    """The integers, booleans and enums of a printed Params, by their paths: `window.x.stride`."""
    fields = {}
    path: list[str] = []
    counts = [0]  # Of the items so far, at each level.
    name = ""
    for token in re.findall(r"/\*\w+=\*/|[{}]|[^{},\s]+", initializer[1:-1]):
        if token.startswith("/*"):
            name = "." + token[2:-3]
        elif token == "}":
            path.pop()
            counts.pop()
        else:
            step, name = name or f"[{counts[-1]}]", ""
            counts[-1] += 1
            if token == "{":
                path.append(step)
                counts.append(0)
            elif number := re.fullmatch(r"(?:[\w:]+\()?(-?\d+|true|false)\)?", token):
                fields["".join([*path, step])[1:]] = int(json.loads(number[1]))
    return fields


def width(c_type: str) -> int:
    bits = re.search(r"\d+", c_type)
    return int(bits[0]) // 8 if bits else {"float": 4, "double": 8}.get(c_type, 1)


def linked_by(base: Record, pieces: list[Piece]) -> set[int]:
    # Each model has functions named net_..., but they are not the empty model's.
    known = {name for name in base["symbols"] if not name.startswith("net_")}
    return reachable(pieces, (i for i, p in enumerate(pieces) if known.intersection(p.symbols)))


def describe(pieces: list[Piece]) -> list[Record]:
    return [{"name": p.name, "bytes": p.size, "symbol": min(p.symbols, default="")} for p in pieces]


def find_models(paths: list[Path]) -> list[Path]:
    return [model for p in paths for model in (sorted(p.rglob("*.tflite")) if p.is_dir() else [p])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder for the measurements")
    parser.add_argument("models", type=Path, nargs="*", help=".tflite files, or folders of them")
    parser.add_argument("--target", required=True, choices=TOOLCHAINS)
    parser.add_argument("--generated", action="store_true", help="add the differential test's")
    parser.add_argument(
        "--enough", type=int, metavar="N", help="pass over a model whose kernels N others have"
    )
    parser.add_argument("--interpreter", action="store_true", help="also measure every entry")
    parser.add_argument("--midge", default=str(ROOT / "build/dev/midge"))
    options = parser.parse_args()
    folder = options.results.resolve() / options.target
    (folder / "models").mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:
        measurer = Measurer(options.midge, options.target, Path(scratch))

        def kept(name: str, measure: Any, *arguments: object) -> Record:
            path = folder / f"{name}.json"
            if not path.exists():
                path.write_text(json.dumps(measure(*arguments)))
            record: Record = json.loads(path.read_text())
            return record

        made = Path(scratch) / "made"
        writer = Path(__file__).with_name("write_models.py")
        output_of(sys.executable, writer, made, GENERATED_SEEDS if options.generated else 0)
        base = kept("compiled_base", measurer.base, made / "empty.tflite", "--compiled")
        for model in find_models([*options.models, made / "generated"]):
            digest = hashlib.sha256(model.read_bytes()).hexdigest()
            record = kept(f"models/{digest}", measurer.compiled, model, base, options.enough)
            measurer.seen.update({step["kernel"] for step in record.get("steps", [])})
        if options.interpreter:
            base = kept("interpreter_base", measurer.base, made / "empty.tflite")
            (folder / "objects").mkdir(exist_ok=True)
            kept("interpreter", measurer.interpreter, base, folder / "objects")


if __name__ == "__main__":
    main()
