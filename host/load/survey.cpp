#include "load/survey.h"

#include <utility>

#include "load/macs.h"
#include "load/stand_ins.h"
#include "load/watch_load.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/node.h"
#include "midge/ops/bounded/forecast.h"

namespace midge::host {
namespace {

bool is_shape_arithmetic(Operand output) {
  const Type type = output.type();
  return output.is_constant() &&
         (type == Type::kInt32 || type == Type::kInt64 || type == Type::kBool);
}

const char* obstacle_in(const Node& node, Operand operand) {
  if (operand.is_bounded()) return "one of its shapes depends on the data";
  if (!operand.is_constant() && forecast_values(node, operand).is_known())
    return "the load plans memory by the sizes that it computes";
  const StoredTensor stored = operand.stored();
  const bool is_encoded =
      stored.sparsity().present() || stored.quantization().blockwise().present() ||
      node.loader().compressed().find(node.graph().index(), operand.index()).present;
  return is_encoded ? "midge passes no sparse, compressed or blockwise weights to a plugin"
                    : nullptr;
}

class Surveyor final : public LoadListener {
 public:
  explicit Surveyor(const LoadedModel& /*loaded*/) {}

  void on_step(Ref /*step*/, const Memory* /*operands*/) override {}
  void on_tunable(Ref /*step*/, Tune /*tune*/) override {}
  void on_plan(const BufferList& /*buffers*/) override {}

  void on_layer(Position position, const Node& node) override {
    const Model& model = node.loader().model();
    const Subgraph& stored = node.graph().stored();
    const Requirement needed = requirement_of(model, stored, stored.op(position.layer));
    GraphSurvey& graph = survey.graphs[position.subgraph];
    const bool is_first_call = graph.layers.count(position.layer) == 0;
    ProgramLayer& layer = graph.layers[position.layer];
    const int64_t earlier_macs = layer.macs;
    layer = describe_layer({position.subgraph, position.layer}, node);
    if (is_stand_in(*find_operator(node.loader().request().operators, needed))) {
      graph.stand_ins.insert(position.layer);
    } else {
      layer.macs = earlier_macs + count_macs(node, layer.name);
    }

    const char* obstacle = nullptr;
    std::vector<Shape> shapes;
    for (int i = 0; i < node.input_count() + node.output_count(); ++i) {
      const bool is_output = i >= node.input_count();
      const Operand operand = is_output ? node.output(i - node.input_count()) : node.input(i);
      if (!operand.present()) continue;
      shapes.push_back(operand.shape());
      TensorSurvey& tensor = graph.tensors[operand.index()];
      tensor.shape.assign(shapes.back().begin(), shapes.back().end());
      tensor.is_stored =
          operand.is_constant() && operand.data() == model.buffer(operand.stored().buffer()).data();
      if (const char* found = obstacle_in(node, operand)) obstacle = found;
      if (is_output) note_folding(operand, is_first_call, obstacle, tensor);
    }
    const auto first = shapes_.try_emplace({position.subgraph, position.layer}, shapes).first;
    if (first->second != shapes) obstacle = "its subgraph is called with several shapes";
    if (obstacle != nullptr) graph.obstacles[position.layer] = obstacle;
  }

  Survey survey;

 private:
  // Later layers need these values at load, when no accelerator has run.
  static void note_folding(Operand output, bool is_first_call, const char*& obstacle,
                           TensorSurvey& tensor) {
    tensor.folded.clear();
    if (!is_shape_arithmetic(output)) return;
    obstacle = "the load computes it, once";
    const auto* values = static_cast<const uint8_t*>(output.data());
    if (is_first_call) tensor.folded.assign(values, values + output.memory().bytes);
  }

  std::map<LayerKey, std::vector<Shape>> shapes_;
};

}  // namespace

Survey survey_model(Span<const uint8_t> model, Span<const Operator> operators, Options options) {
  return watch_load<Surveyor>(model, operators, options).survey;
}

}  // namespace midge::host
