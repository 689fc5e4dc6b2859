#include "session/plugin/builtin_data.h"

#include <map>

#include "midge/model/option_struct.h"
#include "session/plugin/tensor_table.h"

namespace midge::host {

const OptionTable* option_table_of(std::string_view operation) {
  static const std::map<std::string_view, const OptionTable*> kTables = {
      {"ADD", &option_tables::kAdd},
      {"ARG_MAX", &option_tables::kArgMax},
      {"ARG_MIN", &option_tables::kArgMin},
      {"AVERAGE_POOL_2D", &option_tables::kPool2d},
      {"BATCH_MATMUL", &option_tables::kBatchMatMul},
      {"BIDIRECTIONAL_SEQUENCE_LSTM", &option_tables::kBidirectionalSequenceLstm},
      {"BIDIRECTIONAL_SEQUENCE_RNN", &option_tables::kBidirectionalSequenceRnn},
      {"BUCKETIZE", &option_tables::kBucketize},
      {"CAST", &option_tables::kCast},
      {"CONCATENATION", &option_tables::kConcatenation},
      {"CONV_2D", &option_tables::kConv2d},
      {"CONV_3D", &option_tables::kConv3d},
      {"CONV_3D_TRANSPOSE", &option_tables::kConv3d},
      {"CUMSUM", &option_tables::kCumsum},
      {"DEPTHWISE_CONV_2D", &option_tables::kDepthwiseConv2d},
      {"DEPTH_TO_SPACE", &option_tables::kDepthToSpace},
      {"DIV", &option_tables::kDiv},
      {"EMBEDDING_LOOKUP_SPARSE", &option_tables::kEmbeddingLookupSparse},
      {"FAKE_QUANT", &option_tables::kFakeQuant},
      {"FULLY_CONNECTED", &option_tables::kFullyConnected},
      {"GATHER", &option_tables::kGather},
      {"GELU", &option_tables::kGelu},
      {"L2_NORMALIZATION", &option_tables::kL2Norm},
      {"L2_POOL_2D", &option_tables::kPool2d},
      {"LEAKY_RELU", &option_tables::kLeakyRelu},
      {"LOCAL_RESPONSE_NORMALIZATION", &option_tables::kLocalResponseNormalization},
      {"LSH_PROJECTION", &option_tables::kLshProjection},
      {"LSTM", &option_tables::kLstm},
      {"MAX_POOL_2D", &option_tables::kPool2d},
      {"MEAN", &option_tables::kReducer},
      {"MIRROR_PAD", &option_tables::kMirrorPad},
      {"MUL", &option_tables::kMul},
      {"MULTINOMIAL", &option_tables::kRandom},
      {"ONE_HOT", &option_tables::kOneHot},
      {"PACK", &option_tables::kPack},
      {"RANDOM_STANDARD_NORMAL", &option_tables::kRandom},
      {"RANDOM_UNIFORM", &option_tables::kRandom},
      {"REDUCE_ALL", &option_tables::kReducer},
      {"REDUCE_ANY", &option_tables::kReducer},
      {"REDUCE_MAX", &option_tables::kReducer},
      {"REDUCE_MIN", &option_tables::kReducer},
      {"REDUCE_PROD", &option_tables::kReducer},
      {"RESHAPE", &option_tables::kReshape},
      {"RESIZE_BILINEAR", &option_tables::kResizeBilinear},
      {"RESIZE_NEAREST_NEIGHBOR", &option_tables::kResizeNearestNeighbor},
      {"REVERSE_SEQUENCE", &option_tables::kReverseSequence},
      {"RNN", &option_tables::kRnn},
      {"SHAPE", &option_tables::kShape},
      {"SKIP_GRAM", &option_tables::kSkipGram},
      {"SOFTMAX", &option_tables::kSoftmax},
      {"SPACE_TO_DEPTH", &option_tables::kSpaceToDepth},
      {"SPARSE_TO_DENSE", &option_tables::kSparseToDense},
      {"SPLIT", &option_tables::kSplit},
      {"SPLIT_V", &option_tables::kSplitV},
      {"SQUEEZE", &option_tables::kSqueeze},
      {"STRIDED_SLICE", &option_tables::kStridedSlice},
      {"SUB", &option_tables::kSub},
      {"SUM", &option_tables::kReducer},
      {"SVDF", &option_tables::kSvdf},
      {"TRANSPOSE_CONV", &option_tables::kTransposeConv},
      {"UNIDIRECTIONAL_SEQUENCE_LSTM", &option_tables::kUnidirectionalSequenceLstm},
      {"UNIDIRECTIONAL_SEQUENCE_RNN", &option_tables::kSequenceRnn},
      {"UNIQUE", &option_tables::kUnique},
      {"UNPACK", &option_tables::kUnpack},
  };
  const auto found = kTables.find(operation);
  return found != kTables.end() ? found->second : nullptr;
}

std::vector<uint8_t> builtin_data(std::string_view operation, Table options) {
  const OptionTable* table = option_table_of(operation);
  if (table == nullptr) return {};
  // Zeros follow, for what the runtime computes in a pool's struct and what later versions append.
  constexpr size_t kRoomyBytes = 128;
  std::vector<uint8_t> bytes(kRoomyBytes);
  // Without options, LiteRT gives zeros and not the defaults.
  if (!options.present()) return bytes;
  OptionStructWriter out(
      options, [](Type type) { return static_cast<int>(plugin_type(type)); }, bytes.data());
  for (const OptionField& field : table->fields) out.add(field.kind, field.number, field.fallback);
  return bytes;
}

bool has_known_builtin_data(std::string_view operation) {
  return operation.rfind("STABLEHLO_", 0) != 0 && operation != "REDUCE_WINDOW" &&
         operation != "UNKNOWN";
}

}  // namespace midge::host
