// A model in CMSIS-NN's terms, as plain data.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "formats/array.h"
#include "midge/types/options.h"

namespace midge::host {

// The ways of calling CMSIS-NN. Those without a width in their name serve int8 and int16.
enum class Routine : uint8_t {
  kConv8,
  kConv16,
  kDepthwise,
  kDense8,
  kDense8PerChannel,
  kDense16,
  kDense16AsConv,
  kTransposeConv8,
  kAveragePool,
  kMaxPool,
  kSoftmax8,
  kSoftmax8To16,
  kSoftmax16,
  kAdd,
  kMultiply,
  kPad,
  kTranspose8,
  kSvdf8,
  kSvdf8State16,
};

// An argument that a layer reads or writes at run time.
struct Port {
  std::string name;  // Such as "input".
  Type type;
  int tensor;  // By its index in the file. The result of a reshape goes by that of its input.
  uint32_t bytes;
  bool is_constant = false;  // Then it is the layer's array of the same name.
};

struct ExtractedLayer {
  int index = 0;     // In the main graph, counting every operator.
  std::string name;  // Such as "CONV_2D".
  Routine routine = {};
  std::vector<Port> inputs;
  std::vector<Port> states;
  Port output = {};
  // Both by the ends of their names: "OUT_CH" and "weights".
  std::vector<std::pair<std::string, int64_t>> macros;
  std::map<std::string, Array> arrays;
  Array expected;  // Its output for the network's inputs.
};

struct TensorValues {
  int tensor;  // As in a Port.
  Array values;
};

struct Network {
  std::vector<TensorValues> inputs;
  std::vector<TensorValues> outputs;  // After one invocation from the initial state.
  std::vector<ExtractedLayer> layers;
  std::vector<std::string> problems;  // A line for each operator that was left out.
};

// `inputs` has values for each input, or is empty for seeded ones. Throws Error if the model cannot
// be loaded or run.
Network extract_network(Span<const uint8_t> model, const Options& options,
                        const std::vector<Array>& inputs);

}  // namespace midge::host
