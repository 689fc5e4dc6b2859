#include "builtin_data.h"

#include <string.h>

#include "midge/model/option_struct.h"
#include "tensor_slot.h"
#include "tensorflow/lite/core/c/builtin_op_data.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace midge::tflm {
namespace {

// An OptionField in one byte, since firmware that only names the structs' types links these too.
struct PackedField {
  uint8_t kind : 4;
  uint8_t number : 3;
  uint8_t fallback : 1;
};

struct Layout {
  uint8_t code;
  uint8_t bytes;
  PackedField fields[OptionTable::kMostFields];
};

constexpr bool can_pack(const OptionTable& table) {
  bool fits = true;
  for (const OptionField& field : table.fields)
    fits = fits && field.number < 8 && field.fallback < 2;
  return fits;
}

template <class Struct, const OptionTable& kTable>
constexpr Layout pack(tflite::BuiltinOperator code) {
  static_assert(can_pack(kTable));
  Layout packed = {static_cast<uint8_t>(code), sizeof(Struct), {}};
  for (int i = 0; i < OptionTable::kMostFields; ++i) {
    const OptionField& field = kTable.fields[i];
    packed.fields[i] = {static_cast<uint8_t>(field.kind), field.number, field.fallback};
  }
  return packed;
}

#define MIDGE_LAYOUT(name, Struct, table) \
  pack<Struct, option_tables::table>(tflite::BuiltinOperator_##name)
constexpr Layout kLayouts[] = {
    MIDGE_LAYOUT(ADD, TfLiteAddParams, kAdd),
    MIDGE_LAYOUT(ARG_MAX, TfLiteArgMaxParams, kArgMax),
    MIDGE_LAYOUT(ARG_MIN, TfLiteArgMinParams, kArgMin),
    MIDGE_LAYOUT(AVERAGE_POOL_2D, TfLitePoolParams, kPool2d),
    MIDGE_LAYOUT(BATCH_MATMUL, TfLiteBatchMatMulParams, kBatchMatMul),
    MIDGE_LAYOUT(CAST, TfLiteCastParams, kCast),
    MIDGE_LAYOUT(CONCATENATION, TfLiteConcatenationParams, kConcatenation),
    MIDGE_LAYOUT(CONV_2D, TfLiteConvParams, kConv2d),
    MIDGE_LAYOUT(CUMSUM, TfLiteCumsumParams, kCumsum),
    MIDGE_LAYOUT(DEPTHWISE_CONV_2D, TfLiteDepthwiseConvParams, kDepthwiseConv2d),
    MIDGE_LAYOUT(DEPTH_TO_SPACE, TfLiteDepthToSpaceParams, kDepthToSpace),
    MIDGE_LAYOUT(DIV, TfLiteDivParams, kDiv),
    MIDGE_LAYOUT(FULLY_CONNECTED, TfLiteFullyConnectedParams, kFullyConnected),
    MIDGE_LAYOUT(GATHER, TfLiteGatherParams, kGather),
    MIDGE_LAYOUT(L2_NORMALIZATION, TfLiteL2NormParams, kL2Norm),
    MIDGE_LAYOUT(L2_POOL_2D, TfLitePoolParams, kPool2d),
    MIDGE_LAYOUT(LEAKY_RELU, TfLiteLeakyReluParams, kLeakyRelu),
    MIDGE_LAYOUT(MAX_POOL_2D, TfLitePoolParams, kPool2d),
    MIDGE_LAYOUT(MEAN, TfLiteReducerParams, kReducer),
    MIDGE_LAYOUT(MIRROR_PAD, TfLiteMirrorPaddingParams, kMirrorPad),
    MIDGE_LAYOUT(MUL, TfLiteMulParams, kMul),
    MIDGE_LAYOUT(PACK, TfLitePackParams, kPack),
    MIDGE_LAYOUT(REDUCE_ALL, TfLiteReducerParams, kReducer),
    MIDGE_LAYOUT(REDUCE_MAX, TfLiteReducerParams, kReducer),
    MIDGE_LAYOUT(REDUCE_MIN, TfLiteReducerParams, kReducer),
    MIDGE_LAYOUT(RESHAPE, TfLiteReshapeParams, kReshape),
    MIDGE_LAYOUT(RESIZE_BILINEAR, TfLiteResizeBilinearParams, kResizeBilinear),
    MIDGE_LAYOUT(RESIZE_NEAREST_NEIGHBOR, TfLiteResizeNearestNeighborParams,
                 kResizeNearestNeighbor),
    MIDGE_LAYOUT(SHAPE, TfLiteShapeParams, kShape),
    MIDGE_LAYOUT(SOFTMAX, TfLiteSoftmaxParams, kSoftmax),
    MIDGE_LAYOUT(SPACE_TO_DEPTH, TfLiteSpaceToDepthParams, kSpaceToDepth),
    MIDGE_LAYOUT(SPLIT, TfLiteSplitParams, kSplit),
    MIDGE_LAYOUT(SPLIT_V, TfLiteSplitVParams, kSplitV),
    MIDGE_LAYOUT(SQUEEZE, TfLiteSqueezeParams, kSqueeze),
    MIDGE_LAYOUT(STRIDED_SLICE, TfLiteStridedSliceParams, kStridedSlice),
    MIDGE_LAYOUT(SUB, TfLiteSubParams, kSub),
    MIDGE_LAYOUT(SUM, TfLiteReducerParams, kReducer),
    MIDGE_LAYOUT(SVDF, TfLiteSVDFParams, kSvdf),
    MIDGE_LAYOUT(TRANSPOSE_CONV, TfLiteTransposeConvParams, kTransposeConv),
    MIDGE_LAYOUT(UNIDIRECTIONAL_SEQUENCE_LSTM, TfLiteUnidirectionalSequenceLSTMParams,
                 kUnidirectionalSequenceLstm),
    MIDGE_LAYOUT(UNPACK, TfLiteUnpackParams, kUnpack),
};
#undef MIDGE_LAYOUT

const Layout* layout_of(int32_t code) {
  for (const Layout& layout : kLayouts) {
    if (layout.code == code) return &layout;
  }
  return nullptr;
}

}  // namespace

size_t builtin_data_bytes(int32_t code) {
  const Layout* layout = layout_of(code);
  return layout != nullptr ? layout->bytes : 0;
}

void write_builtin_data(int32_t code, Table options, void* data) {
  const Layout& layout = *layout_of(code);
  memset(data, 0, layout.bytes);
  OptionStructWriter out(
      options, [](Type type) -> int { return tflite_type(type); }, data);
  for (const PackedField field : layout.fields) {
    out.add(static_cast<OptionKind>(field.kind), field.number, field.fallback);
  }
}

}  // namespace midge::tflm
