#include "session/plugin/builtin_data.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "midge/base/numeric.h"
#include "session/plugin/tensor_table.h"

namespace midge::host {
namespace {

// How a field of the file becomes a member of the struct.
enum Kind : uint8_t {
  kInt,
  kLong,  // Cut to an int.
  kFloat,
  kBool,
  kEnum,         // A byte, as an int.
  kEnumFromOne,  // The same, where the struct keeps 0 for "unknown".
  kType,
  kEightInts,  // An array, then its length.
  kFloatList,  // A length, then a pointer.
};

struct Member {
  Kind kind;
  int field;
  int fallback = 0;
};

using Layout = std::vector<Member>;

const std::map<std::string_view, Layout>& layouts() {
  static const Layout kActivation = {{kEnum, 0}};
  static const Layout kOneInt = {{kInt, 0}};
  static const Layout kTwoInts = {{kInt, 0}, {kInt, 1}};
  static const Layout kOneBool = {{kBool, 0}};
  static const Layout kOneType = {{kType, 0}};
  static const Layout kSum = {{kEnum, 0}, {kBool, 1, 1}};
  static const Layout kSeeds = {{kLong, 0}, {kLong, 1}};
  static const Layout kPool = {{kEnumFromOne, 0}, {kInt, 1}, {kInt, 2},
                               {kInt, 3},         {kInt, 4}, {kEnum, 5}};
  static const Layout kConv3d = {{kEnumFromOne, 0}, {kInt, 2},    {kInt, 3},    {kInt, 1},
                                 {kInt, 6, 1},      {kInt, 7, 1}, {kInt, 5, 1}, {kEnum, 4}};
  // clang-format off
  static const std::map<std::string_view, Layout> kLayouts = {
      {"ADD", kSum},
      {"ARG_MAX", kOneType},
      {"ARG_MIN", kOneType},
      {"AVERAGE_POOL_2D", kPool},
      {"BATCH_MATMUL", {{kBool, 0}, {kBool, 1}, {kBool, 2}}},
      {"BIDIRECTIONAL_SEQUENCE_LSTM",
       {{kEnum, 0}, {kFloat, 1}, {kFloat, 2}, {kBool, 3}, {kBool, 4, 1}, {kBool, 5}}},
      {"BIDIRECTIONAL_SEQUENCE_RNN", {{kBool, 0}, {kEnum, 1}, {kBool, 2}, {kBool, 3}}},
      {"BUCKETIZE", {{kFloatList, 0}}},
      {"CAST", {{kType, 0}, {kType, 1}}},
      {"CONCATENATION", {{kInt, 0}, {kEnum, 1}}},
      {"CONV_2D",
       {{kEnumFromOne, 0}, {kInt, 1}, {kInt, 2}, {kEnum, 3}, {kInt, 4, 1}, {kInt, 5, 1}, {kType, 6}}},
      {"CONV_3D", kConv3d},
      {"CONV_3D_TRANSPOSE", kConv3d},
      {"CUMSUM", {{kBool, 0}, {kBool, 1}}},
      {"DEPTHWISE_CONV_2D",
       {{kEnumFromOne, 0}, {kInt, 1}, {kInt, 2}, {kInt, 3}, {kEnum, 4}, {kInt, 5, 1}, {kInt, 6, 1}}},
      {"DEPTH_TO_SPACE", kOneInt},
      {"DIV", kActivation},
      {"EMBEDDING_LOOKUP_SPARSE", {{kEnum, 0}}},
      {"FAKE_QUANT", {{kFloat, 0}, {kFloat, 1}, {kInt, 2}, {kBool, 3}}},
      {"FULLY_CONNECTED", {{kEnum, 0}, {kEnum, 1}, {kBool, 2}, {kBool, 3}, {kType, 4}}},
      {"GATHER", kTwoInts},
      {"GELU", kOneBool},
      {"L2_NORMALIZATION", kActivation},
      {"L2_POOL_2D", kPool},
      {"LEAKY_RELU", {{kFloat, 0}}},
      {"LOCAL_RESPONSE_NORMALIZATION", {{kInt, 0}, {kFloat, 1}, {kFloat, 2}, {kFloat, 3}}},
      {"LSH_PROJECTION", {{kEnum, 0}}},
      {"LSTM", {{kEnum, 0}, {kFloat, 1}, {kFloat, 2}, {kEnum, 3}, {kBool, 4}}},
      {"MAX_POOL_2D", kPool},
      {"MEAN", kOneBool},
      {"MIRROR_PAD", {{kEnumFromOne, 0}}},
      {"MUL", kActivation},
      {"MULTINOMIAL", kSeeds},
      {"ONE_HOT", kOneInt},
      {"PACK", kTwoInts},
      {"RANDOM_STANDARD_NORMAL", kSeeds},
      {"RANDOM_UNIFORM", kSeeds},
      {"REDUCE_ALL", kOneBool},
      {"REDUCE_ANY", kOneBool},
      {"REDUCE_MAX", kOneBool},
      {"REDUCE_MIN", kOneBool},
      {"REDUCE_PROD", kOneBool},
      {"RESHAPE", {{kEightInts, 0}}},
      {"RESIZE_BILINEAR", {{kBool, 2}, {kBool, 3}}},
      {"RESIZE_NEAREST_NEIGHBOR", {{kBool, 0}, {kBool, 1}}},
      {"REVERSE_SEQUENCE", kTwoInts},
      {"RNN", {{kEnum, 0}, {kBool, 1}}},
      {"SHAPE", kOneType},
      {"SKIP_GRAM", {{kInt, 0}, {kInt, 1}, {kBool, 2}}},
      {"SOFTMAX", {{kFloat, 0}}},
      {"SPACE_TO_DEPTH", kOneInt},
      {"SPARSE_TO_DENSE", kOneBool},
      {"SPLIT", kOneInt},
      {"SPLIT_V", kOneInt},
      {"SQUEEZE", {{kEightInts, 0}}},
      {"STRIDED_SLICE", {{kInt, 0}, {kInt, 1}, {kInt, 2}, {kInt, 3}, {kInt, 4}, {kBool, 5}}},
      {"SUB", kSum},
      {"SUM", kOneBool},
      {"SVDF", {{kInt, 0}, {kEnum, 1}, {kBool, 2}}},
      {"TRANSPOSE_CONV", {{kEnumFromOne, 0}, {kInt, 1}, {kInt, 2}, {kEnum, 3}, {kType, 4}}},
      {"UNIDIRECTIONAL_SEQUENCE_LSTM",
       {{kEnum, 0}, {kFloat, 1}, {kFloat, 2}, {kBool, 3}, {kBool, 4}, {kBool, 5}}},
      {"UNIDIRECTIONAL_SEQUENCE_RNN", {{kBool, 0}, {kEnum, 1}, {kBool, 2}}},
      {"UNIQUE", {{kType, 0, static_cast<int>(Type::kInt32)}}},
      {"UNPACK", kTwoInts},
  };
  // clang-format on
  return kLayouts;
}

// Lays members out as a C compiler does.
class StructWriter {
 public:
  template <class T>
  void add(T value) {
    bytes_.resize(round_up(bytes_.size(), alignof(T)) + sizeof value);
    std::memcpy(&bytes_[bytes_.size() - sizeof value], &value, sizeof value);
  }

  // Zeros follow, for what the runtime computes in a pool's struct and what later versions append.
  std::vector<uint8_t> finish() && {
    constexpr size_t kRoomyBytes = 128;
    bytes_.resize(kRoomyBytes);
    return std::move(bytes_);
  }

 private:
  std::vector<uint8_t> bytes_;
};

void add_member(StructWriter& out, Table options, Member member) {
  const auto byte = [&] { return options.get(member.field, static_cast<int8_t>(member.fallback)); };
  switch (member.kind) {
    case kInt:
      return out.add(options.get<int32_t>(member.field, member.fallback));
    case kLong:
      return out.add(static_cast<int32_t>(options.get<int64_t>(member.field)));
    case kFloat:
      return out.add(options.get<float>(member.field));
    case kBool:
      return out.add(byte() != 0);
    case kEnum:
      return out.add(int{byte()});
    case kEnumFromOne:
      return out.add(byte() + 1);
    case kType:
      return out.add(plugin_type(static_cast<Type>(byte())));
    case kEightInts: {
      const Vector<int32_t> values = options.vector<int32_t>(member.field);
      for (int i = 0; i < 8; ++i) out.add(values[i]);
      return out.add(std::min(values.size(), 8));
    }
    case kFloatList:
      out.add(options.vector<float>(member.field).size());
      return out.add(options.vector<float>(member.field).data());
  }
}

}  // namespace

std::vector<uint8_t> builtin_data(std::string_view operation, Table options) {
  const auto layout = layouts().find(operation);
  if (layout == layouts().end()) return {};
  StructWriter out;
  // Without options, LiteRT gives zeros and not the defaults.
  if (options.present()) {
    for (const Member& member : layout->second) add_member(out, options, member);
  }
  return std::move(out).finish();
}

bool has_known_builtin_data(std::string_view operation) {
  return operation.rfind("STABLEHLO_", 0) != 0 && operation != "REDUCE_WINDOW" &&
         operation != "UNKNOWN";
}

}  // namespace midge::host
