"""Models from the real converter give the peers' results, on the host and on a Cortex-M4."""

import subprocess
from pathlib import Path

import pytest

from tests import cases

HERE = Path(__file__).parent
NAMES = [folder.name for folder in cases.own_cases()]
WAYS = [
    pytest.param([], id="host"),
    pytest.param(["--kernels", "portable"], id="portable"),
    pytest.param(["--target", "cortex-m4"], id="cortex-m4", marks=pytest.mark.cross),
]


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("flags", WAYS)
@pytest.mark.parametrize("name", NAMES)
def test_gives_the_peers_result(midge, name, flags):
    if failure := cases.failure(midge, HERE / name, flags):
        pytest.fail(failure, pytrace=False)


def test_a_flex_operator_is_refused_by_name(midge):
    done = run(midge, "run", HERE / "flex_sinh/model.tflite", "-i", HERE / "flex_sinh/input_0.npy")
    assert done.returncode == 1
    assert "FlexSinh" in done.stderr


@pytest.mark.parametrize("flags", WAYS)
def test_the_example_reads_a_seven(midge, flags):
    digits = cases.ROOT / "examples/digits"
    sample = ["-i", digits / "seven.png", "--labels", digits / "labels.txt"]
    done = run(midge, "run", digits / "model.tflite", *sample, *flags)
    assert done.returncode == 0, done.stderr
    labels = (digits / "labels.txt").read_text().split()
    assert next(word for word in done.stdout.split() if word in labels) == "seven"
