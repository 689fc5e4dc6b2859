#include "graphs.h"

#include <deque>
#include <map>
#include <random>
#include <string>

#include "midge/types/type.h"
#include "model_layout.h"

namespace midge::growth {
namespace {

using namespace fuzz;  // NOLINT(google-build-using-namespace): the names of the file's fields.
using Indices = std::vector<int32_t>;

enum Code {
  kAdd = 0,
  kConcatenation = 2,
  kConv = 3,
  kDepthwise = 4,
  kLogistic = 14,
  kMaxPool = 17,
  kLess = 58,
  kWhile = 119,
  kVarHandle = 142,
  kReadVariable = 143,
  kAssignVariable = 144,
};

const Indices kPicture = {1, 8, 8, 4};

Record options_of(std::map<int, int32_t> numbers) {
  Record options;
  options.numbers = std::move(numbers);
  return options;
}

class Builder {
 public:
  Builder() {
    model_.numbers[model::kVersion] = 3;
    model_.lists[model::kBuffers].emplace_back();
    start_subgraph();
  }

  int count() { return static_cast<int>(graph().lists[graph::kOperators].size()); }

  int32_t tensor(const Indices& shape = kPicture, Type type = Type::kInt8, float scale = 1.0F / 256,
                 int64_t zero_point = -128) {
    Record& tensor = graph().lists[graph::kTensors].emplace_back();
    tensor.set(tensor::kShape, shape);
    tensor.numbers[tensor::kType] = static_cast<int32_t>(type);
    if (type == Type::kInt8) {
      tensor.table(tensor::kQuantization).set<float>(quantization::kScales, {scale});
      tensor.table(tensor::kQuantization).set<int64_t>(quantization::kZeroPoints, {zero_point});
    }
    return static_cast<int32_t>(graph().lists[graph::kTensors].size()) - 1;
  }

  int32_t weights(const Indices& shape) {
    std::vector<int8_t> values(size_t{1} * shape[0] * shape[1] * shape[2] * shape[3]);
    for (int8_t& value : values)
      value = static_cast<int8_t>(static_cast<int>(random_() % 255) - 127);
    const int32_t index = tensor(shape, Type::kInt8, 1.0F / 512, 0);
    std::vector<Record>& buffers = model_.lists[model::kBuffers];
    graph().lists[graph::kTensors][index].numbers[tensor::kBuffer] =
        static_cast<int32_t>(buffers.size());
    buffers.emplace_back().set(buffer::kData, values);
    return index;
  }

  void add(Code code, const Indices& inputs, const Indices& outputs, Record options = {}) {
    std::vector<Record>& codes = model_.lists[model::kCodes];
    const auto [known, is_new] = codes_.emplace(code, codes.size());
    if (is_new) codes.emplace_back().numbers[code::kNumber] = code;
    Record& op = graph().lists[graph::kOperators].emplace_back();
    op.numbers[op::kCode] = known->second;
    op.set(op::kInputs, inputs);
    op.set(op::kOutputs, outputs);
    // Each one's place in the schema's union BuiltinOptions. A load refuses options without it.
    constexpr int kOptionsTypeField = 3;
    static const std::map<Code, int32_t> kOptionsTypes = {{kConv, 1},    {kDepthwise, 2},
                                                          {kMaxPool, 5}, {kConcatenation, 10},
                                                          {kWhile, 93},  {kVarHandle, 111}};
    if (kOptionsTypes.count(code) != 0) op.numbers[kOptionsTypeField] = kOptionsTypes.at(code);
    op.table(op::kOptions) = std::move(options);
  }

  // An operator with one result, which this returns.
  int32_t layer(Code code, const Indices& inputs, Record options = {},
                const Indices& shape = kPicture) {
    const int32_t output = tensor(shape);
    add(code, inputs, {output}, std::move(options));
    return output;
  }

  // All three have SAME padding and a stride of 1.
  int32_t conv(int32_t x) {
    return layer(kConv, {x, weights({4, 1, 1, 4})}, options_of({{1, 1}, {2, 1}}));
  }
  int32_t depthwise(int32_t x) {
    return layer(kDepthwise, {x, weights({1, 3, 3, 4})}, options_of({{1, 1}, {2, 1}, {3, 1}}));
  }
  int32_t pool(int32_t x) {
    return layer(kMaxPool, {x}, options_of({{1, 1}, {2, 1}, {3, 2}, {4, 2}}));
  }

  void start_subgraph() { model_.lists[model::kSubgraphs].emplace_back(); }
  void end_subgraph(const Indices& inputs, const Indices& outputs) {
    graph().set(graph::kInputs, inputs);
    graph().set(graph::kOutputs, outputs);
  }
  std::vector<uint8_t> finish(const Indices& inputs, const Indices& outputs) {
    end_subgraph(inputs, outputs);
    return write_model(model_);
  }

 private:
  Record& graph() { return model_.lists[model::kSubgraphs].back(); }

  Record model_;
  std::map<Code, int32_t> codes_;
  std::minstd_rand random_;
};

// Residual blocks, one after another.
std::vector<uint8_t> chain(int operators) {
  Builder b;
  const int32_t input = b.tensor();
  int32_t x = input;
  while (b.count() < operators) x = b.pool(b.layer(kAdd, {x, b.conv(b.depthwise(b.conv(x)))}));
  return b.finish({input}, {x});
}

// The compiler turns all of it into one table.
std::vector<uint8_t> elementwise_chain(int operators) {
  Builder b;
  const int32_t input = b.tensor();
  int32_t x = input;
  while (b.count() < operators) x = b.layer(kLogistic, {x});
  return b.finish({input}, {x});
}

// Each concatenation's result lies within the next one's.
std::vector<uint8_t> concatenation_chain(int operators) {
  Builder b;
  const int32_t input = b.tensor({1, 4});
  int32_t x = input;
  for (int32_t rows = 2; b.count() < operators; ++rows)
    x = b.layer(kConcatenation, {x, b.layer(kLogistic, {input}, {}, {1, 4})}, {}, {rows, 4});
  return b.finish({input}, {x});
}

// Each WHILE counts with the two operators of its subgraphs.
std::vector<uint8_t> loop_chain(int operators) {
  Builder b;
  const int32_t input = b.tensor({1});
  int32_t x = input;
  while (3 * b.count() < operators) x = b.layer(kWhile, {x}, options_of({{0, 1}, {1, 2}}), {1});
  b.end_subgraph({input}, {x});

  b.start_subgraph();
  const int32_t tested = b.tensor({1});
  const int32_t goes_on = b.tensor({1}, Type::kBool);
  b.add(kLess, {tested, b.weights({1, 1, 1, 1})}, {goes_on});
  b.end_subgraph({tested}, {goes_on});

  b.start_subgraph();
  const int32_t before = b.tensor({1});
  return b.finish({before}, {b.layer(kLogistic, {before}, {}, {1})});
}

// Each stage adds what it was given the time before.
std::vector<uint8_t> variable_chain(int operators) {
  Builder b;
  const int32_t input = b.tensor();
  int32_t x = input;
  while (b.count() < operators) {
    const std::string name = std::to_string(b.count());
    Record options;
    options.set(1, std::vector<char>(name.begin(), name.end()));
    const int32_t handle = b.tensor({}, Type::kResource);
    b.add(kVarHandle, {}, {handle}, options);
    const int32_t sum = b.layer(kAdd, {x, b.layer(kReadVariable, {handle})});
    b.add(kAssignVariable, {handle, x}, {});
    x = sum;
  }
  return b.finish({input}, {x});
}

// Branches that are all alive at once, and then added up in pairs.
std::vector<uint8_t> wide_sum(int operators) {
  Builder b;
  const int32_t input = b.tensor();
  std::deque<int32_t> terms;
  while (2 * b.count() < operators) terms.push_back(b.conv(input));
  for (; terms.size() > 1; terms.erase(terms.begin(), terms.begin() + 2))
    terms.push_back(b.layer(kAdd, {terms[0], terms[1]}));
  return b.finish({input}, {terms[0]});
}

// Branches that all meet in one operator.
std::vector<uint8_t> wide_concatenation(int operators) {
  Builder b;
  const int32_t input = b.tensor();
  Indices parts;
  while (b.count() + 1 < operators) parts.push_back(b.conv(input));
  const Indices shape = {1, 8, 8, 4 * static_cast<int32_t>(parts.size())};
  return b.finish({input}, {b.layer(kConcatenation, parts, options_of({{0, 3}}), shape)});
}

// Branches that never meet, each with its own input and output.
std::vector<uint8_t> wide_apart(int operators) {
  Builder b;
  Indices inputs;
  Indices outputs;
  while (b.count() < operators) outputs.push_back(b.pool(b.conv(inputs.emplace_back(b.tensor()))));
  return b.finish(inputs, outputs);
}

}  // namespace

const std::vector<GraphForm>& graph_forms() {
  static const std::vector<GraphForm> forms = {
      {"chain", chain},
      {"elementwise-chain", elementwise_chain},
      {"concatenation-chain", concatenation_chain},
      {"loop-chain", loop_chain},
      {"variable-chain", variable_chain},
      {"wide-sum", wide_sum},
      {"wide-concatenation", wide_concatenation},
      {"wide-apart", wide_apart},
  };
  return forms;
}

}  // namespace midge::growth
