"""Threads change no byte of any output. thread_audit says how that is checked."""

import subprocess

import pytest

from tests import cases
from tests.differential import oracle, registry
from tests.differential.serialize import serialize

MODELS_FOR_A_FAMILY = 60  # Or one from each of its generators, if that is more.

# Each family, and a part of the name of each kernel that its models must lead to being divided.
DIVIDED = {
    "convolution": ["Conv<", "Depthwise<", "MatVecConv<"],
    "transposed": ["MatVecConv<"],
    "matmul": ["BatchMatMul<", "TransposeMatrices<", "QuantizeRows"],
    "pooling": ["MaxPool", "AveragePool"],
    "binary": ["Binary<"],
    "elementwise": ["Unary<", "Lookup8"],
    "reduction": ["Reduce<", "Softmax"],
    "rearranging": ["StridedCopy<", "PadUpTo<"],
    "slicing": ["StridedCopy<", "TranslateRows"],
    "fourier": ["RealFft<"],
    "networks": ["Conv<", "Depthwise<", "Binary<"],
    "graphs": [],
}


def audit(midge, models):
    done = subprocess.run(
        [midge.with_name("thread_audit"), *models], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_random_model(name, seed, folder):
    case = registry.generate(name, seed)
    oracle.answer(case)  # Fills in the shapes that the generator left out.
    path = folder / f"{name.replace('/', '-')}-{seed}.tflite"
    path.write_bytes(serialize(case, "midge"))
    return path


@pytest.mark.parametrize("family", DIVIDED)
def test_random_models(midge, family, tmp_path):
    names = registry.names([family])
    seeds = range(max(MODELS_FOR_A_FAMILY // len(names), 1))
    divided = audit(midge, [write_random_model(n, seed, tmp_path) for n in names for seed in seeds])
    assert [part for part in DIVIDED[family] if part not in divided] == []


def test_converted_models(midge):
    folders = sorted(path.parent for path in (cases.ROOT / "tests/models").glob("*/expected_0.npy"))
    assert "Conv<" in audit(midge, [folder / "model.tflite" for folder in folders])
