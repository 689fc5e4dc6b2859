#!/usr/bin/env python3
"""Print a Markdown table of midge against LiteRT with XNNPACK, on one thread of this machine.

    benchmarks/host.py MODELS [--models PATTERN...] [--rounds N]

MODELS is a folder with each model as NAME.tflite or NAME/model.tflite. It needs the ai-edge-litert
package. The two take turns, each in a fresh process. A turn gives the median of up to 201
invocations, and the best turn counts, so that other work on the machine does little harm.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter  # type: ignore[import-untyped]

# As in `midge bench`.
NANOSECONDS_TO_SPEND = 250_000_000
FEWEST_INVOCATIONS = 3
MOST_INVOCATIONS = 201

# LiteRT's times include its call from Python, about half a microsecond. Above this it is lost.
LONG_NANOSECONDS = 10_000


class Result(NamedTuple):
    model: str
    kind: str
    litert: float
    midge: float

    @property
    def ratio(self) -> float:
        return self.litert / self.midge


class RefusedError(Exception):
    pass


def kind_of(interpreter: Interpreter) -> str:
    tensors = interpreter.get_tensor_details()
    quantised = sum(len(t["quantization_parameters"]["scales"]) > 0 for t in tensors)
    floats = sum(t["dtype"] == np.float32 for t in tensors)
    return "float32" if quantised == 0 else "integer" if quantised > floats else "mixed"


def sample_input(shape: tuple[int, ...], dtype: np.dtype[np.generic], quantised: bool) -> object:
    """Values like those that `midge bench` uses."""
    random = np.random.default_rng(0)
    if dtype.kind == "f":
        return random.uniform(-1, 1, shape).astype(dtype)
    if quantised or dtype.itemsize == 1:
        return random.integers(0, 256**dtype.itemsize, shape).astype(dtype)
    return np.zeros(shape, dtype)


def time_litert(model: Path) -> dict[str, str | float]:
    interpreter = Interpreter(str(model), num_threads=1)
    interpreter.allocate_tensors()
    inputs = {
        i["index"]: sample_input(tuple(i["shape"]), np.dtype(i["dtype"]), i["quantization"][0] != 0)
        for i in interpreter.get_input_details()
    }

    def invoke() -> int:
        for index, values in inputs.items():
            interpreter.set_tensor(index, values)
        start = time.perf_counter_ns()
        interpreter.invoke()
        return time.perf_counter_ns() - start

    count = min(max(NANOSECONDS_TO_SPEND // invoke(), FEWEST_INVOCATIONS), MOST_INVOCATIONS)
    median = statistics.median(invoke() for _ in range(count))
    return {"nanoseconds": median, "kind": kind_of(interpreter)}


def output_of(engine: str, *command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RefusedError(engine)
    return done.stdout


def compare(midge: str, name: str, model: Path, rounds: int) -> Result:
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(json.loads(output_of("midge", midge, "bench", model, "--json"))["nanoseconds"])
        turn = json.loads(output_of("LiteRT", sys.executable, __file__, "--litert", model))
        theirs.append(turn["nanoseconds"])
    return Result(name, turn["kind"], min(theirs), min(ours))


def print_summary(title: str, results: list[Result]) -> None:
    if results:
        mean = statistics.geometric_mean(r.ratio for r in results)
        worst = min(results, key=lambda r: r.ratio)
        print(f"| {title} | {len(results)} | {mean:.2f}x | {worst.ratio:.2f}x, {worst.model} |")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("path", metavar="MODELS", type=Path)
    parser.add_argument("--midge", default="midge", help="the command to measure")
    parser.add_argument("--models", nargs="+", default=["*"], metavar="PATTERN")
    parser.add_argument("--rounds", type=int, default=5, help="turns for each (default: 5)")
    parser.add_argument("--litert", action="store_true", help=argparse.SUPPRESS)  # One turn.
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    if args.litert:
        print(json.dumps(time_litert(args.path)))
        return
    models = {path.stem: path for path in args.path.glob("*.tflite")}
    models |= {path.parent.name: path for path in args.path.glob("*/model.tflite")}
    names = sorted(n for n in models if any(fnmatch(n, pattern) for pattern in args.models))
    if not names:
        sys.exit(f"host.py: {args.path} has no such NAME.tflite or NAME/model.tflite")

    print("Microseconds for one inference. A ratio above 1 means that midge is faster.\n")
    print("| Model | Kind | LiteRT | midge | Ratio |\n| --- | --- | ---: | ---: | ---: |")
    results = []
    for name in names:
        try:
            r = compare(args.midge, name, models[name], max(args.rounds, 1))
        except RefusedError as engine:
            print(f"| {name} | {engine} cannot run it | | | |", flush=True)
            continue
        except FileNotFoundError:
            sys.exit(f"host.py: {args.midge} is missing; give its path with --midge")
        results.append(r)
        times = f"{r.litert / 1000:,.1f} | {r.midge / 1000:,.1f}"
        print(f"| {name} | {r.kind} | {times} | {r.ratio:.2f}x |", flush=True)

    print("\n| Kind | Models | Geometric mean | Worst |\n| --- | ---: | ---: | --- |")
    for kind in sorted({r.kind for r in results}):
        of_kind = [r for r in results if r.kind == kind]
        long = [r for r in of_kind if r.litert > LONG_NANOSECONDS]
        print_summary(kind, of_kind)
        if len(long) < len(of_kind):
            print_summary(f"{kind}, over {LONG_NANOSECONDS // 1000} microseconds", long)


if __name__ == "__main__":
    main()
