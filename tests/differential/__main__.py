"""Compares midge with its peers on seeded random models. Words after -- go to `midge run`."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tests.cases import midge_path
from tests.differential import registry
from tests.differential.trial import trial

COLUMNS = ("tflm", "litert", "numpy", "flat", "failed")


def parse_arguments(words):
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", default=["*"], help="parts of FAMILY/GENERATOR/SCHEME, with * and ?")
    add("--cases", type=int, default=20, help="for each generator and scheme (default: 20)")
    add("--seed", type=int, default=0, help="of the first case; the others count up from it")
    add("--keep", type=Path, metavar="DIR", help="write each case's files here")
    add("--jobs", type=int, default=1, help="cases to run at once")
    add("--peers-only", action="store_true", help="try the generators without midge")
    add("--why", action="store_true", help="say why a peer was not the oracle")
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_intermixed_args(words[:split])
    arguments.flags = words[split + 1 :]
    for pattern in arguments.patterns:
        if not registry.names([pattern]):
            parser.error(f"no generator matches {pattern}")
    if not arguments.peers_only and not midge_path().is_file():
        parser.error(f"{midge_path()} is missing: build it, or set MIDGE")
    return arguments


def main():
    arguments = parse_arguments(sys.argv[1:])
    names = registry.names(arguments.patterns)
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    midge = None if arguments.peers_only else midge_path()

    def print_row(title, cells):
        print(title.ljust(max(map(len, names))), *(f"{cell:>7}" for cell in cells), flush=True)

    print_row("", COLUMNS)
    total = Counter()
    with ProcessPoolExecutor(arguments.jobs, get_context("fork")) as pool:
        for name in names:
            run = partial(trial, name, midge=midge, flags=arguments.flags, keep=arguments.keep)
            outcomes = list(pool.map(run, seeds))
            failures = [outcome.failure for outcome in outcomes if outcome.failure]
            counts = Counter(outcome.oracle for outcome in outcomes)
            counts.update(flat=sum(outcome.flat for outcome in outcomes), failed=len(failures))
            total += counts
            print_row(name, [counts[column] for column in COLUMNS])
            if arguments.why:
                reasons = Counter(item for each in outcomes for item in each.passed_over.items())
                for (peer, reason), count in reasons.most_common(3):
                    print(f"  {count} times, {peer} {reason}")
            for failure in failures:
                print(f"FAIL {failure}")
    print_row("total", [total[column] for column in COLUMNS])
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
