"""What the pages on operators show is true of the code."""

import subprocess

from tests import cases


def test_the_table_of_operators_is_current():
    subprocess.run([cases.ROOT / "scripts/operator_table.py", "--check"], check=True)


def test_the_custom_operator_runs(midge):
    with (cases.ROOT / "tests/models/flex_sinh/model.tflite").open("rb") as model:
        done = subprocess.run(midge.with_name("custom_operator"), stdin=model, capture_output=True)
    assert done.stdout == b"sinh(0.5) = 0.5211\n"
