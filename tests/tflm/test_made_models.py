"""Parts of the API that no converted model of tests/models reaches."""

import subprocess

import numpy as np
import pytest

from tests.cases import ROOT
from tests.differential.builder import Builder
from tests.differential.serialize import serialize
from tests.integration.commands import run

pytestmark = pytest.mark.packaging

PROLOGUE = """
#include <stdio.h>
#include "tensorflow/lite/c/builtin_op_data.h"
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/kernels/kernel_util.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#define EXPECT(condition) if (!(condition)) puts(#condition)
uint8_t file[1 << 16], arena[1 << 17];
const tflite::Model* model() { return fread(file, 1, 1 << 16, stdin) ? tflite::GetModel(file) : 0; }
"""


def output_of(midge, folder, source, model):
    includes = ["-I", ROOT / "device", "-I", ROOT / "device/tflm/include"]
    libraries = [midge.parent / f"device/{n}.a" for n in ("tflm/libmidge_tflm", "libmidge_runtime")]
    program = folder / "program"
    run(
        "g++", *includes, "-xc++", "-", "-xnone", *libraries, "-o", program, stdin=PROLOGUE + source
    )
    return subprocess.check_output(program, input=serialize(model)).decode()


RELU6 = {"activation": "RELU6"}, "activation == kTfLiteActRelu6"
WINDOW = (
    {"padding": "VALID", "stride_w": 2, "stride_h": 3},
    "padding == kTfLitePaddingValid; stride_width == 2; stride_height == 3",
)
DILATION = {"dilation_h_factor": 5}, "dilation_width_factor == 1; dilation_height_factor == 5"
BIAS = {"quantized_bias_type": "int64"}, "quantized_bias_type == kTfLiteInt64"
FILTER = {"filter_width": 6, "filter_height": 7}, "filter_height == 7; computed.padding.width == 0"


def same(**options):
    """Options whose members have the same names."""
    return options, "; ".join(f"{name} == {float(value)}" for name, value in options.items())


def a_type(name):
    return {name: "int16"}, f"{name} == kTfLiteInt16"


ASYMMETRIC = same(asymmetric_quantize_inputs=True)
CORNERS = same(align_corners=False, half_pixel_centers=True)
# Operators, their struct, and pairs of options and what must then hold of the struct.
STRUCTS = [
    ("ADD", "Add", RELU6, same(pot_scale_int16=True)),
    ("ARG_MAX", "ArgMax", a_type("output_type")),
    ("ARG_MIN", "ArgMin", a_type("output_type")),
    ("AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D", "Pool", WINDOW, FILTER, RELU6),
    ("BATCH_MATMUL", "BatchMatMul", same(adj_x=False, adj_y=True), ASYMMETRIC),
    ("CAST", "Cast", a_type("out_data_type"), ({}, "in_data_type == kTfLiteFloat32")),
    ("CONCATENATION", "Concatenation", same(axis=-1), RELU6),
    ("CONV_2D", "Conv", WINDOW, RELU6, DILATION, BIAS),
    ("CUMSUM", "Cumsum", same(exclusive=False, reverse=True)),
    ("DEPTHWISE_CONV_2D", "DepthwiseConv", WINDOW, same(depth_multiplier=4), RELU6, DILATION),
    ("DEPTH_TO_SPACE", "DepthToSpace", same(block_size=300)),
    ("DIV", "Div", RELU6),
    ("FULLY_CONNECTED", "FullyConnected", RELU6, same(keep_num_dims=False), ASYMMETRIC, BIAS),
    ("GATHER", "Gather", same(axis=2, batch_dims=1)),
    ("L2_NORMALIZATION", "L2Norm", RELU6),
    ("LEAKY_RELU", "LeakyRelu", same(alpha=0.25)),
    ("MEAN REDUCE_ALL REDUCE_MAX REDUCE_MIN SUM", "Reducer", same(keep_dims=True)),
    ("MIRROR_PAD", "MirrorPadding", ({"mode": "REFLECT"}, "mode == kTfLiteMirrorPaddingReflect")),
    ("MUL", "Mul", RELU6),
    ("PACK", "Pack", same(values_count=3, axis=-2)),
    ("RESHAPE", "Reshape", ({"new_shape": [4, -1]}, "shape[1] == -1; num_dimensions == 2")),
    ("RESIZE_BILINEAR", "ResizeBilinear", CORNERS),
    ("RESIZE_NEAREST_NEIGHBOR", "ResizeNearestNeighbor", CORNERS),
    ("SHAPE", "Shape", a_type("out_type")),
    ("SOFTMAX", "Softmax", same(beta=1.5)),
    ("SPACE_TO_DEPTH", "SpaceToDepth", same(block_size=300)),
    ("SPLIT", "Split", same(num_splits=300)),
    ("SPLIT_V", "SplitV", same(num_splits=300)),
    ("SQUEEZE", "Squeeze", ({"squeeze_dims": [3]}, "squeeze_dims[0] == 3; num_squeeze_dims == 1")),
    ("STRIDED_SLICE", "StridedSlice", same(begin_mask=1, shrink_axis_mask=4, offset=True)),
    ("SUB", "Sub", RELU6, same(pot_scale_int16=False)),
    ("SVDF", "SVDF", same(rank=2), RELU6, ASYMMETRIC),
    ("TRANSPOSE_CONV", "TransposeConv", WINDOW, RELU6, BIAS),
    (
        "UNIDIRECTIONAL_SEQUENCE_LSTM",
        "UnidirectionalSequenceLSTM",
        RELU6,
        same(cell_clip=2.5, proj_clip=3.5, time_major=False, diagonal_recurrent_tensors=True),
    ),
    ("UNPACK", "Unpack", same(num=3, axis=1)),
]

KERNEL = """
int layer = 0;
TfLiteStatus invoke(TfLiteContext*, TfLiteNode* node) {
  switch (layer++) { %s }
  return kTfLiteOk;
}
struct Resolver : tflite::MicroOpResolver {
  const TFLMRegistration* FindOp(tflite::BuiltinOperator) const override { return &kernel; }
  TFLMRegistration kernel = tflite::micro::RegisterOp(nullptr, nullptr, invoke);
};
int main() {
  tflite::MicroInterpreter(model(), Resolver(), arena, sizeof(arena)).Invoke();
  printf("%%d layers", layer);
}
"""


def test_a_kernel_that_replaces_a_builtin_gets_its_options(midge, tmp_path):
    model = Builder()
    x = model.tensor("float32", shape=[1])
    model.main.inputs.append(x)
    x = model.op("ABS", [x], model.tensor("float32", shape=[1]))
    cases = ["EXPECT(node->builtin_data == nullptr);"]
    for names, struct, *pairs in STRUCTS:
        options = {name: value for given, _ in pairs for name, value in given.items()}
        facts = "; ".join(facts for _, facts in pairs).split("; ")
        data = f"static_cast<TfLite{struct}Params*>(node->builtin_data)"
        for name in names.split():
            x = model.op(name, [x], model.tensor("float32", shape=[1]), **options)
            cases.append("".join(f"EXPECT({data}->{fact});" for fact in facts))
    model.main.outputs.append(x)
    source = KERNEL % "\n".join(f"case {i}: {case} break;" for i, case in enumerate(cases))
    assert output_of(midge, tmp_path, source, model) == f"{len(cases)} layers"


COUNTERS = """
int main() {
  tflite::MicroInterpreter net(model(), tflite::AllOpsResolver(), arena, sizeof(arena));
  for (int turn = 0; turn < 4; ++turn) {
    if (turn == 2) EXPECT(net.ResetVariableTensor(%d) == kTfLiteOk);
    net.input(0)->data.f[0] = 1;
    net.Invoke();
    printf("%%g,%%g ", net.output(0)->data.f[0], net.output(1)->data.f[0]);
  }
}
"""


def test_one_variable_tensor_is_reset_alone(midge, tmp_path):
    model = Builder()
    x = model.tensor("float32", shape=[1, 1])
    model.main.inputs.append(x)
    one, zero = model.constant(np.ones((1, 1), "f4")), model.constant(np.zeros(1, "f4"))
    sums = [model.variable([1, 1], "float32") for _ in range(2)]
    model.main.outputs += [model.op("RNN", [x, one, one, zero, total]) for total in sums]
    assert output_of(midge, tmp_path, COUNTERS % sums[1].index, model) == "1,1 2,2 3,1 4,2 "


def test_both_interpreters_give_the_true_rows_of_a_bounded_output(midge, tmp_path):
    b = Builder()
    end = b.tensor("int32", shape=[1])
    table = b.constant(np.arange(1, 9).reshape(4, 2), "int16")
    head = b.like(table, [1, 2], signature=(-1, 2))
    b.main.inputs, b.main.outputs = [end], [b.op("STRIDED_SLICE", [table, [0], end, [1]], head)]
    source = """
#include "midge/midge.h"
uint8_t second_arena[1 << 14];
int main() {
  static tflite::AllOpsResolver resolver;
  tflite::MicroInterpreter tflm(model(), resolver, arena, sizeof arena);
  EXPECT(tflm.AllocateTensors() == kTfLiteOk);
  const TfLiteTensor* held = tflm.output(0);
  EXPECT(held->dims->data[0] == 4);
  midge::Interpreter net;
  EXPECT(net.load(file, midge::all_operators(), second_arena) == midge::Status::kOk);
  const midge::Tensor view = net.output();
  EXPECT(view.is_bounded() && !net.input().is_bounded() && net.input().rows() == 1);
  const int turns[] = {3, 0, 4};
  for (const int rows : turns) {
    tflm.input(0)->data.i32[0] = *net.input().data<int32_t>() = rows;
    EXPECT(tflm.Invoke() == kTfLiteOk && net.invoke() == midge::Status::kOk);
    printf("%d %d %d %d, ", held->dims->data[0], int(held->bytes), view.rows(), view.dim(0));
  }
}
"""
    assert output_of(midge, tmp_path, source, b) == "3 12 3 4, 0 0 0 4, 4 16 4 4, "
