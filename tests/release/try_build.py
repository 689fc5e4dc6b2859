"""Tries a build on the system that it is for. It needs only NumPy.

usage: try_build.py [COMMAND | ARCHIVE]

Without an argument, it tries the installed wheel: the module, and the command through its launcher.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2]))

from tests import cases

DIGITS = cases.ROOT / "examples/digits/model.tflite"
KEYWORDS = cases.ROOT / "tests/models/keyword_int8"
AWKWARD = "my модель 模型"


def try_command(midge, folder):
    for original in cases.own_cases():
        case = shutil.copytree(original, folder / original.name, copy_function=shutil.copy)
        problem = cases.failure(midge, case)
        assert problem is None, f"{case.name}: {problem}"
    assert subprocess.run([midge, "fly"], capture_output=True).returncode == 2


def try_module(folder):
    import midge

    path = Path(shutil.copy(KEYWORDS / "model.tflite", folder / f"{AWKWARD}.tflite"))
    x, y = (np.load(KEYWORDS / f"{part}_0.npy")[0] for part in ("input", "expected"))
    interpreter = midge.Interpreter(model_path=str(path), num_threads=2)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
    interpreter.invoke()
    assert np.array_equal(interpreter.get_tensor(interpreter.get_output_details()[0]["index"]), y)
    assert midge.load(DIGITS)(np.zeros((3, 8, 8, 1))).shape == (3, 10)

    report = midge.compile(path, folder / "code", board="pico")
    assert f"{AWKWARD}" in str(report)
    assert (folder / "code/net.h").is_file()
    refusal = midge.check(DIGITS.read_bytes(), target="cortex-m4", ram=1)
    assert not refusal
    assert "midge-" not in str(refusal), "it names a temporary folder"
    try:
        midge.load(folder / "missing.tflite")
    except ValueError as error:
        message = str(error)
    assert AWKWARD in message


def main(given=None):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, AWKWARD)
        folder.mkdir()
        if given is None:
            try_module(folder)
            command = shutil.which("midge", path=sysconfig.get_path("scripts"))
        elif given.endswith((".zip", ".tar.gz")):
            shutil.unpack_archive(given, folder)
            (command,) = folder.glob("midge-*/midge*")
        else:
            command = Path(given).resolve()
        try_command(command, folder)
    print("It works.")


if __name__ == "__main__":
    main(*sys.argv[1:])
