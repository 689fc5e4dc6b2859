"""Turns a Builder into the bytes of a .tflite file."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

from tests.differential.builder import NARROW_BITS, Blockwise, Subgraph

# The options tables that are not named after their operator.
_OPTIONS_TABLES = {
    "Conv3D": "CONV_3D_TRANSPOSE",
    "L2Norm": "L2_NORMALIZATION",
    "MaximumMinimum": "MAXIMUM MINIMUM",
    "Pool2D": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
    "Random": "MULTINOMIAL RANDOM_STANDARD_NORMAL RANDOM_UNIFORM",
    "Reducer": "MEAN SUM REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD",
    "SequenceRNN": "UNIDIRECTIONAL_SEQUENCE_RNN",
}
# The enumeration behind each option that takes a string. Other options named "*type" hold types.
_ENUMERATIONS = {
    "combiner": schema.CombinerType,
    "fused_activation_function": schema.ActivationFunctionType,
    "kernel_type": schema.LSTMKernelType,
    "mode": schema.MirrorPadMode,
    "padding": schema.Padding,
    "type": schema.LSHProjectionType,
    "weights_format": schema.FullyConnectedOptionsWeightsFormat,
}


def serialize(builder, reader="midge"):
    """`reader` is "midge", "tflm" or "litert": see Tensor.absent and Tensor.stale."""
    buffers, codes = [_AlignedBuffer()], {}

    def buffer(data):
        buffers.append(_AlignedBuffer(data=np.frombuffer(data, np.uint8)))
        return len(buffers) - 1

    model = schema.ModelT(version=3, buffers=buffers)
    model.subgraphs = [_subgraph(graph, buffer, codes, reader) for graph in builder.subgraphs]
    model.operatorCodes = [_operator_code(*code) for code in codes]
    model.metadata = [
        schema.MetadataT(name=name, buffer=buffer(data)) for name, data in builder.metadata.items()
    ]
    model.signatureDefs = [
        schema.SignatureDefT(
            inputs=[schema.TensorMapT(name=x.name, tensorIndex=x.index) for x in graph.inputs],
            outputs=[schema.TensorMapT(name=y.name, tensorIndex=y.index) for y in graph.outputs],
            signatureKey=key,
            subgraphIndex=graph.index,
        )
        for key, graph in builder.signatures.items()
    ]
    file = flatbuffers.Builder()
    file.Finish(model.Pack(file), file_identifier=b"TFL3")
    return bytes(file.Output())


class _AlignedBuffer(schema.BufferT):
    """The schema aligns data to 16 bytes, which the generated Python code overlooks."""

    def Pack(self, builder):
        if self.data is not None:
            builder.Prep(16, len(self.data))
        return super().Pack(builder)


def _subgraph(graph, buffer, codes, reader):
    tensors = [_tensor(tensor, buffer, reader == "midge") for tensor in graph.tensors]
    for tensor in graph.tensors:
        if isinstance(tensor.q, Blockwise):
            scales = tensor.q.scales.astype(np.float16)
            tensors[tensor.index].quantization = schema.QuantizationParametersT(
                detailsType=schema.QuantizationDetails.BlockwiseQuantization,
                details=schema.BlockwiseQuantizationT(
                    scales=len(tensors), zeroPoints=tensor.q.zero_points, blockSize=tensor.q.size
                ),
            )
            tensors.append(
                schema.TensorT(
                    shape=scales.shape,
                    type=schema.TensorType.FLOAT16,
                    buffer=buffer(scales.tobytes()),
                    name=f"{tensor.name}_scales",
                )
            )
    return schema.SubGraphT(
        tensors=tensors,
        inputs=_indices(graph.inputs),
        outputs=_indices(graph.outputs),
        operators=[_operator(operator, codes, reader) for operator in graph.operators],
        name=f"subgraph_{graph.index}",
    )


def _tensor(tensor, buffer, stale):
    stored = schema.TensorT(
        shape=tensor.stale if stale and tensor.stale is not None else tensor.shape or (),
        type=getattr(schema.TensorType, tensor.dtype.upper()),
        name=tensor.name,
        isVariable=tensor.variable,
        shapeSignature=tensor.signature,
        hasRank=True,
    )
    if tensor.q and not isinstance(tensor.q, Blockwise):
        scale, zero_point = np.broadcast_arrays(np.ravel(tensor.q.scale), tensor.q.zero_point)
        stored.quantization = schema.QuantizationParametersT(
            scale=scale.tolist(), zeroPoint=zero_point.tolist(), quantizedDimension=tensor.q.axis
        )
    if (values := tensor.values) is not None:
        if tensor.sparse:
            values, stored.sparsity = tensor.sparse.encode(values)
        if bits := NARROW_BITS.get(tensor.dtype):  # The first value goes in the lowest bits.
            planes = np.unpackbits(values.reshape(-1, 1).view(np.uint8), 1, bits, "little")
            values = np.packbits(planes, bitorder="little")
        stored.buffer = buffer(values.tobytes())
    return stored


def _indices(tensors):
    return [-1 if tensor is None else tensor.index for tensor in tensors]


def _operator_code(name, version, custom):
    code = getattr(schema.BuiltinOperator, "CUSTOM" if custom else name)
    return schema.OperatorCodeT(
        deprecatedBuiltinCode=min(code, schema.BuiltinOperator.PLACEHOLDER_FOR_GREATER_OP_CODES),
        customCode=name if custom else None,
        version=version,
        builtinCode=code,
    )


def _operator(operator, codes, reader):
    inputs = operator.inputs
    if reader != "litert":
        inputs = [x for x in inputs if not (x and x.absent == "dropped")]
        inputs = [None if x and x.absent else x for x in inputs]
    stored = schema.OperatorT(
        opcodeIndex=codes.setdefault(
            (operator.name, operator.version, operator.custom), len(codes)
        ),
        inputs=_indices(inputs),
        outputs=_indices(operator.outputs),
        intermediates=_indices(operator.intermediates) or None,
    )
    if not operator.custom:
        _set_builtin_options(stored, operator.name, operator.options)
    elif (options := operator.options) is not None:
        data = options if isinstance(options, bytes) else flexbuffers.Dumps(options)
        stored.customOptions = np.frombuffer(data, np.uint8)
    return stored


def _set_builtin_options(stored, name, options):
    stem = next((stem for stem, names in _OPTIONS_TABLES.items() if name in names.split()), name)
    for union, field in (
        (schema.BuiltinOptions, "builtinOptions"),
        (schema.BuiltinOptions2, "builtinOptions2"),
    ):
        if table_name := _spelling(f"{stem}_options", union):
            table = getattr(schema, f"{table_name}T")()
            for key, value in options.items():
                key = "fused_activation_function" if key == "activation" else key
                if not (attribute := _spelling(key, table)):
                    raise TypeError(f"{table_name} has no {key}, only {', '.join(vars(table))}")
                setattr(table, attribute, _option_value(key, value))
            setattr(stored, field, table)
            setattr(stored, f"{field}Type", getattr(union, table_name))
            return
    if options:
        raise TypeError(f"{name} takes no options")


def _spelling(name, owner):
    """The attribute of `owner` that is `name` but for case and underscores."""
    plain = name.replace("_", "").lower()
    return next((attribute for attribute in vars(owner) if attribute.lower() == plain), None)


def _option_value(key, value):
    if isinstance(value, Subgraph):
        return value.index
    if isinstance(value, str) and (key in _ENUMERATIONS or key.endswith("type")):
        return getattr(_ENUMERATIONS.get(key, schema.TensorType), value.upper())
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
