"""Runs each fuzzer, and goes on past what it finds. A later run resumes from the corpus."""

import argparse
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.cases import ROOT
from tests.fuzz import seeds
from tests.fuzz.libfuzzer import ENV, command

TARGETS = [*seeds.MODEL_TARGETS, *seeds.PARSERS]
FUZZER = ROOT / "build/sanitize/midge_fuzz"
FOLDER = ROOT / "build/fuzz"


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    add = parser.add_argument
    add("targets", nargs="*", default=TARGETS, help=f"some of {', '.join(TARGETS)} (default: all)")
    add("--minutes", type=float, default=20, help="for each target (default: 20)")
    add("--jobs", type=int, default=os.cpu_count(), help="targets at once (default: one a core)")
    add("--models", type=Path, metavar="DIR", help="also start from the small .tflite files here")
    arguments = parser.parse_args()
    for target in set(arguments.targets) - set(TARGETS):
        parser.error(f"there is no target {target}")
    return arguments


def write_seeds(target, more_models):
    if target in seeds.PARSERS:
        return [seeds.write(seeds.PARSERS[target](), FOLDER / target / "seeds")]
    folders = [FOLDER / "models"]
    if not folders[0].exists():
        seeds.write(list(seeds.models(cases_each=2)), folders[0])
    if more_models:
        files = (path.read_bytes() for path in sorted(more_models.rglob("*.tflite")))
        folders.append(seeds.write(files, FOLDER / target / "seeds"))
    return folders


def fuzz(target, seed_folders, minutes):
    """Starts libFuzzer again after each finding. Returns the files that made the target fail."""
    corpus, findings, log = (FOLDER / target / name for name in ("corpus", "findings", "log"))
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    start = time.monotonic()
    cpu_seconds = runs = edges = 0
    while (seconds_left := round(start + 60 * minutes - time.monotonic())) > 0:
        words = command(FUZZER, target, findings, max_total_time=seconds_left)
        with log.open("w") as output:
            process = subprocess.Popen([*words, corpus, *seed_folders], stderr=output, env=ENV)
            usage = os.wait4(process.pid, 0)[2]
        text = log.read_text(errors="replace")
        if "INITED" not in text:
            sys.exit(f"{target} fails on its seeds: see {log}")
        cpu_seconds += usage.ru_utime + usage.ru_stime
        runs += int(re.findall(r"number_of_executed_units: (\d+)", text)[-1])
        edges = int(re.findall(r"\bcov: (\d+)", text)[-1])
        print(
            f"{target}: {time.monotonic() - start:.0f} s, {cpu_seconds:.0f} s of CPU, "
            f"{runs:,} runs, {edges:,} edges",
            flush=True,
        )
    return sorted(path for path in findings.iterdir() if not path.name.startswith("slow-unit"))


def main():
    arguments = parse_arguments()
    targets = arguments.targets
    folders = [write_seeds(target, arguments.models) for target in targets]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        found = list(pool.map(partial(fuzz, minutes=arguments.minutes), targets, folders))
    for target, paths in zip(targets, found, strict=True):
        for path in paths:
            print(f"FAIL {FUZZER} --target={target} {path}")
    return 1 if any(found) else 0


if __name__ == "__main__":
    sys.exit(main())
