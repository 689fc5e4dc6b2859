#include "extract/caller.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/emit/c_text.h"
#include "extract/routines.h"
#include "load/arena.h"
#include "midge/base/limits.h"
#include "midge/base/numeric.h"
#include "midge/plan/planner.h"

namespace midge::host {
namespace {

// Where each tensor lies in the arena. CMSIS-NN does not promise to work in place, so no layer's
// output overlaps its inputs.
class TensorPlan {
 public:
  explicit TensorPlan(const Network& network) {
    int32_t moment = 0;
    for (const TensorValues& input : network.inputs)
      use(input.tensor, input.values.bytes.size(), 0);
    const auto end = static_cast<int32_t>(network.layers.size());
    for (const ExtractedLayer& layer : network.layers) {
      for (const Port& port : layer.inputs) {
        if (!port.is_constant) use(port.tensor, port.bytes, moment);
      }
      for (const Port& state : layer.states) {
        use(state.tensor, state.bytes, 0);
        use(state.tensor, state.bytes, end);
      }
      use(layer.output.tensor, layer.output.bytes, moment++);
    }
    for (const TensorValues& output : network.outputs) {
      use(output.tensor, output.values.bytes.size(), end);
    }
    std::vector<int32_t> workspace(buffers_.size());
    const int64_t size =
        plan_buffers({buffers_.data(), buffers_.size()}, {workspace.data(), workspace.size()});
    if (size > kMaxBytes) throw arena_past_limit();
    bytes_ = round_up(static_cast<uint32_t>(size), kBufferAlignment);
  }

  uint32_t bytes() const { return bytes_; }
  // As an expression in C.
  std::string address(int tensor) const {
    return fmt::format("at(arena, {})", buffers_[ids_.at(tensor)].offset);
  }

 private:
  void use(int tensor, size_t bytes, int32_t moment) {
    const auto [known, is_new] = ids_.emplace(tensor, buffers_.size());
    Buffer& buffer = is_new ? buffers_.emplace_back() : buffers_[known->second];
    buffer.bytes = static_cast<uint32_t>(bytes);
    buffer.first = std::min(buffer.first, moment);
    buffer.last = std::max(buffer.last, moment);
  }

  std::map<int, size_t> ids_;
  std::vector<Buffer> buffers_;
  uint32_t bytes_ = 0;
};

constexpr const char* kHeader = R"({banner}#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

// The arena is the caller's, and is aligned to 16 bytes. It holds {tensor_bytes} bytes of tensors,
// then the scratch that this build of CMSIS-NN asks for.
size_t {api}_arena_bytes(void);

// Resets the model's state.
void {api}_init(void* arena);

{accessors}
// Runs the layers, and may overwrite the inputs. Returns 0, or CMSIS-NN's negative status.
int {api}_invoke(void* arena);

// Resets the state and runs the extracted inputs. Returns 0 if every output equals its reference,
// 1 if any differs, or CMSIS-NN's negative status.
int {api}_check(void* arena);

#ifdef __cplusplus
}}
#endif
)";

constexpr const char* kSource = R"({banner}#include "{api}.h"

#include <string.h>

#include "arm_nnfunctions.h"
#include "test_data.h"

{layers}static int32_t scratch_bytes(void) {{
  const int32_t needs[] = {{
    0,
{needs}  }};
  int32_t most = 0;
  for (size_t i = 0; i < sizeof needs / sizeof needs[0]; ++i) {{
    if (needs[i] > most) most = needs[i];
  }}
  return most;
}}

static void* at(void* arena, size_t offset) {{ return (uint8_t*)arena + offset; }}

size_t {api}_arena_bytes(void) {{ return {tensor_bytes} + (size_t)scratch_bytes(); }}

void {api}_init(void* arena) {{ memset(arena, 0, {tensor_bytes}); }}

{accessors}
int {api}_invoke(void* arena) {{
  const cmsis_nn_context scratch = {{at(arena, {tensor_bytes}), scratch_bytes()}};
  (void)scratch;  // Not every layer takes it.
  int status = ARM_CMSIS_NN_SUCCESS;
{calls}  return status;
}}

int {api}_check(void* arena) {{
  {api}_init(arena);
{copies}  const int status = {api}_invoke(arena);
  if (status != 0) return status;
{comparisons}  return 0;
}}
)";

class CallerWriter {
 public:
  CallerWriter(const Network& network, const Names& names)
      : names_(names), api_(names.model() + "_cmsis_nn"), plan_(network) {
    for (size_t i = 0; i < network.inputs.size(); ++i) {
      const std::string input = add_accessor("", "input", i, network.inputs[i]);
      copies_ += fmt::format("  memcpy({0}(arena), {1}, sizeof {1});\n", input,
                             names.array(Names::input_stem(i)));
    }
    for (const ExtractedLayer& layer : network.layers) add_layer(layer);
    for (size_t i = 0; i < network.outputs.size(); ++i) {
      const std::string output = add_accessor("const ", "output", i, network.outputs[i]);
      comparisons_ += fmt::format("  if (memcmp({0}(arena), {1}, sizeof {1}) != 0) return 1;\n",
                                  output, names.array(Names::output_stem(i)));
    }
  }

  std::map<std::string, std::string> files() const {
    const auto fill = [this](const char* pattern, const std::string& accessors) {
      return fmt::format(fmt::runtime(pattern), fmt::arg("banner", names_.banner()),
                         fmt::arg("api", api_), fmt::arg("tensor_bytes", plan_.bytes()),
                         fmt::arg("accessors", accessors), fmt::arg("layers", layers_),
                         fmt::arg("needs", needs_), fmt::arg("calls", calls_),
                         fmt::arg("copies", copies_), fmt::arg("comparisons", comparisons_));
    };
    return {{api_ + ".h", fill(kHeader, declarations_)}, {api_ + ".c", fill(kSource, accessors_)}};
  }

 private:
  // Returns the function's name.
  std::string add_accessor(const char* qualifier, const char* kind, size_t index,
                           const TensorValues& endpoint) {
    std::string name = fmt::format("{}_{}_{}", api_, kind, index);
    const std::string signature = fmt::format("{}{}* {}(void* arena)", qualifier,
                                              c_type(array_type(endpoint.values.type)), name);
    declarations_ += signature + ";\n";
    accessors_ += fmt::format("{} {{ return {}; }}\n", signature, plan_.address(endpoint.tensor));
    return name;
  }

  void add_layer(const ExtractedLayer& layer) {
    const RoutineText text = routine_text(layer, names_);
    const std::string function = Names::stem(layer);
    std::string parameters;
    std::string arguments;
    if (!text.scratch_bytes.empty()) {
      needs_ += fmt::format("    {},\n", text.scratch_bytes);
      parameters = "const cmsis_nn_context* scratch";
      arguments = "&scratch";
    }
    const auto pass = [&](const char* qualifier, const Port& port) {
      const char* comma = parameters.empty() ? "" : ", ";
      parameters += fmt::format("{}{}{}* {}", comma, qualifier, c_type(port.type), port.name);
      arguments += comma;
      arguments +=
          port.is_constant ? names_.array(function + "_" + port.name) : plan_.address(port.tensor);
    };
    for (const Port& port : layer.inputs) pass("const ", port);
    for (const Port& port : layer.states) pass("", port);
    pass("", layer.output);
    layers_ += fmt::format("{}{}static int {}(\n    {}) {{\n{}}}\n\n", text.constants,
                           text.constants.empty() ? "" : "\n", function, parameters, text.body);
    calls_ += fmt::format("  if (status == 0) status = {}({});\n", function, arguments);
  }

  const Names& names_;
  std::string api_;
  TensorPlan plan_;
  std::string declarations_;
  std::string accessors_;
  std::string layers_;
  std::string needs_;
  std::string calls_;
  std::string copies_;
  std::string comparisons_;
};

}  // namespace

std::map<std::string, std::string> caller_files(const Network& network, const Names& names) {
  return CallerWriter(network, names).files();
}

}  // namespace midge::host
