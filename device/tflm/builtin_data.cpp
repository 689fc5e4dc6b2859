#include "builtin_data.h"

#include <string.h>

#include "midge/base/numeric.h"
#include "tensor_slot.h"
#include "tensorflow/lite/core/c/builtin_op_data.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace midge::tflm {
namespace {

// Each struct has the fields of its table in the file, in the same order. Firmware that only names
// its types links this too, so a letter for each field stands in for code:
//
//   w  an int or a float    1  an int, by default 1     b  a bool      B  a bool, by default true
//   e  an enum              u  an enum whose struct form starts with "unknown"
//   t  a tensor type        v  up to 8 ints, then their count          -  a field to skip
struct Layout {
  uint8_t code;
  uint8_t bytes;
  char fields[8];
};

#define MIDGE_LAYOUT(name, type, fields) \
  { tflite::BuiltinOperator_##name, sizeof(TfLite##type##Params), fields }
constexpr Layout kLayouts[] = {
    MIDGE_LAYOUT(ADD, Add, "eB"),
    MIDGE_LAYOUT(ARG_MAX, ArgMax, "t"),
    MIDGE_LAYOUT(ARG_MIN, ArgMin, "t"),
    MIDGE_LAYOUT(AVERAGE_POOL_2D, Pool, "uwwwwe"),
    MIDGE_LAYOUT(BATCH_MATMUL, BatchMatMul, "bbb"),
    MIDGE_LAYOUT(CAST, Cast, "tt"),
    MIDGE_LAYOUT(CONCATENATION, Concatenation, "we"),
    MIDGE_LAYOUT(CONV_2D, Conv, "uwwe11t"),
    MIDGE_LAYOUT(CUMSUM, Cumsum, "bb"),
    MIDGE_LAYOUT(DEPTHWISE_CONV_2D, DepthwiseConv, "uwwwe11"),
    MIDGE_LAYOUT(DEPTH_TO_SPACE, DepthToSpace, "w"),
    MIDGE_LAYOUT(DIV, Div, "e"),
    MIDGE_LAYOUT(FULLY_CONNECTED, FullyConnected, "eebbt"),
    MIDGE_LAYOUT(GATHER, Gather, "ww"),
    MIDGE_LAYOUT(L2_NORMALIZATION, L2Norm, "e"),
    MIDGE_LAYOUT(L2_POOL_2D, Pool, "uwwwwe"),
    MIDGE_LAYOUT(LEAKY_RELU, LeakyRelu, "w"),
    MIDGE_LAYOUT(MAX_POOL_2D, Pool, "uwwwwe"),
    MIDGE_LAYOUT(MEAN, Reducer, "b"),
    MIDGE_LAYOUT(MIRROR_PAD, MirrorPadding, "u"),
    MIDGE_LAYOUT(MUL, Mul, "e"),
    MIDGE_LAYOUT(PACK, Pack, "ww"),
    MIDGE_LAYOUT(REDUCE_ALL, Reducer, "b"),
    MIDGE_LAYOUT(REDUCE_MAX, Reducer, "b"),
    MIDGE_LAYOUT(REDUCE_MIN, Reducer, "b"),
    MIDGE_LAYOUT(RESHAPE, Reshape, "v"),
    MIDGE_LAYOUT(RESIZE_BILINEAR, ResizeBilinear, "--bb"),
    MIDGE_LAYOUT(RESIZE_NEAREST_NEIGHBOR, ResizeNearestNeighbor, "bb"),
    MIDGE_LAYOUT(SHAPE, Shape, "t"),
    MIDGE_LAYOUT(SOFTMAX, Softmax, "w"),
    MIDGE_LAYOUT(SPACE_TO_DEPTH, SpaceToDepth, "w"),
    MIDGE_LAYOUT(SPLIT, Split, "w"),
    MIDGE_LAYOUT(SPLIT_V, SplitV, "w"),
    MIDGE_LAYOUT(SQUEEZE, Squeeze, "v"),
    MIDGE_LAYOUT(STRIDED_SLICE, StridedSlice, "wwwwwb"),
    MIDGE_LAYOUT(SUB, Sub, "eB"),
    MIDGE_LAYOUT(SUM, Reducer, "b"),
    MIDGE_LAYOUT(SVDF, SVDF, "web"),
    MIDGE_LAYOUT(TRANSPOSE_CONV, TransposeConv, "uwwet"),
    MIDGE_LAYOUT(UNIDIRECTIONAL_SEQUENCE_LSTM, UnidirectionalSequenceLSTM, "ewwbbb"),
    MIDGE_LAYOUT(UNPACK, Unpack, "ww"),
};
#undef MIDGE_LAYOUT

const Layout* layout_of(int32_t code) {
  for (const Layout& layout : kLayouts) {
    if (layout.code == code) return &layout;
  }
  return nullptr;
}

// Writes members one after another, each aligned to its size. The machine is little-endian.
class Members {
 public:
  explicit Members(void* data) : data_(static_cast<uint8_t*>(data)) {}

  void add(int32_t value, size_t bytes) {
    used_ = round_up(used_, bytes);
    memcpy(data_ + used_, &value, bytes);
    used_ += bytes;
  }

 private:
  uint8_t* data_;
  size_t used_ = 0;
};

void add_field(char kind, Table options, int field, Members& members) {
  if (kind == 'w' || kind == '1') {
    members.add(options.get<int32_t>(field, kind == '1' ? 1 : 0), sizeof(int));
  } else if (kind == 'b' || kind == 'B') {
    members.add(options.flag(field, kind == 'B') ? 1 : 0, sizeof(bool));
  } else if (kind == 'e' || kind == 'u') {
    members.add(options.get<uint8_t>(field) + (kind == 'u' ? 1 : 0), sizeof(int));
  } else if (kind == 't') {
    members.add(tflite_type(static_cast<Type>(options.get<uint8_t>(field))), sizeof(int));
  } else if (kind == 'v') {
    constexpr int32_t kRoom = 8;
    const Vector<int32_t> values = options.vector<int32_t>(field);
    for (int32_t i = 0; i < kRoom; ++i) members.add(values[i], sizeof(int32_t));
    members.add(lesser(values.size(), kRoom), sizeof(int));
  }
}

}  // namespace

size_t builtin_data_bytes(int32_t code) {
  const Layout* layout = layout_of(code);
  return layout != nullptr ? layout->bytes : 0;
}

void write_builtin_data(int32_t code, Table options, void* data) {
  const Layout& layout = *layout_of(code);
  memset(data, 0, layout.bytes);
  Members members(data);
  for (int i = 0; layout.fields[i] != '\0'; ++i) add_field(layout.fields[i], options, i, members);
}

}  // namespace midge::tflm
