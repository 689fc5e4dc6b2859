// A loaded model as plain host data: the steps that its operators became, for any target. Reports
// read it, and the compiler's passes rewrite it.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "load/layer.h"
#include "midge/interpreter.h"
#include "midge/loader/step.h"
#include "program/camera.h"
#include "program/ends.h"

namespace midge::host {

// One step.
class ProgramStep {
 public:
  ProgramStep(const KernelInfo& info, const void* params, std::vector<ProgramMemory> memories,
              Layer origin)
      : kernel(&info),
        operands(std::move(memories)),
        layer(origin),
        params_(info.params_bytes / 8 + 1) {
    std::memcpy(params_.data(), params, info.params_bytes);
  }
  template <class Kernel>
  static ProgramStep of(const typename Kernel::Params& params, std::vector<ProgramMemory> operands,
                        Layer origin) {
    return {kernel_info<Kernel>(), &params, std::move(operands), origin};
  }

  template <class Kernel>
  bool is() const {
    return kernel == &kernel_info<Kernel>();
  }
  // Throws std::logic_error unless these are the Params of the step's kernel.
  template <class Params>
  Params& params() {
    expect_params<Params>();
    return *reinterpret_cast<Params*>(params_.data());
  }
  template <class Params>
  const Params& params() const {
    expect_params<Params>();
    return *reinterpret_cast<const Params*>(params_.data());
  }
  void* raw_params() { return params_.data(); }
  const void* raw_params() const { return params_.data(); }

  bool writes(size_t operand) const { return kernel->operands[operand].written; }

  const KernelInfo* kernel;
  std::vector<ProgramMemory> operands;
  Layer layer;    // Its index is Step::kNoLayer for a step that belongs to no operator.
  int label = 0;  // Of a Label, and of the Label that a Jump lands on.

  // The rest is for the compiler.
  Tune tune = nullptr;  // Set if the kernel has variants that need no table.
  std::shared_ptr<const ProgramStep> portable;  // What the step was before its variant was chosen.
  // Fused layers take turns on bands of rows. Their steps have the same pipeline number, from 1,
  // and those of one stage differ only in numbers.
  int pipeline = 0;
  int stage = 0;

 private:
  template <class Params>
  void expect_params() const {
    if (kernel->reflection->params_signature != &type_signature<Params>) {
      throw std::logic_error("a step was read with the Params of another kernel");
    }
  }

  std::vector<uint64_t> params_;
};

// The index of the step's first written operand, or the number of its operands.
inline size_t first_output(const ProgramStep& step) {
  size_t index = 0;
  while (index < step.operands.size() && !step.writes(index)) ++index;
  return index;
}

// Whether it is the step that brings in a streamed input.
inline bool takes_rows(const ProgramStep& step) {
  return !step.operands.empty() && step.operands[0].storage == Storage::kFrame;
}

bool writes_state(const ProgramStep& step);

struct StatePiece {
  uint32_t bytes;
  uint32_t pattern;        // Repeated over it by a reset.
  bool is_random = false;  // It is a RandomState.
};

struct ProgramBuffer {
  uint32_t bytes = 0;
  uint32_t offset = 0;  // Where it was planned, from the start of all buffers.

  // A pipeline lays out its own buffers within one workspace, which is planned as a whole.
  int workspace = -1;
  uint32_t offset_in_workspace = 0;
};

// One of several memories. The buffers' offsets count through all of them, as if they lay end to
// end.
struct ProgramRegion {
  std::string name;
  uint64_t limit = 0;
  uint32_t start = 0;  // The offset of its first byte.
  uint32_t buffer_bytes = 0;
  uint32_t state_bytes = 0;  // All the state follows the buffers of one region.

  uint32_t end() const { return start + buffer_bytes; }
  uint32_t bytes() const { return buffer_bytes + state_bytes; }
  bool fits() const { return bytes() <= limit; }
};

// An input that arrives row by row. Its `memory` is then the caller's whole frame.
struct ProgramStream {
  size_t input = 0;
  int32_t rows = 0;
  uint32_t row_bytes = 0;        // As the caller has them.
  std::optional<Camera> camera;  // Without one, a row holds the tensor's own values.
  std::vector<int> pictures;     // The buffers that must never hold all their rows.
  ProgramMemory rows_fed;        // A piece of state that counts them, as a uint32.
};

struct Listener;  // See listener.h.

struct Program {
  std::vector<ProgramTensor> inputs;
  std::vector<ProgramTensor> outputs;
  // By their indices, those of both whose form is not the model's.
  std::map<size_t, End> changed_inputs;
  std::map<size_t, End> changed_outputs;
  std::optional<ProgramStream> stream;
  std::shared_ptr<const Listener> listener;
  // In the order in which they were completed: an IF or WHILE follows the layers within it.
  std::vector<ProgramLayer> layers;
  std::vector<ProgramStep> steps;

  // Shared, since the compiler copies a program for each plan that it tries.
  std::vector<std::shared_ptr<const std::vector<uint8_t>>> constants;
  uint64_t constant_bytes = 0;
  std::vector<StatePiece> states;
  std::vector<ProgramBuffer> buffers;

  // What Interpreter::arena_bytes() says on the target, with the model and the arena aligned to 16.
  uint32_t arena_bytes = 0;
  // Fastest first, and none for one arena. arena_bytes is then their sum.
  std::vector<ProgramRegion> regions;

  bool streams(size_t input) const { return stream && stream->input == input; }
  End input_end(size_t index) const;
  End output_end(size_t index) const;
  // The index of the region that holds this offset.
  size_t region_at(uint32_t offset) const;

  ProgramMemory add_buffer(uint32_t bytes) {
    buffers.push_back({bytes});
    return {Storage::kBuffer, static_cast<int>(buffers.size() - 1), 0, bytes};
  }
  ProgramMemory add_state(uint32_t bytes, uint32_t pattern) {
    states.push_back({bytes, pattern});
    return {Storage::kState, static_cast<int>(states.size() - 1), 0, bytes};
  }
  template <class T>
  ProgramMemory add_constant(const std::vector<T>& values) {
    return add_constant(reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T));
  }
  // Throws Error once all constants together pass their limit.
  ProgramMemory add_constant(const uint8_t* bytes, size_t size);
  const uint8_t* data(const ProgramMemory& constant) const {
    return constant.is_constant() ? constants[constant.id]->data() + constant.offset : nullptr;
  }
  template <class T>
  std::vector<T> values(const ProgramMemory& constant) const {
    std::vector<T> result(constant.is_constant() ? constant.bytes / sizeof(T) : 0);
    if (!result.empty()) std::memcpy(result.data(), data(constant), result.size() * sizeof(T));
    return result;
  }
};

}  // namespace midge::host
