"""Runs a model on TFLM or on LiteRT's reference kernels.

Both abort on some valid models and overrun their buffers on others, so each run has a forked
process to itself. Inputs and outputs have a leading axis of `steps` invocations.
"""

import faulthandler
import multiprocessing
import os
import signal
import tempfile
from dataclasses import dataclass

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from tflite_micro.python.tflite_micro import runtime

from tests import cases

TFLM_ARENA_BYTES = 16 << 20
TIMEOUT_SECONDS = 60


class PeerError(Exception):
    """The peer refused the model, crashed or hung."""


@dataclass
class Result:
    outputs: list
    shapes: dict  # By (subgraph, tensor). Only LiteRT infers them.
    row_counts: dict  # See cases.join_outputs().


def tflm(model, inputs, steps, output_count):
    def run():
        peer = runtime.Interpreter.from_bytes(model, arena_size=TFLM_ARENA_BYTES)
        outputs, rows = _invoke(peer, peer.set_input, peer.get_output, inputs, steps, output_count)
        return Result(outputs, {}, rows)

    return _isolated(run)


def litert(model, inputs, steps, output_count, optimized=False):
    """With no steps, this gives only the shapes that are known before an invocation."""

    def run():
        kernels = "BUILTIN_WITHOUT_DEFAULT_DELEGATES" if optimized else "BUILTIN_REF"
        peer = Interpreter(
            model_content=model,
            experimental_op_resolver_type=OpResolverType[kernels],
            # Otherwise an ADD may work in place on a RESHAPE of a tensor that is still needed.
            experimental_preserve_all_tensors=True,
        )
        peer.allocate_tensors()
        sources = peer.get_input_details()
        outputs, rows = _invoke(
            peer,
            lambda array, k: peer.set_tensor(sources[k]["index"], array),
            lambda k: _output(peer, k),
            inputs,
            steps,
            output_count,
        )
        shapes = {
            (subgraph, tensor["index"]): tuple(tensor["shape"].tolist())
            for subgraph in range(peer.num_subgraphs())
            for tensor in peer.get_tensor_details(subgraph)
        }
        return Result(outputs, shapes, rows)

    return _isolated(run)


def _output(peer, k):
    """LiteRT cannot always give a tensor that has no elements."""
    sink = peer.get_output_details()[k]
    is_empty = 0 in sink["shape"]
    return np.zeros(sink["shape"], sink["dtype"]) if is_empty else peer.get_tensor(sink["index"])


def _invoke(peer, set_input, get_output, inputs, steps, output_count):
    results = []
    for step in range(steps):
        for k, sequence in enumerate(inputs):
            set_input(np.array(sequence[step], order="C"), k)
        peer.invoke()
        results.append([np.array(get_output(k)) for k in range(output_count)])
    return cases.join_outputs(results)


def _isolated(run):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child(log):
        faulthandler.disable()
        signal.alarm(TIMEOUT_SECONDS)
        os.dup2(log, 1)
        os.dup2(log, 2)
        try:
            sender.send(run())
        except Exception as error:
            sender.send(f"refuses: {error}")

    with tempfile.TemporaryFile("w+", errors="replace") as log, receiver:
        process = context.Process(target=child, args=(log.fileno(),))
        process.start()
        sender.close()
        try:
            answer = receiver.recv()
        except EOFError:
            answer = None
        process.join()
        if isinstance(answer, Result):
            return answer
        log.seek(0)
        words = f"{answer or f'dies with status {process.exitcode}'} {log.read()}".split()
        raise PeerError(" ".join(words)[:400])
