"""Runs each fuzzer in turn, and goes on past what it finds. A later run resumes from the corpus."""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.cases import ROOT
from tests.fuzz import seeds

TARGETS = [*seeds.MODEL_TARGETS, *seeds.PARSERS]
FUZZER = ROOT / "build/sanitize/midge_fuzz"
FOLDER = ROOT / "build/fuzz"
# Repeating a finding by hand gives the full stack traces.
QUICK_ASAN = {"ASAN_OPTIONS": "malloc_context_size=0:quarantine_size_mb=16:symbolize=0"}
PROGRESS = re.compile(r"^#(\d+): cov: (\d+)", re.MULTILINE)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    add = parser.add_argument
    add("targets", nargs="*", default=TARGETS, help=f"some of {', '.join(TARGETS)} (default: all)")
    add("--minutes", type=float, default=20, help="for each target (default: 20)")
    add("--jobs", type=int, default=os.cpu_count(), help="processes for each (default: one a core)")
    add("--models", type=Path, metavar="DIR", help="also start from the small .tflite files here")
    arguments = parser.parse_args()
    for target in set(arguments.targets) - set(TARGETS):
        parser.error(f"there is no target {target}")
    return arguments


def seed_folders(target, more_models):
    if target in seeds.PARSERS:
        return [seeds.write(seeds.PARSERS[target](), FOLDER / target / "seeds")]
    folders = [FOLDER / "models"]
    if not folders[0].exists():
        seeds.write(list(seeds.models(cases_each=2)), folders[0])
    if more_models:
        files = (path.read_bytes() for path in sorted(more_models.rglob("*.tflite")))
        folders.append(seeds.write(files, FOLDER / target / "seeds"))
    return folders


def fuzz(target, arguments):
    """Returns the files that made it fail."""
    corpus, findings, log = (FOLDER / target / name for name in ("corpus", "findings", "log"))
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    flags = {
        "fork": arguments.jobs,
        "ignore_crashes": 1,
        "max_total_time": round(60 * arguments.minutes),
        "max_len": seeds.MOST_BYTES if target in seeds.MODEL_TARGETS else 2048,
        "timeout": 60,
        "detect_leaks": 0,  # Each process still looks for them when it ends.
        "entropic_scale_per_exec_time": 1,
        "artifact_prefix": f"{findings}/",
    }
    command = [FUZZER, f"--target={target}", *(f"-{key}={value}" for key, value in flags.items())]
    command += [corpus, *seed_folders(target, arguments.models)]
    start = time.monotonic()
    with log.open("w") as output:
        process = subprocess.Popen(command, stderr=output, env=os.environ | QUICK_ASAN)
        usage = os.wait4(process.pid, 0)[2]
    progress = PROGRESS.findall(log.read_text(errors="replace"))
    if not progress:
        sys.exit(f"{target} did not get going: see {log}")
    runs, edges = map(int, progress[-1])
    print(
        f"{target}: {time.monotonic() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of "
        f"CPU, {runs:,} runs, {edges:,} edges",
        flush=True,
    )
    return sorted(path for path in findings.iterdir() if not path.name.startswith("slow-unit"))


def main():
    arguments = parse_arguments()
    found = [(target, path) for target in arguments.targets for path in fuzz(target, arguments)]
    for target, path in found:
        print(f"FAIL {FUZZER} --target={target} {path}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
