"""The examples of the manual, and the one on Dask."""

import doctest
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import midge
from tests.cases import ROOT
from tests.integration.commands import run
from tests.python import models

pytestmark = pytest.mark.packaging


@pytest.mark.parametrize("name", ["python.md", "moving-from-litert.md"])
def test_the_manual(tmp_path, monkeypatch, name):
    shutil.copy(models.DIGITS, tmp_path)
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs" / name
    blocks = re.findall(r"```py\w*\n(.*?)```", page.read_text(), re.DOTALL)
    assert all(block.startswith(">>>") for block in blocks)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted > 0
    assert results.failed == 0


def test_scoring_on_a_local_dask_cluster(tmp_path, monkeypatch):
    samples = np.random.default_rng(0).random((250, 8, 8, 1), np.float32)
    np.save(tmp_path / "samples.npy", samples)
    monkeypatch.setenv("PYTHONPATH", str(Path(midge.__file__).parents[1]))
    files = [models.DIGITS, tmp_path / "samples.npy", tmp_path / "scores.npy"]
    run(
        sys.executable, ROOT / "examples/dask/score.py", *files, "--chunk-size", "60", "--workers=2"
    )
    assert np.array_equal(np.load(tmp_path / "scores.npy"), midge.load(models.DIGITS)(samples))
