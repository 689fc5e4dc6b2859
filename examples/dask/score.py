"""Scores a .npy file of samples on a Dask cluster, and writes the results to another.

python score.py model.tflite samples.npy scores.npy [--scheduler ADDRESS]
"""

import argparse
import contextlib
from typing import Any

import numpy as np
from distributed import Client, LocalCluster
from numpy.typing import NDArray

import midge

Array = NDArray[Any]


def score_chunk(chunk: Array, model: midge.Model) -> Any:
    return model(chunk)


def score(client: Any, model: midge.Model, samples: Array, chunk_size: int) -> Array:
    # Each worker gets the model once, however many chunks it scores.
    shared = client.scatter(model, broadcast=True)
    chunks = [samples[start : start + chunk_size] for start in range(0, len(samples), chunk_size)]
    return np.concatenate(client.gather(client.map(score_chunk, chunks, model=shared)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores samples on a Dask cluster.")
    parser.add_argument("model", help="a model with one input and one output")
    parser.add_argument("samples", help="a .npy file, with the samples along its first axis")
    parser.add_argument("scores", help="the .npy file to write")
    parser.add_argument("--scheduler", help="a cluster's address; by default this machine is used")
    parser.add_argument("--workers", type=int, help="on this machine; by default one a core")
    parser.add_argument("--chunk-size", type=int, default=1000, help="the samples in one task")
    arguments = parser.parse_args()

    # Without state, a score does not depend on which worker computes it.
    model = midge.load(arguments.model, stateful=False)
    samples = np.load(arguments.samples, mmap_mode="r")
    with contextlib.ExitStack() as stack:
        # A worker's threads would take turns with its one model, so each has a single thread.
        cluster = arguments.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=arguments.workers,
                host="127.0.0.1",
                threads_per_worker=1,
                dashboard_address=None,
            )
        )
        client = stack.enter_context(Client(cluster))
        np.save(arguments.scores, score(client, model, samples, arguments.chunk_size))


if __name__ == "__main__":
    main()
