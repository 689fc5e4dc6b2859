#include "extract/network.h"

#include <fmt/core.h>

#include <algorithm>

#include "extract/layer_reader.h"
#include "inputs/noise.h"
#include "midge/kernels/control/row_counts.h"
#include "midge/kernels/movement/copy.h"
#include "midge/kernels/movement/rows.h"
#include "midge/session.h"
#include "program/lower.h"

namespace midge::host {
namespace {

// By the index of its layer in the main graph. Any step before it only converts operands, and any
// after it only copies the result.
std::map<int, const ProgramStep*> computing_steps(const Program& program) {
  std::map<int, const ProgramStep*> steps;
  for (const ProgramStep& step : program.steps) {
    if (step.layer.subgraph == 0 && !step.is<Copy>()) steps[step.layer.index] = &step;
  }
  return steps;
}

// A result whose size is planned as fixed may still be cut to it by a last step.
bool follows_rows(const ProgramLayer& layer, const ProgramStep* step) {
  const auto is_bounded = [](const ProgramTensor& tensor) { return tensor.is_bounded; };
  return std::any_of(layer.inputs.begin(), layer.inputs.end(), is_bounded) ||
         std::any_of(layer.outputs.begin(), layer.outputs.end(), is_bounded) ||
         (step != nullptr && (step->is<KeepRows>() || step->is<CompareRows>()));
}

ExtractedLayer read_layer(const Program& program, const ProgramLayer& layer,
                          const ProgramStep* step, const Interpreter& finished) {
  static const std::map<std::string, ExtractedLayer (*)(LayerReader&)> kReaders = {
      {"ADD", read_add},
      {"AVERAGE_POOL_2D", read_average_pool},
      {"CONV_2D", read_conv},
      {"DEPTHWISE_CONV_2D", read_depthwise},
      {"FULLY_CONNECTED", read_dense},
      {"MAX_POOL_2D", read_max_pool},
      {"MUL", read_multiply},
      {"PAD", read_pad},
      {"PADV2", read_pad},
      {"SOFTMAX", read_softmax},
      {"SVDF", read_svdf},
      {"TRANSPOSE", read_transpose},
      {"TRANSPOSE_CONV", read_transpose_conv}};
  const auto found = kReaders.find(layer.name);
  require(found != kReaders.end(), "this operator is not one that can be extracted");
  require(!follows_rows(layer, step), "its sizes depend on the data, and those of a header cannot");
  LayerReader reader(program, layer, step, finished);
  return found->second(reader);
}

// Shape arithmetic, for one, has been done by the load.
bool is_folded(const ProgramLayer& layer) {
  return !layer.outputs.empty() &&
         std::all_of(layer.outputs.begin(), layer.outputs.end(),
                     [](const ProgramTensor& tensor) { return tensor.is_constant; });
}

// Whether the output is the first input's bytes under another shape.
bool only_reshapes(const ProgramLayer& layer, const Interpreter& finished) {
  if (layer.name != "TRANSPOSE") {
    return layer.name == "RESHAPE" || layer.name == "SQUEEZE" || layer.name == "EXPAND_DIMS";
  }
  // On Helium, arm_transpose_s8() would take the identity for a swap of the last two axes.
  const Array order = values_of(finished.tensor(layer.inputs[1].index));
  const auto rank = static_cast<int>(order.count());
  for (int axis = 0; axis < rank; ++axis) {
    if ((static_cast<int>(order.component(axis)) + rank) % rank != axis) return false;
  }
  return true;
}

std::vector<TensorValues> set_inputs(Session& session, const Program& program,
                                     std::vector<Array> given) {
  if (given.empty()) {
    std::vector<TensorInfo> tensors;
    tensors.reserve(program.inputs.size());
    for (size_t i = 0; i < program.inputs.size(); ++i) {
      tensors.push_back(info_of(session.input(static_cast<int>(i))));
    }
    given = noise_for(tensors);
  }
  std::vector<TensorValues> inputs;
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    const Tensor tensor = session.input(static_cast<int>(i));
    session.check(tensor.write(given[i].bytes.data(), given[i].bytes.size()));
    inputs.push_back({program.inputs[i].index, std::move(given[i])});
  }
  return inputs;
}

// Follows tensors back through reshapes to whatever computes them.
class Wiring {
 public:
  void add(const std::vector<ProgramTensor>& computed) {
    for (const ProgramTensor& tensor : computed) sources_[tensor.index] = tensor.index;
  }
  void add_reshape(const ProgramLayer& layer) {
    sources_[layer.outputs[0].index] = source_of(layer.inputs[0].index);
  }
  int source_of(int tensor) const {
    const auto found = sources_.find(tensor);
    require(found != sources_.end(), "it takes a tensor that no layer or input supplies");
    return found->second;
  }

 private:
  std::map<int, int> sources_;
};

SessionOptions keeping_everything(const Options& options) {
  SessionOptions keeping;
  keeping.kernels = Kernels::kPortable;
  keeping.keep = Keep::kEverything;
  if (options.signature != nullptr) keeping.signature = options.signature;
  for (const InputShape& shape : options.input_shapes) {
    keeping.input_shapes[shape.input].assign(shape.dims.begin(), shape.dims.end());
  }
  return keeping;
}

}  // namespace

Network extract_network(Bytes model, const Options& options, const std::vector<Array>& inputs) {
  const Program program = lower(model, IsaSet(), options, Purpose::kCompiler);
  Session session(model, keeping_everything(options));
  Network network;
  network.inputs = set_inputs(session, program, inputs);
  session.invoke();
  const Interpreter& finished = session.interpreter();

  std::map<int, const ProgramStep*> steps = computing_steps(program);
  Wiring wiring;
  wiring.add(program.inputs);
  for (const ProgramLayer& layer : program.layers) {
    // The IF or WHILE that holds a layer of another subgraph answers for it.
    if (layer.position.subgraph != 0 || is_folded(layer)) continue;
    wiring.add(layer.outputs);
    try {
      if (only_reshapes(layer, finished)) {
        wiring.add_reshape(layer);
        continue;
      }
      ExtractedLayer extracted = read_layer(program, layer, steps[layer.position.index], finished);
      for (Port& port : extracted.inputs) {
        if (!port.is_constant) port.tensor = wiring.source_of(port.tensor);
      }
      network.layers.push_back(std::move(extracted));
    } catch (const Unextractable& reason) {
      network.problems.push_back(
          fmt::format("layer {}, {}: {}", layer.position.index, layer.name, reason.what()));
    }
  }

  for (size_t i = 0; i < program.outputs.size(); ++i) {
    TensorValues output = {program.outputs[i].index,
                           values_of(finished.output(static_cast<int>(i)))};
    try {
      output.tensor = wiring.source_of(output.tensor);
    } catch (const Unextractable& reason) {
      network.problems.push_back(fmt::format("output {}: {}", i, reason.what()));
    }
    network.outputs.push_back(std::move(output));
  }
  return network;
}

}  // namespace midge::host
