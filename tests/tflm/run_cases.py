"""Runs each case under a folder through midge::tflm, in the arena that TFLM needs for it.

usage: python -m tests.tflm.run_cases FOLDER

That size is "tflm_arena_x86_64" in case.json, where "tflm" is "runs". Cases in a folder named field
have operators that TFLM lacks, and get a roomy arena. It uses the tflm_sketch that lies beside
$MIDGE.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.cases import midge_path, mismatch

ROOMY_ARENA_BYTES = 1 << 20


def arrays(case, stem):
    count = len(list(case.glob(f"{stem}_*.npy")))
    return [np.load(case / f"{stem}_{k}.npy") for k in range(count)]


def failure(program, case, *arguments):
    """Says what is wrong with the program's result for the case, or returns None."""
    inputs, expected = arrays(case, "input"), arrays(case, "expected")
    turns = len((inputs or expected)[0])
    done = subprocess.run(
        [midge_path().with_name(program), case / "model.tflite", *map(str, (turns, *arguments))],
        input=b"".join(array[turn].tobytes() for turn in range(turns) for array in inputs),
        capture_output=True,
    )
    if done.returncode:
        return f"exits with {done.returncode}: {done.stderr.decode(errors='replace')}"
    turn_type = np.dtype([(str(k), a.dtype, a.shape[1:]) for k, a in enumerate(expected)])
    if len(done.stdout) != turns * turn_type.itemsize:
        return f"gives {len(done.stdout)} bytes, not {turns * turn_type.itemsize}"
    outputs = np.frombuffer(done.stdout, turn_type)
    for k, allowed in enumerate(json.loads((case / "case.json").read_text())["tolerance"]):
        if problem := mismatch(outputs[str(k)], expected[k], allowed):
            return f"output {k} {problem}"
    return None


def main(folder):
    passed = failed = 0
    for path in sorted(Path(folder).rglob("case.json")):
        description = json.loads(path.read_text())
        if description.get("tflm") != "runs" and path.parent.parent.name != "field":
            continue
        arena_bytes = description.get("tflm_arena_x86_64", ROOMY_ARENA_BYTES)
        if problem := failure("tflm_sketch", path.parent, arena_bytes, 0):
            print(f"{path.parent}: {problem.strip()}")
            failed += 1
        else:
            passed += 1
    print(f"{passed} of {passed + failed} cases pass through TFLM's API")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
