"""The script that sets `midge bench` against the baseline."""

import json
import subprocess
import sys

from tests.cases import ROOT

BASELINE = json.loads((ROOT / "benchmarks/baseline.json").read_text())["targets"]["rv32imc"]
FACTORS = {"kws": 2, "anomaly": 8}


def compare(shell):
    words = shell.folder, "--midge", shell.folder / "midge", "--targets", "rv32imc"
    choice = "--engines", "compiled", "--models", *FACTORS
    command = [sys.executable, ROOT / "benchmarks/compare.py", *words, *choice]
    return subprocess.run(command, capture_output=True, text=True)


def test_ratios_are_summed_up_by_their_geometric_mean_and_the_worst(shell):
    for name, factor in FACTORS.items():
        theirs = BASELINE[name]
        size = theirs["flash_bytes"] - theirs["flash_bytes_without_model"]
        ours = json.dumps({key: value // factor for key, value in theirs.items()})
        shell.write(f"{name}.tflite", ours.ljust(size))
    shell.write("midge", '#!/bin/sh\ncat "$2"\n')  # Each stand-in model holds its own report.
    (shell.folder / "midge").chmod(0o755)
    tables = compare(shell).stdout
    assert tables.count("| **Geometric mean** |  | **4.00x** |") == 4
    assert tables.count("| **Worst** |  | **2.00x** |") == 4


def test_another_model_under_the_baselines_name_is_refused(shell):
    shell.write("kws/model.tflite", "Some other model.")
    assert "is not the baseline's kws" in compare(shell).stderr
