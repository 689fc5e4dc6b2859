"""Programs that are written for LiteRT, built with midge's libraries."""

import os
import subprocess

import numpy as np
import pytest

from tests import cases
from tests.litert import models


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("litert")
    models.write_all(folder)
    return folder


@pytest.fixture
def start(midge, folder):
    """Runs a program of the build among the models. Under ASan, a leak fails it too."""

    def start(program, *words, stdin=b"", **variables):
        variables["ASAN_OPTIONS"] = "exitcode=99:detect_leaks=1"
        return subprocess.run(
            [midge.with_name(program), *words],
            input=stdin,
            cwd=folder,
            env=os.environ | variables,
            capture_output=True,
        )

    return start


def test_the_cpp_tests_pass(start):
    done = start("litert_tests", "--gtest_brief=1")
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


def test_the_coral_program_outlives_its_model(start):
    done = start("litert_coral_program", "twice_plus_one.tflite")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"8 bytes, first 1\n", b"")


def test_the_coral_program_runs_a_compiled_model(start, midge, tmp_path):
    (tmp_path / "libedgetpu.so.1").symlink_to(midge.with_name("libtest_plugin.so"))
    done = start("litert_coral_program", "edge_tpu.tflite", "edgetpu", LD_LIBRARY_PATH=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"12 bytes, first 5\n", b"")


def test_the_coral_program_is_told_of_a_missing_operator(start, tmp_path):
    (tmp_path / "libedgetpu.so.1").write_text("Not a library.")
    done = start("litert_coral_program", "edge_tpu.tflite", "edgetpu", LD_LIBRARY_PATH=tmp_path)
    assert done.returncode == 1
    assert b"AddCustom(edgetpu::kCustomOp, edgetpu::RegisterCustomOp())" in done.stderr


def test_the_coral_program_is_told_to_compile_its_model(start):
    done = start("litert_coral_program", "twice_plus_one.tflite", "edgetpu")
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"AllocateTensors failed" in done.stderr
    assert done.stderr.count(b"Run edgetpu_compiler on the model") == 2


@pytest.mark.parametrize(
    "name", ["keyword_int8", "residual_float32", "two_signatures", "while_gru"]
)
def test_the_c_program_gives_the_expected_output(start, name):
    case = cases.ROOT / "tests/models" / name
    given, expected = (np.load(case / f"{stem}_0.npy")[0] for stem in ("input", "expected"))
    done = start("litert_c_program", case / "model.tflite", stdin=given.tobytes())
    assert (done.returncode, done.stderr) == (0, b"")
    output = np.frombuffer(done.stdout, expected.dtype).reshape(expected.shape)
    assert cases.mismatch(output, expected, cases.tolerance(expected)) is None
