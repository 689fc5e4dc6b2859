#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "cli/code_report.h"
#include "cli/command.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/plan_flags.h"
#include "cli/flags/signature_choice.h"
#include "cli/json.h"
#include "cli/table.h"
#include "cli/values.h"
#include "formats/generated_file.h"
#include "formats/model_file.h"
#include "program/instructions/cost_model.h"
#include "program/kernel_name.h"
#include "program/lower.h"
#include "reports/arena_map.h"
#include "reports/inspect/page.h"
#include "reports/layers.h"

namespace midge::host {
namespace {

std::string unless_zero(uint64_t number) { return number != 0 ? grouped(number) : ""; }

std::string endpoint_table(const Program& program) {
  std::vector<TableRow> rows;
  for (const auto& [role, tensors] :
       {std::pair("Input", &program.inputs), std::pair("Output", &program.outputs)}) {
    for (size_t i = 0; i < tensors->size(); ++i) {
      const ProgramTensor& tensor = (*tensors)[i];
      rows.push_back({fmt::format("{} {}", role, i), type_and_shape(tensor),
                      quantisation_text(tensor), tensor.name});
    }
  }
  return format_table("<<<<", rows);
}

std::string note_on(const ProgramLayer& layer, bool is_peak) {
  if (layer.pipeline == 0) return is_peak ? "peak" : "";
  return fmt::format("pipeline {}{}", layer.pipeline, is_peak ? ", peak" : "");
}

std::string layer_table(const Program& program, const ProgramLayer* peak) {
  std::vector<TableRow> rows = {{"layer", "operator", "output", "scale", "zero", "weights", "MACs",
                                 "constant bytes", "live bytes"}};
  const std::vector<ProgramLayer> layers = summarize_layers(program);
  for (size_t i = 0; i < layers.size(); ++i) {
    const ProgramLayer& layer = layers[i];
    const ProgramTensor* output = layer.outputs.empty() ? nullptr : layer.outputs.data();
    const bool quantised = output != nullptr && !quantisation_text(*output).empty();
    rows.push_back({layer_number(layer.position), layer.name,
                    output != nullptr ? type_and_shape(*output) : "",
                    quantised ? fmt::format("{:.4g}", output->scale) : "",
                    quantised ? std::to_string(output->zero_point) : "", weights_text(layer),
                    unless_zero(layer.macs), unless_zero(layer.constant_bytes()),
                    unless_zero(layer.live_bytes), note_on(layer, &program.layers[i] == peak)});
  }
  return format_table("><<>><>>><", rows);
}

void print_text(const Program& program, const std::string& target, size_t model_bytes,
                Purpose purpose) {
  const ArenaMap map = map_arena(program);
  const std::vector<TableRow> totals = {
      {"Model", grouped(model_bytes), "bytes, in " + counted(program.layers.size(), "layer")},
      {"MACs", grouped(total_macs(program)), "multiply-accumulates"},
      {"Arena", grouped(program.arena_bytes),
       fmt::format("bytes on {}: {} of buffers, and {} of {}", target, grouped(map.buffer_bytes),
                   grouped(program.arena_bytes - map.buffer_bytes),
                   purpose == Purpose::kCompiler ? "state" : "steps, tables and state")},
      {"Peak", grouped(map.moments[map.peak].live_bytes), "live bytes, at " + map.peak_title()}};
  fmt::print("{}\n{}\n{}{}", endpoint_table(program),
             layer_table(program, map.moments[map.peak].layer), format_table("<><", totals),
             describe_regions(program));
}

Json to_json(const std::vector<ProgramTensor>& tensors) {
  Json list = Json::array();
  for (const ProgramTensor& tensor : tensors) {
    Json& json = list.emplace_back();
    if (tensor.index < 0) continue;
    json = {{"index", tensor.index}, {"name", tensor.name},   {"type", type_name(tensor.type)},
            {"shape", tensor.shape}, {"bytes", tensor.bytes}, {"constant", tensor.is_constant}};
    if (tensor.is_bounded) json["bounded"] = true;
    if (tensor.scale_count > 1) {
      json["scale_count"] = tensor.scale_count;
    } else if (tensor.scale != 0) {
      json["scale"] = tensor.scale;
      json["zero_point"] = tensor.zero_point;
    }
  }
  return list;
}

// What each kernel does for each layer, over all its calls.
Json work_json(const Program& program) {
  std::map<std::pair<LayerKey, const KernelInfo*>, size_t> places;
  Json list = Json::array();
  for (const ProgramStep& step : program.steps) {
    const auto [place, is_new] = places.try_emplace({key_of(step.layer), step.kernel}, list.size());
    if (is_new) {
      list.push_back({{"subgraph", step.layer.subgraph},
                      {"index", step.layer.index == Step::kNoLayer ? -1 : step.layer.index},
                      {"kernel", kernel_name(*step.kernel)},
                      {"amounts", Json::object()}});
    }
    Json& amounts = list[place->second]["amounts"];
    const Work work = work_of(step);
    for (int unit = 0; unit < Work::kUnitCount; ++unit) {
      const char* name = unit_name(static_cast<Work::Unit>(unit));
      if (work.amounts[unit] != 0) amounts[name] = amounts.value(name, 0.0) + work.amounts[unit];
    }
  }
  return list;
}

Json to_json(const Program& program, const std::string& target, size_t model_bytes) {
  const ArenaMap map = map_arena(program);
  Json json = {{"target", target},
               {"model_bytes", model_bytes},
               {"macs", total_macs(program)},
               {"arena_bytes", program.arena_bytes},
               {"peak", {{"at", map.peak_title()}, {"bytes", map.moments[map.peak].live_bytes}}},
               {"inputs", to_json(program.inputs)},
               {"outputs", to_json(program.outputs)},
               {"layers", Json::array()},
               {"buffers", Json::array()}};
  for (const ProgramLayer& layer : summarize_layers(program)) {
    json["layers"].push_back({{"subgraph", layer.position.subgraph},
                              {"index", layer.position.index},
                              {"operator", layer.name},
                              {"inputs", to_json(layer.inputs)},
                              {"outputs", to_json(layer.outputs)},
                              {"kernels", layer.kernels},
                              {"macs", layer.macs},
                              {"constant_bytes", layer.constant_bytes()},
                              {"live_bytes", layer.live_bytes}});
    if (layer.pipeline != 0) json["layers"].back()["pipeline"] = layer.pipeline;
  }
  for (const ArenaBlock& block : map.blocks) {
    json["buffers"].push_back({{"kind", kind_name(block.kind)},
                               {"title", block.title},
                               {"offset", block.offset},
                               {"bytes", block.bytes},
                               {"first_step", block.first},
                               {"last_step", block.last}});
  }
  add_regions(program, json);
  json["work"] = work_json(program);
  return json;
}

class InspectCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = {model_option(&model_)};
    target_flags_.add_options(options);
    plan_flags_.add_options(options);
    options.insert(
        options.end(),
        {{"--ram SIZE", &ram_, "The most arena that compiled code may take, such as 48K"},
         shape_flag_.option(),
         {"--html FILE", &page_, "Also write a page that draws the graph and the arena"},
         {"--json", &json_, "Print the report as JSON"}});
    return {"inspect",
            "Show a model's tensors, quantisation, layers, MACs and memory",
            options,
            {"midge inspect model.tflite",
             "midge inspect model.tflite --target cortex-m4 --compiled --html model.html"}};
  }

  int run() override {
    const std::string& target = target_flags_.target().name;
    const std::vector<uint8_t> model = read_model(model_);
    const std::string& signature = plan_flags_.signature();
    const std::vector<uint8_t> shaped =
        shape_flag_.applied_to(without_refused_signatures(model, signature), signature);
    std::optional<CompileOptions> compilation = plan_flags_.compilation(shaped);
    if (compilation) {
      compilation->ram = target_flags_.ram_limit(ram_, !compilation->regions.empty());
    } else if (!ram_.empty()) {
      throw UsageError("--ram is for compiled code; add --compiled");
    }
    const Program program = plan({shaped.data(), shaped.size()}, compilation);
    const Purpose purpose = compilation ? Purpose::kCompiler : Purpose::kInterpreter;
    if (!page_.empty()) {
      const std::string title = Path(model_).filename().string();
      write_output(Maker::kInspect, page_,
                   model_page(program, title, target, model.size(), purpose));
    }
    json_ ? print_json(to_json(program, target, model.size()))
          : print_text(program, target, model.size(), purpose);
    return kExitSuccess;
  }

 private:
  Program plan(Bytes model, std::optional<CompileOptions> compilation) const {
    const IsaSet isas = target_flags_.target().isas;
    if (!compilation) return lower(model, isas, plan_flags_.load_options());
    compilation->isas = isas;
    compilation->load = plan_flags_.load_options();
    return compile_to_program(model, *compilation);
  }

  std::string model_;
  TargetFlags target_flags_;
  PlanFlags plan_flags_;
  std::string ram_;
  std::string page_;
  ShapeFlag shape_flag_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace midge::host
