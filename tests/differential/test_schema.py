"""Each field of the schema is honoured or refused by name, and a newer one is never passed over."""

import inspect
import re

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

from tests.differential import Blockwise, Quantization
from tests.differential.sparsity import Sparse
from tests.differential.unjudged import build, complaint

SOURCE = inspect.getsource(schema)


def field_count(table):
    pattern = rf"def {table}Start\(builder\):\s+builder.StartObject\((\d+)\)"
    return int(re.search(pattern, SOURCE)[1])


def add_field(monkeypatch, table, number):
    """Has each such table that is written from now on hold a zero as field `number`."""

    def start(builder):
        builder.StartObject(max(number + 1, field_count(table)))
        builder.PrependUint64(0)
        builder.Slot(number)

    monkeypatch.setattr(schema, f"{table}Start", start)


def edit(monkeypatch, table, change):
    """Has `change` called on each such table before it is written."""
    stored = getattr(schema, f"{table}T")
    pack = stored.Pack

    def edit_and_pack(self, builder):
        change(self)
        return pack(self, builder)

    monkeypatch.setattr(stored, "Pack", edit_and_pack)


def refusal(midge, folder, generate):
    message = complaint(midge, folder, build(generate))
    assert message.startswith("midge exits with 1")
    message = " ".join(message.split())
    assert "damaged" not in message
    return message


def dense(b, q=None, dtype="int8"):
    w = b.constant(np.ones([32, 32]), dtype, q or Quantization(0.5), name="w")
    return b.op("FULLY_CONNECTED", [b.input([1, 32], "float32"), w])


def every_table(b):
    b.signatures["main"] = b.main
    y = dense(b, Blockwise(np.ones([32, 1]), 32), "int4")
    sparse = b.constant(np.ones([1, 32]), "float32", sparse=Sparse())
    return b.op("ADD", [y, sparse])


@pytest.mark.parametrize(
    "table",
    [
        "Model",
        "OperatorCode",
        "SubGraph",
        "SignatureDef",
        "Tensor",
        "Buffer",
        "QuantizationParameters",
        "BlockwiseQuantization",
        "SparsityParameters",
        "DimensionMetadata",
        "Operator",
    ],
)
def test_a_newer_field_is_refused(midge, tmp_path, monkeypatch, table):
    add_field(monkeypatch, table, field_count(table))
    message = refusal(midge, tmp_path, every_table)
    assert f"field {field_count(table)} of the format's {table} table" in message


def test_the_last_known_fields_are_accepted(midge, tmp_path, monkeypatch):
    for table in ("SubGraph", "Tensor", "Buffer", "QuantizationParameters", "Operator"):
        add_field(monkeypatch, table, field_count(table) - 1)
    assert complaint(midge, tmp_path, build(every_table)) is None


def options_tables():
    """RELU reads no options, so it can carry each table for the loader to count."""
    for name, number in vars(schema.BuiltinOptions).items():
        if name.endswith("Options"):
            yield name, "builtinOptions", number
    stablehlo = [f"Stablehlo{name}Options" for name in ("Gather", "Pad", "ReduceWindow", "Scatter")]
    for name in ("DilateOptions", "StableHLOCompositeOptions", *stablehlo):
        yield name, "builtinOptions2", getattr(schema.BuiltinOptions2, name)


def relu(b):
    return b.op("RELU", [b.input([1], "float32")])


@pytest.mark.parametrize(("table", "union", "number"), list(options_tables()))
def test_each_options_table_is_known_to_its_end(midge, tmp_path, monkeypatch, table, union, number):
    def attach(operator):
        setattr(operator, union, getattr(schema, f"{table}T")())
        setattr(operator, f"{union}Type", number)

    edit(monkeypatch, "Operator", attach)
    if count := field_count(table):
        # A zero is an offset to itself, and so an empty vector too.
        add_field(monkeypatch, table, count - 1)
        assert complaint(midge, tmp_path / "last", build(relu)) is None
    add_field(monkeypatch, table, count)
    assert f"field {count} of the format's options table" in refusal(midge, tmp_path, relu)


def test_a_quant_spec_is_refused(midge, tmp_path, monkeypatch):
    edit(monkeypatch, "FullyConnectedOptions", lambda table: setattr(table, "quantSpec", [1, 2]))
    assert "quant_spec" in refusal(midge, tmp_path, dense)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"externalBuffer": 1, "buffer": 0}, "external buffer"),
        ({"type": schema.TensorType.FLOAT8_E4M3FN}, "float8_e4m3fn"),
        ({"type": schema.TensorType.FLOAT8_E5M2}, "float8_e5m2"),
        ({"type": schema.TensorType.FLOAT8_E5M2 + 1}, "a type newer than this midge"),
    ],
)
def test_a_tensor_is_refused_for_its_true_reason(midge, tmp_path, monkeypatch, fields, words):
    edit(monkeypatch, "Tensor", lambda tensor: tensor.name == "w" and vars(tensor).update(fields))
    assert words in refusal(midge, tmp_path, dense)


@pytest.mark.parametrize(
    ("number", "details", "words"),
    [
        (1, schema.CustomQuantizationT(), "custom quantisation"),
        (2, schema.BlockwiseQuantizationT(), "both plain and blockwise"),
        (3, schema.MultiAxisQuantizationT(), "multi-axis quantisation"),
        (4, schema.CustomQuantizationT(), "a newer kind of quantisation"),
    ],
)
def test_details_take_the_place_of_a_scale(midge, tmp_path, monkeypatch, number, details, words):
    fields = {"detailsType": number, "details": details}
    edit(monkeypatch, "QuantizationParameters", lambda table: vars(table).update(fields))
    assert words in refusal(midge, tmp_path, lambda b: b.op("RELU", [b.input([1], "int8")]))


def test_scales_along_the_wrong_axis_are_refused(midge, tmp_path):
    q = Quantization(np.linspace(1, 2, 32), 0, 1)
    assert "32 scales along axis 1" in refusal(midge, tmp_path, lambda b: dense(b, q))


def test_several_scales_are_not_taken_for_one(midge, tmp_path):
    def add(b):
        other = b.constant([1, 1], "int8", Quantization(np.float32([1, 2])))
        return b.op("ADD", [b.input([2], "int8"), other])

    assert "2 scales along axis 0" in refusal(midge, tmp_path, add)


def dequantized_blocks(b):
    w = b.constant(np.ones([2, 4]), "int8", Blockwise(np.array([[1, 2], [3, 4]]), 2))
    x = b.input([1], "float32", values=[0])
    return b.op("ADD", [x, b.op("DEQUANTIZE", [w], b.tensor("float32"))])


@pytest.mark.parametrize("size", [0, 2, 4])
def test_a_block_shape_along_rows_is_honoured(midge, tmp_path, monkeypatch, size):
    fields = {"blockShape": [1, 2], "blockSize": size}
    edit(monkeypatch, "BlockwiseQuantization", lambda table: vars(table).update(fields))
    case = build(dequantized_blocks)
    expected = np.float32([[[1, 1, 2, 2], [3, 3, 4, 4]]] * case.steps)
    assert complaint(midge, tmp_path, case, [expected]) is None


def test_a_block_shape_across_rows_is_refused(midge, tmp_path, monkeypatch):
    edit(monkeypatch, "BlockwiseQuantization", lambda table: setattr(table, "blockShape", [2, 1]))
    assert "block_shape" in refusal(midge, tmp_path, dequantized_blocks)


def test_scales_that_divide_the_columns_are_refused(midge, tmp_path):
    def generate(b):
        y = dense(b, dtype="int4")
        b.main.tensors[0].q = Blockwise(np.ones([1, 32]), 32)
        return y

    assert "span several rows" in refusal(midge, tmp_path, generate)


@pytest.mark.parametrize("dtype", ["int8", "int16"])
@pytest.mark.parametrize(
    ("name", "result_scale", "expected"),
    [
        ("ADD", 0.5, [-7, 100]),
        ("SUB", 0.5, [7, -100]),
        ("MUL", 0.5, [0, 0]),
        ("MUL", 0, [0, 0]),
        ("FULLY_CONNECTED", 0.5, [0]),
        ("FULLY_CONNECTED", 0, [0]),
        ("CONCATENATION", 0.5, [0, 0, -7, 100]),
    ],
)
def test_zeros_may_have_a_scale_of_zero(midge, tmp_path, dtype, name, result_scale, expected):
    def generate(b):
        zeros = b.input([1, 2], dtype, Quantization(0), values=[0, 0])
        if name == "FULLY_CONNECTED":
            other = b.constant([[-7, 100]], "int8", Quantization(0.5))
        else:
            other = b.input([1, 2], dtype, Quantization(0.5), values=[-7, 100])
        options = {"axis": 1} if name == "CONCATENATION" else {}
        return b.op(name, [zeros, other], b.tensor(dtype, Quantization(result_scale)), **options)

    case = build(generate)
    assert complaint(midge, tmp_path, case, [np.array([[expected]] * case.steps, dtype)]) is None
