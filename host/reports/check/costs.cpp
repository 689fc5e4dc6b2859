#include "reports/check/costs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "midge/model/model.h"
#include "reports/arena_map.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

constexpr size_t kManyLayers = 50;
constexpr uint64_t kTypicalStepBytes = 100;  // Of generated code, without the kernel that it calls.

constexpr const char* kQuantise = " In a model quantised to int8, it would take a quarter as much.";
constexpr const char* kFewerLayers =
    "Use fewer layers. An unrolled recurrent layer repeats its layers for each time step, so "
    "convert it without unrolling, or feed it one step at a time.";

uint64_t state_bytes(const Program& program) {
  uint64_t bytes = 0;
  for (const StatePiece& piece : program.states) bytes += piece.bytes;
  return bytes;
}

uint64_t total_bytes(const std::vector<ProgramTensor>& tensors) {
  uint64_t bytes = 0;
  for (const ProgramTensor& tensor : tensors) bytes += tensor.bytes;
  return bytes;
}

// An arena without its tensors, scratch and state. Generated code has next to none.
uint64_t bookkeeping_bytes(const Program& program, const ArenaMap& map) {
  const uint64_t rest = map.buffer_bytes + state_bytes(program);
  return program.arena_bytes - std::min<uint64_t>(rest, program.arena_bytes);
}

bool is_float(const ProgramTensor& tensor) { return tensor.type == Type::kFloat32; }

// Whether the float tensor only leads into, or out of, a quantised model.
bool is_converted(const Program& program, const ProgramTensor& end, bool is_input) {
  return std::any_of(program.layers.begin(), program.layers.end(), [&](const ProgramLayer& layer) {
    return layer.position.subgraph == 0 && layer.name == (is_input ? "QUANTIZE" : "DEQUANTIZE") &&
           (is_input ? layer.inputs : layer.outputs)[0].index == end.index;
  });
}

std::string advise_on_ends(const Program& program, bool is_input) {
  const std::vector<ProgramTensor>& tensors = is_input ? program.inputs : program.outputs;
  const char* role = is_input ? "input" : "output";
  const auto largest = std::max_element(
      tensors.begin(), tensors.end(),
      [](const ProgramTensor& a, const ProgramTensor& b) { return a.bytes < b.bytes; });
  const std::string cause = fmt::format(
      "The floor is set by {} {}, {}, whose {} bytes must be in the arena whole{}.", role,
      largest - tensors.begin(), type_and_shape(*largest), grouped(largest->bytes),
      tensors.size() == 1 ? ""
                          : fmt::format(", as must all {}s, with {} together", role,
                                        grouped(total_bytes(tensors))));
  if (is_float(*largest) && is_converted(program, *largest, is_input)) {
    return fmt::format(
        "{} The model works in integers within, so convert it with inference_{}_type = tf.int8, "
        "which brings that {} down to {} bytes.",
        cause, role, role, grouped(element_count(*largest)));
  }
  return fmt::format(
      "{} {}{}", cause,
      is_input ? "Use a smaller input." : "Use a smaller output, or reduce it within the model.",
      is_float(*largest) ? kQuantise : "");
}

// What the file's tensors hold. The rest of it describes the graph.
uint64_t weight_bytes(Bytes bytes) {
  const File file = file_of(bytes);
  const Model model(file);
  std::set<int32_t> buffers;
  uint64_t total = 0;
  for (int32_t subgraph = 0; subgraph < model.subgraph_count(); ++subgraph) {
    const Subgraph graph = model.subgraph(subgraph);
    for (int32_t index = 0; index < graph.tensor_count(); ++index) {
      const int32_t buffer = graph.tensor(index).buffer();
      if (buffers.insert(buffer).second) total += model.buffer(buffer).size();
    }
  }
  return std::min<uint64_t>(total, bytes.size());
}

std::string advise_on_weights(const Program& program) {
  const ProgramLayer* owner = nullptr;
  const ProgramTensor* largest = nullptr;
  for (const ProgramLayer& layer : program.layers) {
    for (const ProgramTensor& input : layer.inputs) {
      if (!input.is_constant || (largest != nullptr && input.bytes <= largest->bytes)) continue;
      owner = &layer;
      largest = &input;
    }
  }
  if (largest == nullptr) return "Use fewer weights.";
  return fmt::format(
      "Use fewer weights{}. The largest tensor of them is the {} of {}, and 'midge inspect' lists "
      "the others.",
      is_float(*largest) ? ", or quantise them to int8" : "", type_and_shape(*largest),
      layer_title(*owner));
}

}  // namespace

std::string explain_interpreter_arena(const Program& program) {
  const ArenaMap map = map_arena(program);
  const uint64_t state = state_bytes(program);
  const uint64_t bookkeeping = bookkeeping_bytes(program, map);
  if (bookkeeping > std::max<uint64_t>(map.buffer_bytes, state)) {
    return fmt::format(
        "No one layer is the cause: {} bytes are the interpreter's bookkeeping for {}, which is "
        "their steps and tables, and only {} hold tensors.",
        grouped(bookkeeping), counted(program.layers.size(), "layer"),
        grouped(map.buffer_bytes + state));
  }
  if (state > map.buffer_bytes) {
    return fmt::format("Of those, {} bytes are state that the model keeps between invocations.",
                       grouped(state));
  }
  return fmt::format("The peak is at {}, with {} bytes, and its bookkeeping takes {}.",
                     map.peak_title(), grouped(map.moments[map.peak].live_bytes),
                     grouped(bookkeeping));
}

std::string advise_on_arena(const Program& smallest, uint64_t limit) {
  const ArenaMap map = map_arena(smallest);
  const uint64_t state = state_bytes(smallest);
  const uint64_t inputs = total_bytes(smallest.inputs);
  const uint64_t outputs = total_bytes(smallest.outputs);
  if (bookkeeping_bytes(smallest, map) > std::max<uint64_t>(map.buffer_bytes, state)) {
    return kFewerLayers;
  }
  if (state > map.buffer_bytes) {
    return fmt::format(
        "The floor is set by {} bytes of state, which shares memory with nothing. Use fewer "
        "recurrent units, or a shorter history or cache.",
        grouped(state));
  }

  // An input or output is to blame if it is most of the buffers, or if no change elsewhere can
  // help.
  const uint64_t ends = std::max(inputs, outputs);
  const bool is_most = 4 * ends >= 3 * uint64_t{map.buffer_bytes};
  std::string at_ends = ends != 0 && (is_most || ends + state > limit)
                            ? advise_on_ends(smallest, inputs >= outputs)
                            : "";
  if (is_most && !at_ends.empty()) return at_ends;

  const Moment& peak = map.moments[map.peak];
  const bool has_floats =
      peak.layer != nullptr && !peak.layer->outputs.empty() && is_float(peak.layer->outputs[0]);
  return fmt::format(
      "{}The smallest plan peaks at {}, with {} bytes. Use fewer channels there, or make the "
      "tensors smaller earlier.{}",
      at_ends.empty() ? "" : at_ends + ' ', map.peak_title(), grouped(peak.live_bytes),
      has_floats && at_ends.empty() ? kQuantise : "");
}

std::string explain_interpreter_flash(Bytes model, const Program& program,
                                      const FlashEstimate& flash) {
  const uint64_t weights = weight_bytes(model);
  return fmt::format("That is {} of weights, {} for the file's description of {}, and {} of code.",
                     grouped(weights), grouped(flash.data_bytes - weights),
                     counted(program.layers.size(), "layer"), grouped(flash.code_bytes));
}

std::string advise_on_flash(Bytes model, const Program& program, const FlashEstimate& flash,
                            bool is_compiled) {
  const uint64_t weights = std::min(weight_bytes(model), flash.data_bytes);
  const uint64_t other_data = flash.data_bytes - weights;
  if (weights >= std::max(other_data, flash.code_bytes)) return advise_on_weights(program);
  if (other_data >= flash.code_bytes) {
    if (!is_compiled) return fmt::format("Most of it describes the layers. {}", kFewerLayers);
    return fmt::format(
        "Of that, {} bytes are constants that the file does not hold as such: tables of "
        "activations "
        "and multipliers, and weights that were expanded. Use fewer layers, or int8 weights in "
        "place of float16 or compressed ones.",
        grouped(other_data));
  }
  const bool steps_dominate = is_compiled && program.layers.size() >= kManyLayers &&
                              2 * kTypicalStepBytes * program.steps.size() > flash.code_bytes;
  return fmt::format(
      "Of that, {} bytes are code and only {} are weights. {}", grouped(flash.code_bytes),
      grouped(weights),
      steps_dominate
          ? kFewerLayers
          : "Each kind of layer brings its own code, for each type, so use fewer kinds.");
}

}  // namespace midge::host
