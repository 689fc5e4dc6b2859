#!/usr/bin/env python3
"""Measures what each unit of each kernel's work costs, and writes host/program/instructions.

`midge inspect` says what work each layer does, and `midge bench` what instructions it takes. The
sample layers cover the common kernels, and the models that are given add the rest. docs/check.md
describes the whole procedure.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import least_squares
import numpy as np
from sample_layers import sample_models

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "code_sizes"))
from linking import output_of
from measure import ROOT, find_models

TABLES = ROOT / "host/program/instructions/tables"
# One for each set of instruction sets that a microcontroller has.
TARGETS = ["generic", "cortex-m0plus", "cortex-m4", "cortex-m55", "rv32imc", "esp32", "esp32s3"]
OVERHEADS = ("invocation", "step", "turn")
LEAST_INSTRUCTIONS = 300
BLUR_OF_A_CALL = 40
# A kernel that was seen in few layers gets only these units, since finer ones would fit by chance.
# Where the layers do not tell them apart, the cost is put down to the first.
PLAIN_UNITS = [
    *reversed(OVERHEADS),
    *("kProducts", "kOutputs", "kInputs", "kWeights", "kGathered", "kGatheredInBytes", "kRuns"),
    *("kLoneProducts", "kComparisons", "kSpans", "kPixels", "kRows", "kChannels", "kCalls"),
]
LAYERS_FOR_EVERY_UNIT = 10

Term = tuple[str, str]  # A kernel and a unit. What lies outside the kernels has no kernel's name.


@dataclass
class Sample:
    """A layer, or all of an invocation that belongs to no layer."""

    amounts: dict[Term, float]
    instructions: int

    def kernels(self) -> set[str]:
        return {kernel for kernel, _ in self.amounts}

    def scale(self) -> float:
        """What its error counts as a part of. The hooks that measure blur each call a little."""
        calls = sum(self.amounts.get(("", unit), 0) for unit in OVERHEADS)
        return max(self.instructions, LEAST_INSTRUCTIONS + BLUR_OF_A_CALL * calls)

    def error(self, rates: dict[Term, float]) -> float:
        estimate = sum(amount * rates.get(term, 0) for term, amount in self.amounts.items())
        return (estimate - self.instructions) / self.scale()


class Engine:
    """The samples of the interpreter, or of compiled code, on one target."""

    def __init__(self, midge: str, target: str, enough: int) -> None:
        self.midge = midge
        self.enough = enough
        self.target = target
        self.samples: list[Sample] = []
        self.seen: Counter[str] = Counter()

    def report(self, command: str, model: Path, flags: list[str]) -> Any:
        words = command, model, "--target", self.target, "--json", *flags
        return json.loads(output_of(self.midge, *words))

    def add(self, model: Path, flags: list[str], always: bool) -> None:
        try:
            self.measure(model, flags, always)
        except subprocess.CalledProcessError as error:
            if always:
                sys.exit(f"The sample layers in {model.name} failed: {error.stderr}")
            print(f"{model} is passed over: {error.stderr.splitlines()[0]}", flush=True)

    def measure(self, model: Path, flags: list[str], always: bool) -> None:
        layers = self.report("inspect", model, flags)
        work = layers["work"]
        # The work does not say how often a loop turns, or which branch is taken.
        if any(layer["operator"] in ("WHILE", "IF") for layer in layers["layers"]):
            return
        if not always and all(self.seen[entry["kernel"]] >= self.enough for entry in work):
            return
        measured = self.report("bench", model, flags)
        costs = {(e["subgraph"], e["index"]): e["instructions"] for e in measured["layers"]}
        samples = {layer: Sample({}, cost) for layer, cost in costs.items()}
        outside = defaultdict(float, {("", "invocation"): 1.0})
        rest = Sample(outside, measured["instructions"] - sum(costs.values()))
        for entry in work:
            amounts = entry["amounts"]
            turns = amounts.get("kTurns", 0)
            outside["", "step"] += amounts["kCalls"] - turns
            outside["", "turn"] += turns
            sample = samples.get((entry["subgraph"], entry["index"]), rest)
            sample.amounts.update({(entry["kernel"], unit): n for unit, n in amounts.items()})
            self.seen[entry["kernel"]] += 1
        self.samples += [sample for sample in (*samples.values(), rest) if sample.amounts]

    def fit(self) -> dict[Term, float]:
        rates: dict[Term, float] = {}
        for group in groups_of(self.samples):
            found = sorted({term for s in group for term, n in s.amounts.items() if n > 0})
            terms = [term for unit in PLAIN_UNITS for term in found if term[1] == unit]
            terms += [
                t for t in found if t not in terms and self.seen[t[0]] >= LAYERS_FOR_EVERY_UNIT
            ]
            weights = np.array([1 / s.scale() for s in group])
            matrix = np.array([[s.amounts.get(term, 0) for term in terms] for s in group], float)
            wanted = np.array([s.instructions for s in group], float)
            solution = least_squares.solve(matrix * weights[:, None], wanted * weights)
            rates.update(zip(terms, solution.tolist(), strict=True))
        return rates


def groups_of(samples: list[Sample]) -> list[list[Sample]]:
    """Samples that have a kernel in common must be fitted together."""
    groups: list[tuple[set[str], list[Sample]]] = []
    for sample in samples:
        kernels, members = sample.kernels(), [sample]
        for group in [group for group in groups if group[0] & kernels]:
            groups.remove(group)
            kernels, members = kernels | group[0], group[1] + members
        groups.append((kernels, members))
    return [members for _, members in groups]


def table_text(target: str, engines: dict[str, dict[Term, float]]) -> str:
    lines = [
        "// Written by scripts/instruction_rates/refit.py. rates.h says how to read it.",
        "#pragma once\n",
        '#include "program/instructions/tables/rates.h"\n',
        "// clang-format off",
        f"namespace midge::host::rates::{identifier(target)} {{\n",
    ]
    parts = []
    for engine, rates in engines.items():
        lines.append(f"const KernelRates k{engine}[] = {{")
        for kernel in sorted({kernel for kernel, _ in rates} - {""}):
            terms = [
                f"{{Work::{unit}, {rate:.4g}}}"
                for (name, unit), rate in rates.items()
                if name == kernel and rate >= 1e-4
            ]
            lines.append(f'  {{"{kernel}", {{{", ".join(terms)}}}}},')
        lines.append("};\n")
        overheads = ", ".join(str(round(rates.get(("", unit), 0))) for unit in OVERHEADS)
        parts.append(f"{{{{{overheads}}}, k{engine}}}")
    lines.append(f'const RateTable kTable = {{"{target}", {", ".join(parts)}}};\n')
    lines.append(f"}}  // namespace midge::host::rates::{identifier(target)}")
    return "\n".join([*lines, "// clang-format on\n"])


def list_text() -> str:
    names = [name for name in map(identifier, TARGETS) if (TABLES / f"{name}.h").exists()]
    lines = [
        "// Written by scripts/instruction_rates/refit.py.",
        "#pragma once\n",
        *(f'#include "program/instructions/tables/{name}.h"' for name in sorted(names)),
        "\n// clang-format off",
        "namespace midge::host::rates {\n",
        "const RateTable* const kAll[] = {",
        *(f"    &{name}::kTable," for name in names),
        "};\n",
        "}  // namespace midge::host::rates",
        "// clang-format on\n",
    ]
    return "\n".join(lines)


def identifier(target: str) -> str:
    return target.replace("-", "_")


def refit(target: str, samples: dict[Path, bool], options: argparse.Namespace) -> str:
    interpreter, compiled = (Engine(options.midge, target, options.enough) for _ in range(2))
    for model, is_for_pipelines in samples.items():
        compiled.add(
            model, ["--compiled", "--optimize", "ram" if is_for_pipelines else "speed"], True
        )
        if not is_for_pipelines:
            interpreter.add(model, [], True)
    for model in find_models(options.models):
        interpreter.add(model, [], False)
        compiled.add(model, ["--compiled", "--optimize", "ram"], False)

    engines, summary = {}, f"{target}:"
    for name, engine in (("Interpreter", interpreter), ("Compiled", compiled)):
        engines[name] = rates = engine.fit()
        errors = np.abs([sample.error(rates) for sample in engine.samples])
        summary += (
            f"\n  {name}: {len(engine.seen)} kernels in {len(errors)} layers. There the median "
            f"error is {np.median(errors):.1%}, and {np.mean(errors <= 0.15):.0%} are within 15%."
        )
    (TABLES / f"{identifier(target)}.h").write_text(table_text(target, engines))
    (TABLES / "all.h").write_text(list_text())
    return summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="*", help=".tflite files, or folders of them")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS, metavar="TARGET")
    parser.add_argument(
        "--enough",
        type=int,
        default=4,
        metavar="N",
        help="pass over a model whose kernels N other layers have",
    )
    parser.add_argument("--jobs", type=int, default=1, help="targets at once")
    parser.add_argument("--midge", default=str(ROOT / "build/dev/midge"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        samples = {}
        for name, content, is_for_pipelines in sample_models():
            path = Path(scratch, f"{name}.tflite")
            path.write_bytes(content)
            samples[path] = is_for_pipelines
        for summary in pool.map(lambda t: refit(t, samples, options), options.targets):
            print(summary, flush=True)


if __name__ == "__main__":
    main()
