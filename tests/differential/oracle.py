"""Finds the right answer to a case: TFLM's, or else LiteRT's, or else the generator's own."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from tests import cases, peers
from tests.differential.builder import as_list


class NoOracleError(Exception):
    pass


@dataclass
class Answer:
    oracle: str
    outputs: list
    tolerances: list
    passed_over: dict  # Why each better oracle gave no answer.
    # By output, if its invocations differ in their numbers of rows. It then has all their rows.
    row_counts: dict = field(default_factory=dict)


def answer(case):
    """Also completes the case's shapes, since TFLM believes whatever the file says."""
    passed_over = {}
    try:
        litert = case.run_litert(case.steps)
        _adopt_shapes(case, litert.shapes)
    except peers.PeerError as error:
        passed_over["litert"] = str(error)
        with suppress(peers.PeerError):  # It may know the shapes even so.
            _adopt_shapes(case, case.run_litert(0).shapes)
    passed_over |= {peer: f"is distrusted: {why}" for peer, why in case.distrusted.items()}

    if any(tensor.shape is None for tensor in _results(case)):
        passed_over.setdefault("tflm", "needs the output shapes, which the generator must give")
    if "tflm" not in passed_over:
        try:
            return _answer(case, "tflm", case.run_tflm(case.steps).outputs, {})
        except peers.PeerError as error:
            passed_over["tflm"] = str(error)
    if "litert" not in passed_over:
        found = _answer(case, "litert", litert.outputs, passed_over)
        return replace(found, row_counts=litert.row_counts)
    if case.expectation:
        outputs, row_counts = _expected(case)
        return replace(_answer(case, "numpy", outputs, passed_over), row_counts=row_counts)
    raise NoOracleError("; ".join(f"{peer} {why}" for peer, why in passed_over.items()))


def _results(case):
    return [y for graph in case.subgraphs for op in graph.operators for y in op.outputs]


def _adopt_shapes(case, shapes):
    for graph in case.subgraphs:
        for tensor in graph.tensors:
            if tensor.shape is None:
                tensor.shape = shapes.get((graph.index, tensor.index))


def _expected(case):
    inputs = case.feed()
    steps = [as_list(case.expectation(*(x[step] for x in inputs))) for step in range(case.steps)]
    outputs, row_counts = cases.join_outputs(steps)
    for k, tensor in enumerate(case.main.outputs):
        outputs[k] = outputs[k].astype(tensor.dtype)
        if tensor.shape is None and k not in row_counts:
            tensor.shape = outputs[k].shape[1:]
    return outputs, row_counts


def _answer(case, oracle, outputs, passed_over):
    allowance = case.allowance | ({"steps": 0} if oracle == "tflm" else {})
    return Answer(oracle, outputs, [cases.tolerance(y, **allowance) for y in outputs], passed_over)
