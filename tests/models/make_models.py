"""Remakes the test models with the TensorFlow converter, and their answers with the peers.

pip install tensorflow-cpu
python -m tests.models.make_models [NAME...]
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from tests import cases, peers

HERE = Path(__file__).parent
STEPS = 3
TYPE_NAMES = {code: name.lower() for name, code in vars(schema.TensorType).items()}
WITHOUT_ANSWER = {"flex_sinh"}  # An operator that neither the peers nor midge have.
ANSWERED_BY_TENSORFLOW = ("flex_list", "flex_pools", "head", "signal")  # The starts of their names.
# LiteRT rounds a dynamic-range layer's input to 8 bits, and the format does not ask for that.
RELATIVE_TOLERANCES = {"cnn_dynamic_range": 1e-2}


def random_input(rng, tensor):
    shape, dtype = (STEPS, *tensor.shape), np.dtype(TYPE_NAMES[tensor.type])
    if dtype.kind == "f":
        return rng.uniform(-1, 1, shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def answer(model, inputs, output_count):
    """TFLM's outputs if it has any and LiteRT's are near them, or else LiteRT's."""
    litert = peers.litert(model, inputs, STEPS, output_count).outputs
    try:
        tflm = peers.tflm(model, inputs, STEPS, output_count).outputs
    except peers.PeerError:
        return "litert", litert
    for ours, theirs in zip(tflm, litert, strict=True):
        if cases.mismatch(ours, theirs, cases.tolerance(theirs, steps=2)):
            return "litert", litert
    return "tflm", tflm


def record(folder):
    model = (folder / "model.tflite").read_bytes()
    graph = schema.ModelT.InitFromPackedBuf(model).subgraphs[0]
    rng = np.random.default_rng(0)
    inputs = [random_input(rng, graph.tensors[index]) for index in graph.inputs]
    oracle, expected = None, []
    if folder.name not in WITHOUT_ANSWER:
        oracle, expected = answer(model, inputs, len(graph.outputs))
    relative = RELATIVE_TOLERANCES.get(folder.name, cases.FLOAT_TOLERANCE)
    tolerances = [cases.tolerance(y, relative=relative) for y in expected]
    cases.save(folder, model, inputs, expected, tolerances, oracle)
    print(f"{folder.name}: {len(model)} bytes, oracle {oracle}")


if __name__ == "__main__":
    names = sys.argv[1:]
    # The peers run in forked processes, and TensorFlow's threads do not survive a fork.
    subprocess.run([sys.executable, "-m", "tests.models.networks", *names], check=True)
    for path in sorted(HERE.glob("*/model.tflite")):
        has_answer = path.parent.name.startswith(ANSWERED_BY_TENSORFLOW)
        if (not names or path.parent.name in names) and not has_answer:
            record(path.parent)
