#!/usr/bin/env python3
"""Turns the results of measure.py into the tables in host/reports/check/code_sizes.

It also prints how far off the tables are for models that they were not fitted to.
"""

import argparse
import json
import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TABLES = Path(__file__).resolve().parents[2] / "host/reports/check/code_sizes"
FOLDS = 5
LARGE_BYTES = 4096  # Below this, one call of memcpy() more or less can be a tenth of the flash.
SLACK_BYTES = 600  # As kSlackBytes in flash_estimate.cpp.
LEAST_ERROR_PERCENT = 5
LEAST_SHARED_BYTES = 24  # A smaller routine counts once for each of its users.

# What it takes for a kernel's steps to be told apart by one of their numbers.
MOST_CONDITIONS = 3
LEAST_DIFFERENCE_BYTES = 16
LEAST_SHARE_EXPLAINED = 0.3
# Code turns on ranks, flags, short counts and the ends of a type's range, not on a layer's size.
LIMITS = {-32768, -128, -1, 0, 1, 2, 3, 4, 8, 16, 32, 64}
GENERATED_WEIGHT = 0.25  # Random models have shapes and scales that real ones rarely do.

Record = dict[str, Any]


@dataclass
class Step:
    model: int
    kernel: str
    numbers: dict[str, int]  # Its Params, and `steps`: how many steps of the model have its kernel.
    size: float
    routines: dict[str, int]
    weight: float  # A model's weight is divided among its steps of one kernel.


@dataclass
class Part:
    """An entry, or those steps of a kernel whose numbers are at most `limits`."""

    name: str
    routines: set[str]
    each: float = 0
    limits: dict[str, int] = field(default_factory=dict)


def steps_of(index: int, record: Record) -> list[Step]:
    steps, pieces = record["steps"], record["pieces"]
    uses = Counter(step["kernel"] for step in steps)
    called = {i for step in steps for i in step["pieces"]}
    # The rest is the function that calls the steps.
    rest = record["code_bytes"] - sum(step["bytes"] for step in steps)
    rest -= sum(pieces[i]["bytes"] for i in called)
    # The error is judged against the whole flash, so a byte matters more in a small model.
    weight = (GENERATED_WEIGHT if record["generated"] else 1) / (
        SLACK_BYTES + record["code_bytes"] + record["data_bytes"]
    )
    return [
        Step(
            index,
            step["kernel"],
            {"steps": uses[step["kernel"]], **step["fields"]},
            step["bytes"] + rest / len(steps),
            {without_clone_suffix(pieces[i]["name"]): pieces[i]["bytes"] for i in step["pieces"]},
            weight / uses[step["kernel"]],
        )
        for step in steps
    ]


def without_clone_suffix(section: str) -> str:
    return re.sub(r"\.(constprop|isra|part)\.\d+", "", section)


def summarize(steps: list[Step]) -> tuple[float, float, dict[str, float]]:
    """The steps' weight, their mean size, and the share of them that call each routine."""
    total = sum(step.weight for step in steps)
    shares: dict[str, float] = defaultdict(float)
    for step in steps:
        for routine in step.routines:
            shares[routine] += step.weight / total
    return total, sum(step.size * step.weight for step in steps) / total, shares


def scatter(steps: list[Step], sizes: dict[str, int]) -> float:
    """The squared error of taking all of these steps to be alike."""
    total, mean, shares = summarize(steps)
    own = sum(step.weight * (step.size - mean) ** 2 for step in steps)
    return own + total * sum(sizes[name] ** 2 * f * (1 - f) for name, f in shares.items())


def best_condition(steps: list[Step], sizes: dict[str, int]) -> tuple[str, int] | None:
    whole = scatter(steps, sizes)
    least_gain = max(LEAST_SHARE_EXPLAINED * whole, LEAST_DIFFERENCE_BYTES**2 * summarize(steps)[0])
    candidates = []
    for name in steps[0].numbers:
        values = sorted({step.numbers[name] for step in steps})
        for limit in sorted(each for each in LIMITS if values[0] <= each < values[-1]):
            gain = whole - sum(scatter(side, sizes) for side in split(steps, name, limit))
            if gain > least_gain:
                # A number with many values can part the steps by chance, so a flag is preferred.
                candidates.append((gain / (1 + 0.2 * math.log(len(values))), name, limit))
    return max(candidates, key=lambda each: each[0])[1:] if candidates else None


def split(steps: list[Step], name: str, limit: int) -> tuple[list[Step], list[Step]]:
    low = [step for step in steps if step.numbers[name] <= limit]
    return low, [step for step in steps if step.numbers[name] > limit]


def forms(
    steps: list[Step], sizes: dict[str, int], limits: dict[str, int], depth: int = 0
) -> Iterator[Part]:
    """The parts for the steps of one kernel. A step belongs to the first whose limits it meets."""
    condition = best_condition(steps, sizes) if depth < MOST_CONDITIONS else None
    if condition is None:
        _, mean, shares = summarize(steps)
        yield Part(steps[0].kernel, {name for name, f in shares.items() if f > 0.49}, mean, limits)
        return
    low, high = split(steps, *condition)
    yield from forms(low, sizes, limits | dict([condition]), depth + 1)
    yield from forms(high, sizes, limits, depth + 1)


class Fit:
    def __init__(self, models: Iterable[list[Step]]) -> None:
        by_kernel: dict[str, list[Step]] = defaultdict(list)
        seen: dict[str, dict[int, int]] = defaultdict(dict)
        for step in (step for steps in models for step in steps):
            by_kernel[step.kernel].append(step)
            for name, size in step.routines.items():
                seen[name][step.model] = size
        self.sizes = {name: statistics.median_low(each.values()) for name, each in seen.items()}
        self.kernels = {k: list(forms(steps, self.sizes, {})) for k, steps in by_kernel.items()}

    def estimate(self, steps: list[Step]) -> float:
        parts = [
            next(
                part
                for part in self.kernels[step.kernel]
                if all(step.numbers[name] <= limit for name, limit in part.limits.items())
            )
            for step in steps
        ]
        routines = {name for part in parts for name in part.routines}
        return sum(part.each for part in parts) + sum(self.sizes[name] for name in routines)


def held_out_error(target: str, records: list[Record], models: list[list[Step]], base: int) -> int:
    """Prints the errors of the whole flash, and returns a bound for that of the code in percent.

    Each model is estimated by a fit to the other folds. One whose kernel is in none of those is
    left out, since the estimate allows for such a kernel by itself.
    """
    of_code, of_flash, of_large = [], [], []
    for fold in range(FOLDS):
        fit = Fit(steps for i, steps in enumerate(models) if i % FOLDS != fold)
        for record, steps in list(zip(records, models, strict=True))[fold::FOLDS]:
            if record["generated"] or any(step.kernel not in fit.kernels for step in steps):
                continue
            estimate = fit.estimate(steps)
            error = abs(estimate - record["code_bytes"])
            of_code.append((error - SLACK_BYTES) / estimate)
            flash = base + record["code_bytes"] + record["data_bytes"]
            of_flash.append(error / flash)
            of_large += [error / flash] if flash >= LARGE_BYTES else []
    within = [f"{sum(e <= 0.1 for e in each)} of {len(each)}" for each in (of_flash, of_large)]
    bound = max(math.ceil(100 * statistics.quantiles(of_code, n=50)[-1]), LEAST_ERROR_PERCENT)
    print(
        f"{target}: {within[0]} held-out models are within 10%, and {within[1]} large ones. The "
        f"median error is {statistics.median(of_flash):.1%}, and the code's bound {bound}%."
    )
    return bound


def print_sizes(parts: list[Part], sizes: dict[str, int], routines: list[int]) -> list[str]:
    """Each part's CodeSize. Routines with the same users become one, at the end of `routines`."""
    users: dict[str, list[int]] = defaultdict(list)
    for index, part in enumerate(parts):
        for name in part.routines:
            users[name].append(index)
    groups: Counter[tuple[int, ...]] = Counter()
    for name, indices in users.items():
        groups[tuple(indices)] += sizes[name]
    once = [0] * len(parts)
    shared: list[list[int]] = [[] for _ in parts]
    for group, size in sorted(groups.items()):
        is_shared = len(group) > 1 and size >= LEAST_SHARED_BYTES
        for index in group:
            once[index] += 0 if is_shared else size
            shared[index] += [len(routines)] if is_shared else []
        routines += [size] if is_shared else []
    return [
        f"{{{max(round(part.each), 0)}, {once[i]}, {{{', '.join(map(str, shared[i]))}}}}}"
        for i, part in enumerate(parts)
    ]


def print_key(part: Part) -> str:
    if not part.limits:
        return f"MIDGE_KERNEL({part.name})"
    tests = [
        f"{name if name == 'steps' else f'number(p.{name})'} <= {limit}"
        for name, limit in part.limits.items()
    ]
    return f"MIDGE_KERNEL_IF({' && '.join(tests)}, {part.name})"


def print_array(type_: str, name: str, lines: Iterable[str]) -> str:
    return f"inline const {type_} {name}[] = {{\n" + "".join(f"  {x},\n" for x in lines) + "};\n"


def read(path: Path) -> Record:
    record: Record = json.loads(path.read_text())
    return record


def print_compiled(folder: Path, records: list[Record], routines: list[int]) -> tuple[str, str]:
    """The array of kernels, and its fields of CodeSizes."""
    models = [steps_of(index, record) for index, record in enumerate(records)]
    base = read(folder / "compiled_base.json")["bytes"]
    error = held_out_error(folder.name, records, models, base)
    fit = Fit(models)
    parts = [part for name in sorted(fit.kernels) for part in fit.kernels[name]]
    sizes = print_sizes(parts, fit.sizes, routines)
    rows = (f"{{{print_key(part)}, {size}}}" for part, size in zip(parts, sizes, strict=True))
    return print_array("host::KernelSize", "kKernels", rows), f"{base}, {error}, kKernels"


def print_interpreter(folder: Path, routines: list[int]) -> tuple[str, str]:
    """The array of entries, and its fields of CodeSizes."""
    if not (folder / "interpreter.json").exists():
        return "// The interpreter has not been measured for this target.\n", "0, {}"
    record = read(folder / "interpreter.json")
    parts = [Part(name, set(map(str, used))) for name, used in record["entries"].items()]
    pieces = {str(i): piece["bytes"] for i, piece in enumerate(record["pieces"])}
    sizes = print_sizes(parts, pieces, routines)
    rows = (f'{{"{part.name}", {size}}}' for part, size in zip(parts, sizes, strict=True))
    base = read(folder / "interpreter_base.json")["bytes"]
    return print_array("host::EntrySize", "kEntries", rows), f"{base}, kEntries"


def print_table(folder: Path) -> str:
    records = [r for r in map(read, sorted(folder.glob("models/*.json"))) if r.get("steps")]
    routines: list[int] = []
    kernels, kernel_fields = print_compiled(folder, records, routines)
    entries, entry_fields = print_interpreter(folder, routines)
    headers = sorted({header for record in records for header in record["headers"]})
    includes = "".join(
        f'#include "{header}"\n' for header in [*headers, "reports/check/code_sizes/code_sizes.h"]
    )
    lines = (", ".join(map(str, routines[i : i + 10])) for i in range(0, len(routines), 10))
    return f"""// Written by scripts/code_sizes/fit.py. code_sizes.h says how to read it.
#pragma once

{includes}
// clang-format off
namespace midge::measured::{folder.name.replace("-", "_")} {{

{kernels}
{entries}
{print_array("uint32_t", "kRoutines", lines)}
inline const host::CodeSizes kSizes = {{
  "{folder.name}", {kernel_fields}, {entry_fields}, kRoutines}};

}}
// clang-format on
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder that measure.py filled")
    for done in sorted(parser.parse_args().results.glob("*/compiled_base.json")):
        (TABLES / f"{done.parent.name.replace('-', '_')}.h").write_text(print_table(done.parent))


if __name__ == "__main__":
    main()
