"""A case on disk, and how `midge run` is judged on it.

A case is a folder with model.tflite, input_K.npy, expected_K.npy and case.json. The arrays have an
extra leading axis, for successive invocations of one loaded model. case.json names the oracle and
gives the largest absolute error allowed in each output. An output whose invocations differ in their
rows has expected_K_rows.npy and expected_K_counts.npy instead, as the command writes them.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
FLOAT_TOLERANCE = 2e-5  # Sums in another order, and another C library's exp() and tanh().


def midge_path():
    return Path(os.environ.get("MIDGE", ROOT / "build/dev/midge")).resolve()


def own_cases():
    """The folders of tests/models, less those whose model is there to be refused."""
    return sorted({path.parent for path in ROOT.glob("tests/models/*/expected_0*.npy")})


def tolerance(expected, steps=0, relative=FLOAT_TOLERANCE):
    """Integers may be `steps` off; floats by `relative` times the largest value, or times 1."""
    if expected.dtype.kind not in "fc":
        return steps
    return relative * float(np.abs(expected[np.isfinite(expected)]).max(initial=1))


def mismatch(got, expected, allowed):
    """Says how two arrays differ by more than `allowed`, or returns None."""
    if (got.dtype, got.shape) != (expected.dtype, expected.shape):
        return f"is {got.dtype}{list(got.shape)}, not {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind in "fc":
        wrong = ~np.isclose(got, expected, rtol=0, atol=allowed, equal_nan=True)
    else:  # Python's integers, because a double cannot tell large int64 values apart.
        wrong = np.asarray(abs(got.astype(object) - expected.astype(object)) > allowed)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    return (
        f"has {wrong.sum()} of {wrong.size} values off by more than {allowed:.3g}: "
        f"{list(first)} is {got[first]}, not {expected[first]}"
    )


def join(sequence):
    """One output's invocations as one array, and their numbers of rows if those differ."""
    shapes = np.array([np.shape(y) for y in sequence]).reshape(len(sequence), -1)
    varying = np.flatnonzero((shapes != shapes[0]).any(0))
    if not varying.size:
        return np.stack(sequence), None
    return np.concatenate(sequence, varying[0]), shapes[:, varying[0]].tolist()


def join_outputs(invocations):
    """From each invocation's outputs to an array for each output, and save()'s `row_counts`."""
    joined = [join(sequence) for sequence in zip(*invocations, strict=True)]
    return [y for y, _ in joined], {k: rows for k, (_, rows) in enumerate(joined) if rows}


def save(folder, model, inputs, expected, tolerances, oracle, row_counts=None):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.tflite").write_bytes(model)
    for stem, arrays in (("input", inputs), ("expected", expected)):
        for k, array in enumerate(arrays):
            np.save(folder / f"{stem}_{k}.npy", np.asarray(array, order="C"))
    for k, counts in (row_counts or {}).items():
        (folder / f"expected_{k}.npy").rename(folder / f"expected_{k}_rows.npy")
        np.save(folder / f"expected_{k}_counts.npy", np.array(counts, np.int32))
    description = {"oracle": oracle, "tolerance": tolerances}
    (folder / "case.json").write_text(json.dumps(description) + "\n")


def failure(midge, folder, flags=()):
    """Runs the case in `folder`. Says what is wrong with the result, or returns None."""
    command = [midge, "run", folder / "model.tflite", *flags]
    for k in range(len(list(folder.glob("input_*.npy")))):
        command += ["-i", folder / f"input_{k}.npy"]
    with tempfile.TemporaryDirectory() as out:
        try:
            done = subprocess.run(
                [*command, "-o", out], capture_output=True, errors="replace", timeout=600
            )
        except subprocess.TimeoutExpired:
            return "midge hangs"
        if done.returncode:
            return f"midge exits with {done.returncode}: {' '.join(done.stderr.split())[:400]}"
        for k, allowed in enumerate(json.loads((folder / "case.json").read_text())["tolerance"]):
            is_ragged = (folder / f"expected_{k}_counts.npy").exists()
            parts = {f"{k}_counts": 0, f"{k}_rows": allowed} if is_ragged else {k: allowed}
            for part, limit in parts.items():
                output = Path(out, f"output_{part}.npy")
                if not output.exists():
                    return f"output {part} is missing"
                expected = np.load(folder / f"expected_{part}.npy")
                if problem := mismatch(np.load(output), expected, limit):
                    return f"output {part} {problem}"
    return None
