#!/usr/bin/env python3
"""Print Markdown tables of midge against TFLM with CMSIS-NN, on emulated boards.

    benchmarks/compare.py MODELS --targets cortex-m4 --engines interpreter compiled

MODELS is a folder with each model as NAME.tflite or NAME/model.tflite. benchmarks/README.md says
where they are published.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ENGINES = {
    "interpreter": [],
    "compiled": ["--compiled"],
    "compiled-ram": ["--compiled", "--optimize", "ram"],
}
TITLES = {
    "modelled_cycles": "modelled cycles",
    "instructions": "instructions",
    "ram_bytes": "RAM in bytes",
    "flash_bytes": "flash in bytes",
    "load_instructions": "instructions to load",
}

Figures = dict[str, int]


class Run(NamedTuple):
    target: str
    model: str
    engine: str


class BenchmarkError(Exception):
    pass


def find_model(folder: Path, name: str, baseline: Figures) -> Path:
    size = baseline["flash_bytes"] - baseline["flash_bytes_without_model"]
    for path in (folder / f"{name}.tflite", folder / name / "model.tflite"):
        if not path.is_file():
            continue
        if path.stat().st_size != size:
            raise BenchmarkError(f"{path} is not the baseline's {name}, which has {size:,} bytes")
        return path
    raise BenchmarkError(
        f"{folder} has no {name}.tflite or {name}/model.tflite; add it, or narrow --models"
    )


def output_of(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise BenchmarkError(f"{command[0]} is missing; give its path with --midge") from None
    if done.returncode != 0:
        raise BenchmarkError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def measure(midge: str, model: Path, run: Run, with_cycles: bool) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        firmware = Path(folder, "firmware.elf")
        flags = ["--target", run.target, *ENGINES[run.engine], "--json", "--firmware"]
        report = json.loads(output_of(midge, "bench", model, *flags, firmware))
        figures = {key: report[key] for key in TITLES if key in report}
        if with_cycles:
            span = output_of(sys.executable, HERE / "m4_cycles.py", firmware)
            figures["modelled_cycles"] = int(span.rpartition("cycles=")[2])
    return figures


def table(baseline: dict[str, int], engines: dict[str, dict[str, int]]) -> str:
    """One figure, by model. A ratio is the baseline's figure over midge's."""
    ratios = {
        engine: {model: baseline[model] / max(value, 1) for model, value in values.items()}
        for engine, values in engines.items()
    }
    rows = [["Model", "TFLM + CMSIS-NN", *engines], ["---", *["---:"] * (1 + len(engines))]]
    for model, theirs in baseline.items():
        cells = [f"{engines[e][model]:,} ({ratios[e][model]:.2f}x)" for e in engines]
        rows.append([model, f"{theirs:,}", *cells])
    for title, summary in (("Geometric mean", statistics.geometric_mean), ("Worst", min)):
        rows.append(
            [f"**{title}**", "", *(f"**{summary(r.values()):.2f}x**" for r in ratios.values())]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def parse_arguments(targets: dict[str, dict[str, Figures]]) -> argparse.Namespace:
    models = list(next(iter(targets.values())))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="MODELS", type=Path)
    parser.add_argument("--midge", default="midge", help="the command to measure")
    for name, choices in (
        ("targets", list(targets)),
        ("models", models),
        ("engines", list(ENGINES)),
    ):
        parser.add_argument(
            f"--{name}",
            nargs="+",
            choices=choices,
            default=choices,
            metavar="NAME",
            help=f"of {', '.join(choices)} (default: all)",
        )
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    return parser.parse_args()


def main() -> None:
    targets = json.loads((HERE / "baseline.json").read_text())["targets"]
    args = parse_arguments(targets)
    paths = {m: find_model(args.folder, m, targets[args.targets[0]][m]) for m in args.models}
    runs = [Run(t, m, e) for t in args.targets for m in args.models for e in args.engines]

    def measure_run(run: Run) -> Figures:
        with_cycles = "modelled_cycles" in targets[run.target][run.model]
        return measure(args.midge, paths[run.model], run, with_cycles)

    with ThreadPoolExecutor(args.jobs) as pool:
        results = dict(zip(runs, pool.map(measure_run, runs), strict=True))

    print("Emulator figures. A ratio above 1 means that midge needs less.")
    for target in args.targets:
        known = targets[target][args.models[0]]
        speed = "modelled_cycles" if "modelled_cycles" in known else "instructions"
        for key in (speed, "ram_bytes", "flash_bytes", "load_instructions"):
            baseline = {m: targets[target][m][key] for m in args.models}
            engines = {
                e: {m: results[Run(target, m, e)][key] for m in args.models} for e in args.engines
            }
            print(f"\n### {target}: {TITLES[key]}\n\n{table(baseline, engines)}")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"compare.py: {error}")
