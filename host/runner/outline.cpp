#include "runner/outline.h"

#include <fmt/core.h>

#include <utility>

#include "midge/error.h"
#include "midge/operators.h"
#include "program/kernel_name.h"
#include "program/lower.h"
#include "session/state.h"

namespace midge::host {
namespace {

TensorInfo describe(const ProgramTensor& tensor) {
  const Dims dims(tensor.shape.begin(), tensor.shape.end());
  TensorInfo info = {tensor.name, tensor.type, dims, {}, tensor.scale, tensor.zero_point};
  info.is_bounded = tensor.is_bounded;
  info.row_axis = tensor.row_axis;
  return info;
}

Program lower_for_interpreter(const Job& job) {
  Program program = lower(job.model_bytes(), job.target->isas, LoadOptions(job).get());
  for (size_t i = 0; i < job.regions.size(); ++i) {
    ProgramRegion& region = program.regions[i];
    region.name = job.regions[i].name;
    region.limit = job.regions[i].bytes;
    if (region.fits()) continue;
    throw Error(fmt::format(
        "The model does not fit in its regions: the interpreter needs {1} bytes of {0}, which has "
        "{2}. Allow that with --region {0}={1}, or add --compiled.",
        region.name, region.bytes(), region.limit));
  }
  return program;
}

CompiledModel compile_job(const Job& job) {
  const LoadOptions load(job);
  CompileOptions options = *job.compilation;
  options.isas = job.target->isas;
  options.load = load.get();
  return compile(job.model_bytes(), options);
}

// A partition is timed as one of its layers, so each of them stands for the whole.
void merge_partitions(const PlacementReport& placement, Outline& outline) {
  std::map<LayerKey, std::vector<LayerKey>> partitions;
  for (const LayerPlacement& layer : placement.layers) {
    if (layer.partition < 0) continue;
    partitions[{layer.subgraph, layer.partition}].emplace_back(layer.subgraph, layer.index);
  }
  for (const auto& [partition, layers] : partitions) {
    ProgramLayer whole = outline.layers[layers.front()];
    whole.outputs = outline.layers[layers.back()].outputs;
    if (layers.size() > 1) whole.name += " and " + std::to_string(layers.size() - 1) + " more";
    for (size_t i = 1; i < layers.size(); ++i) whole.macs += outline.layers[layers[i]].macs;
    for (const LayerKey& layer : layers) outline.layers[layer] = whole;
  }
}

Outline outline_with_delegate(const Job& job) {
  Outline outline;
  Session& session = *outline.loaded.emplace(job).session;
  const Interpreter& net = session.interpreter();
  for (int i = 0; i < net.input_count(); ++i) outline.inputs.push_back(info_of(net.input(i)));
  for (int i = 0; i < net.output_count(); ++i) outline.outputs.push_back(info_of(net.output(i)));
  outline.arena_bytes = net.arena_bytes();
  const Survey& survey = *SessionState::of(session).survey;
  for (const LayerPlacement& layer : outline.placement.emplace(session.placement()).layers) {
    ProgramLayer& entry = outline.layers[{layer.subgraph, layer.index}];
    entry = survey.graphs.at(layer.subgraph).layers.at(layer.index);
    entry.kernels = {layer.accelerator.empty() ? "CPU" : layer.accelerator};
    outline.macs += entry.macs;
  }
  merge_partitions(*outline.placement, outline);
  return outline;
}

}  // namespace

Outline outline_of(const Job& job) {
  if (job.delegate) return outline_with_delegate(job);
  auto [program, files] =
      job.compilation ? compile_job(job) : CompiledModel{lower_for_interpreter(job), {}};
  Outline outline;
  for (size_t i = 0; i < program.inputs.size(); ++i)
    outline.inputs.push_back(describe(program.input_end(i).in_model));
  for (size_t i = 0; i < program.outputs.size(); ++i)
    outline.outputs.push_back(describe(program.output_end(i).in_model));
  outline.arena_bytes = program.arena_bytes;
  outline.generated = std::move(files);
  for (ProgramLayer& layer : layers_with_kernels(program)) {
    outline.macs += layer.macs;
    ProgramLayer& entry = outline.layers[key_of(layer.position)];
    layer.macs += entry.macs;  // Its subgraph may be called from several places.
    entry = std::move(layer);
  }
  outline.program = std::move(program);
  return outline;
}

void check_loads(const Job& job) {
  if (job.delegate) {
    survey_model(job.model_bytes(), all_operators(), LoadOptions(job).get());
  } else {
    lower_for_interpreter(job);
  }
}

}  // namespace midge::host
