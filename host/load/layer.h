// The one description of a layer and its tensors. It depends on nothing but the runtime, so that a
// session, the compiler and the reports can all use it.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "midge/interpreter.h"
#include "midge/loader/loaded_model.h"
#include "midge/model/model.h"

namespace midge::host {

// A Layer as the key of a map.
using LayerKey = std::pair<int, int>;
inline LayerKey key_of(Layer layer) { return {layer.subgraph, layer.index}; }

// kFrame is the caller's memory, from which generated code takes a streamed input row by row.
enum class Storage : uint8_t { kAbsent, kConstant, kState, kBuffer, kFrame };

// Some bytes of one of a Program's constants, states or buffers.
struct ProgramMemory {
  Storage storage = Storage::kAbsent;
  int id = 0;
  uint32_t offset = 0;
  uint32_t bytes = 0;

  bool is_buffer() const { return storage == Storage::kBuffer; }
  bool is_constant() const { return storage == Storage::kConstant; }
  bool is_absent() const { return storage == Storage::kAbsent; }
  bool operator==(const ProgramMemory& other) const {
    return storage == other.storage && id == other.id && offset == other.offset &&
           bytes == other.bytes;
  }
};

struct ProgramTensor {
  int index = -1;  // In the file. -1 for an absent input.
  std::string name;
  Type type = Type::kUnknown;
  std::vector<int32_t> shape;
  float scale = 0;  // The first, if there is one for each channel.
  int32_t zero_point = 0;
  int scale_count = 0;
  bool is_constant = false;
  uint32_t bytes = 0;
  ProgramMemory memory;     // Only of a Program's own inputs and outputs.
  bool is_bounded = false;  // shape[row_axis] is only the most rows that there can be.
  int row_axis = 0;

  // Where a bounded output's true number of rows is, as an int32.
  ProgramMemory row_count() const {
    return {memory.storage, memory.id, memory.offset + row_count_offset(bytes), sizeof(int32_t)};
  }
};

struct ProgramLayer {
  Layer position;
  std::string name;  // Such as "CONV_2D".
  std::vector<ProgramTensor> inputs;
  std::vector<ProgramTensor> outputs;
  // Multiply-accumulates in one pass. Where a subgraph that is called from several places is listed
  // once, they are the sum over those places.
  int64_t macs = 0;

  // What runs it, which a load leaves empty. See layers_with_kernels() and summarize_layers().
  std::vector<std::string> kernels;  // Empty if it does no work at run time.
  bool has_tuned_kernel = false;
  int pipeline = 0;         // The one that the compiler fused it into, from 1.
  uint64_t live_bytes = 0;  // The most that the buffers need while it runs.

  // Of its first output. Empty if it has none.
  std::vector<int32_t> output_shape() const {
    return outputs.empty() ? std::vector<int32_t>() : outputs[0].shape;
  }

  // Of its weights, biases and other constant inputs.
  uint64_t constant_bytes() const {
    uint64_t bytes = 0;
    for (const ProgramTensor& input : inputs) bytes += input.is_constant ? input.bytes : 0;
    return bytes;
  }
};

ProgramTensor describe_tensor(StoredTensor stored, int index, std::vector<int32_t> shape);

// A node that has just been prepared. Its MACs are left to count_macs().
ProgramLayer describe_layer(Layer position, const Node& node);

}  // namespace midge::host
