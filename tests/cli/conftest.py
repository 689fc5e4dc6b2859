import json
import os
import subprocess

import numpy as np
import pytest

from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize


class Shell:
    """Runs the command in a folder of the test's own."""

    is_windows = "MIDGE_UNDER_WINE" in os.environ
    separator = "\\" if is_windows else "/"

    def __init__(self, midge, folder):
        self.midge = midge
        self.folder = folder

    def start(self, *words, **environment):
        return subprocess.Popen(
            [self.midge, *map(str, words)],
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
        )

    def succeeds(self, *words, **environment):
        process = self.start(*words, **environment)
        output, errors = process.communicate()
        assert (process.returncode, errors) == (0, "")
        return output

    def fails(self, *words, status=1, **environment):
        process = self.start(*words, **environment)
        output, errors = process.communicate()
        assert (process.returncode, output) == (status, ""), errors
        return errors

    def json(self, *words):
        return json.loads(self.succeeds(*words, "--json"))

    def output(self, *words):
        """The first output of `midge run`."""
        self.succeeds("run", *words, "-o", "out")
        return np.load(self.folder / "out/output_0.npy")

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(contents, np.ndarray | np.generic):
            np.save(path, contents)
        else:
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def echo_model(self, shape, dtype="float32", q=None, *, inputs=1, file="echo.tflite", **fields):
        """A model without layers, whose outputs show what became of its inputs."""
        model = Builder()
        for _ in range(inputs):
            tensor = model.tensor(dtype, q and Quantization(*q), shape, **fields)
            model.main.inputs.append(tensor)
            model.main.outputs.append(tensor)
        return self.write(file, serialize(model))


@pytest.fixture
def shell(midge, tmp_path):
    return Shell(midge, tmp_path)
