"""The schema's accessors read what LiteRT's own reader does."""

import pytest
from ai_edge_litert import schema_py_generated as schema

from tests.cases import ROOT
from tests.integration.commands import run

MODELS = sorted(ROOT.glob("tests/models/*/model.tflite"))


def names_of(enum):
    return {number: name for name, number in vars(enum).items() if isinstance(number, int)}


def text(value):
    return "-" if value is None else value.decode()


def line(title, *fields):
    return " ".join([title, *(f if isinstance(f, str) else f"{f:.9g}" for f in fields)])


def vectors(*lists):
    for numbers in lists:
        yield "|"
        yield from () if numbers is None else numbers


def listing(model):
    yield line("model", text(model.description))
    for graph in model.subgraphs:
        operators = graph.operators or []
        yield line(
            "subgraph", text(graph.name), *vectors(graph.inputs, graph.outputs), len(operators)
        )
        for t in graph.tensors:
            shapes = vectors(t.shape, t.shapeSignature)
            yield line(
                names_of(schema.TensorType)[t.type], text(t.name), t.buffer, t.isVariable, *shapes
            )
            if q := t.quantization:
                yield line("quantization", q.quantizedDimension, *vectors(q.scale, q.zeroPoint))
        for op in operators:
            code = model.operatorCodes[op.opcodeIndex]
            name = names_of(schema.BuiltinOperator)[
                max(code.builtinCode, code.deprecatedBuiltinCode)
            ]
            lists = vectors(op.inputs, op.outputs, op.intermediates, op.customOptions)
            yield line(name, text(code.customCode), code.version, *lists)
    for buffer in model.buffers:
        yield line("buffer", buffer.offset, buffer.size, *vectors(buffer.data))
    for entry in model.metadata or []:
        yield line("metadata", text(entry.name), entry.buffer)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.parent.name)
def test_every_accessor_at_any_alignment(midge, path):
    expected = list(listing(schema.ModelT.InitFromPackedBuf(path.read_bytes())))
    for misalignment in "01":
        assert run(midge.with_name("tflm_list_model"), path, misalignment).splitlines() == expected


def test_a_model_that_is_cut_short(midge, tmp_path):
    path = tmp_path / "short.tflite"
    path.write_bytes(MODELS[0].read_bytes()[:-100])
    assert run(midge.with_name("tflm_list_model"), path, "0") == "damaged\n"
