// The compiler's last release is 16.0, of July 2021. It reads a model with the TFLite of its day,
// which refuses the whole file if it does not know one operator's version. The ceilings here are
// what TensorFlow 2.6.0's interpreter accepts. They agree with the refusals of 16.0 that its users
// have reported: CONV_2D 6, TRANSPOSE_CONV 4, EXP 2 and QUANTIZE 3.
#include "reports/check/edge_tpu_versions.h"

#include <fmt/core.h>

#include <string_view>

#include "midge/model/model.h"

namespace midge::host {
namespace {

constexpr int32_t kLastKnownCode = 144;  // ASSIGN_VARIABLE

struct Ceiling {
  int version;
  std::string_view names;  // Each has a space on either side.
};

// For every other operator it is 1.
constexpr Ceiling kCeilings[] = {
    {2,
     " ARG_MAX ARG_MIN DEPTH_TO_SPACE DIV FAKE_QUANT FLOOR_DIV GREATER GREATER_EQUAL"
     " L2_NORMALIZATION LEAKY_RELU LESS LESS_EQUAL LOG_SOFTMAX MIRROR_PAD QUANTIZE RSQRT SELECT"
     " SPACE_TO_DEPTH SPLIT_V SQUARED_DIFFERENCE SQUEEZE SUM TILE TOPK_V2 "},
    {3,
     " AVERAGE_POOL_2D BATCH_TO_SPACE_ND BIDIRECTIONAL_SEQUENCE_LSTM BIDIRECTIONAL_SEQUENCE_RNN"
     " BROADCAST_TO CONCATENATION EMBEDDING_LOOKUP EQUAL FILL GATHER_ND LOGISTIC MAX_POOL_2D"
     " MEAN NOT_EQUAL PACK REDUCE_MAX REDUCE_MIN RELU RELU6 REVERSE_V2 RNN SOFTMAX"
     " SPACE_TO_BATCH_ND SPARSE_TO_DENSE TANH TRANSPOSE_CONV UNIDIRECTIONAL_SEQUENCE_LSTM"
     " UNIDIRECTIONAL_SEQUENCE_RNN "},
    {4,
     " ABS ADD BATCH_MATMUL DEQUANTIZE LSTM MAXIMUM MINIMUM PAD PADV2 RESIZE_BILINEAR"
     " RESIZE_NEAREST_NEIGHBOR SPLIT SVDF UNPACK "},
    {5, " CONV_2D GATHER MUL SLICE SUB TRANSPOSE "},
    {6, " DEPTHWISE_CONV_2D STRIDED_SLICE "},
    {9, " FULLY_CONNECTED "},
};

// What makes the converter write a newer version, from its op_version.cc.
struct Cause {
  std::string_view name;
  int version;
  const char* text;
};

constexpr Cause kCauses[] = {
    {"CONV_2D", 6, "Use groups=1, or a depthwise convolution"},
    {"CONV_2D", 7, "Use int8 weights in place of int4"},
    {"DEPTHWISE_CONV_2D", 7, "Use int8 weights in place of int4"},
    {"FULLY_CONNECTED", 10, "Use int8 weights in place of int4"},
    {"FULLY_CONNECTED", 12, "Quantise its inputs as well as its weights"},
    {"TRANSPOSE_CONV", 4, "Leave out the activation that is fused into it"},
    {"TRANSPOSE", 6, "Use at most five dimensions"},
    {"QUANTIZE", 3, "Quantise it per tensor, not per channel"},
    {"DEQUANTIZE", 5, "Quantise it per tensor, not per channel"},
};

int ceiling_of(const char* name) {
  const std::string word = fmt::format(" {} ", name);
  for (const Ceiling& ceiling : kCeilings) {
    if (ceiling.names.find(word) != std::string_view::npos) return ceiling.version;
  }
  return 1;
}

}  // namespace

std::string why_too_new_for_edge_tpu(OperatorId id, int version) {
  if (id.custom_name != nullptr) return "";
  if (id.code > kLastKnownCode) return "the compiler does not know the operator";
  const char* name = operator_name(id);
  const int ceiling = ceiling_of(name);
  if (version <= ceiling) return "";
  std::string text =
      fmt::format("it is version {}, and the compiler reads up to {}", version, ceiling);
  for (const Cause& cause : kCauses) {
    if (cause.name == name && cause.version == version) text += fmt::format(". {}", cause.text);
  }
  return text;
}

}  // namespace midge::host
