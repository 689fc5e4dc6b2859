#!/usr/bin/env python3
"""Compares the flash that `midge check` estimates with what `midge bench` measures."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

from measure import ROOT, find_models

BENCH_FLAGS = {
    "interpreter": [],
    "compiled": ["--compiled"],
    "compiled_for_ram": ["--compiled", "--optimize", "ram"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help=".tflite files, or folders of them")
    parser.add_argument("--target", required=True)
    parser.add_argument("--engine", choices=BENCH_FLAGS, default="compiled")
    parser.add_argument("--midge", default=str(ROOT / "build/dev/midge"))
    options = parser.parse_args()

    def report(command: str, model: Path, *flags: str) -> Any:
        words = [options.midge, command, str(model), "--target", options.target, "--json", *flags]
        return json.loads(subprocess.run(words, capture_output=True, check=False).stdout or "{}")

    errors = []
    outside = 0
    for model in find_models(options.models):
        # No model fits in one byte, so the report has every engine.
        told = report("check", model, "--ram", "1").get(options.engine)
        measured = told and report("bench", model, *BENCH_FLAGS[options.engine]).get("flash_bytes")
        if not measured:
            print(f"{model}: it does not run")
            continue
        errors.append(told["estimated_flash_bytes"] / measured - 1)
        is_inside = told["least_flash_bytes"] <= measured <= told["most_flash_bytes"]
        outside += not is_inside
        print(f"{model}: {measured} bytes, {errors[-1]:+.1%}{'' if is_inside else ', outside'}")
    sizes = [abs(error) for error in errors]
    print(
        f"{sum(size <= 0.1 for size in sizes)} of {len(sizes)} are within 10%. The median error is "
        f"{statistics.median(sizes):.1%} and the worst {max(errors, key=abs):+.1%}. "
        f"{outside} lie outside the range that was given."
    )


if __name__ == "__main__":
    main()
