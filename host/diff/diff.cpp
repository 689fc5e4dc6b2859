#include "diff/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "diff/pairing.h"
#include "diff/with_outputs.h"
#include "inputs/noise.h"
#include "midge/error.h"
#include "program/lower.h"
#include "reports/layers.h"
#include "runner/input_shapes.h"

namespace midge::host {
namespace {

constexpr uint64_t kMostResultBytes = uint64_t{1} << 30;

struct Outputs {
  std::vector<TensorInfo> tensors;
  std::vector<OutputValues> values;
};

Outputs run_job(const Job& job, const Batch& batch) {
  const Outline outline = outline_of(job);
  uint64_t bytes = 0;
  for (const TensorInfo& output : outline.outputs) bytes += output.bytes();
  if (bytes * batch.requests.size() > kMostResultBytes) {
    throw Error(fmt::format("the layers' results would pass 1 GiB; give at most {}",
                            counted(kMostResultBytes / bytes, "invocation")));
  }
  return {outline.outputs, make_engine(job, outline, Metering::kOff)->run(batch, nullptr).outputs};
}

Difference compare(const Outputs& a, size_t in_a, const Outputs& b, size_t in_b) {
  // Bounded outputs may differ in their rows. A value that only one of them has counts as
  // differing.
  Array of_a = {a.tensors[in_a].type, {}, {}};
  Array of_b = {b.tensors[in_b].type, {}, {}};
  uint64_t unmatched = 0;
  for (size_t step = 0; step < a.values[in_a].invocations(); ++step) {
    const Array from_a = a.values[in_a].at(step);
    const Array from_b = b.values[in_b].at(step);
    const size_t shared = std::min(from_a.count(), from_b.count());
    std::copy_n(from_a.bytes.begin(), shared * element_bytes(of_a.type),
                std::back_inserter(of_a.bytes));
    std::copy_n(from_b.bytes.begin(), shared * element_bytes(of_b.type),
                std::back_inserter(of_b.bytes));
    unmatched += from_a.count() + from_b.count() - 2 * shared;
  }
  Difference difference = measure_difference(a.tensors[in_a], of_a, b.tensors[in_b], of_b);
  difference.count += unmatched;
  difference.differing += unmatched;
  return difference;
}

std::vector<size_t> pair_tensors(const std::vector<TensorInfo>& a,
                                 const std::vector<TensorInfo>& b) {
  const auto candidates = [](const std::vector<TensorInfo>& tensors) {
    std::vector<Candidate> all;
    all.reserve(tensors.size());
    for (const TensorInfo& tensor : tensors) all.push_back({dims_text(tensor.dims), tensor.name});
    return all;
  };
  return pair_up(candidates(a), candidates(b));
}

std::string list_shapes(const std::vector<TensorInfo>& tensors) {
  std::string text;
  for (const TensorInfo& tensor : tensors) {
    text += (text.empty() ? "" : " and ") + dims_text(tensor.dims);
  }
  return text.empty() ? "nothing" : text;
}

// Gives both jobs the same real values, and B the shapes that A was given.
std::pair<Batch, Batch> share_inputs(const Job& a, Job& b, std::optional<Batch> given) {
  const std::vector<TensorInfo> of_a = declared_inputs(a);
  const std::vector<TensorInfo> of_b = declared_inputs(b);
  const std::vector<size_t> partners = pair_tensors(of_a, of_b);
  if (of_a.size() != of_b.size() || std::count(partners.begin(), partners.end(), kUnpaired) != 0) {
    throw Error(fmt::format("A takes {}, and B takes {}. Give two versions of one model.",
                            list_shapes(of_a), list_shapes(of_b)));
  }
  const bool is_noise = !given;
  Batch for_a = is_noise ? Batch{noise_for(of_a), {Request()}} : std::move(*given);
  Batch for_b = {is_noise ? noise_for(of_b) : std::vector<Array>(of_b.size()), for_a.requests};
  for (size_t i = 0; i < of_a.size(); ++i) {
    const size_t partner = partners[i];
    // Only a quantised input knows the range of values that the model was made for.
    if (is_noise && !of_a[i].quantised() && of_b[partner].quantised()) {
      for_a.inputs[i] = convert_values(of_b[partner], for_b.inputs[partner], of_a[i]);
    } else {
      for_b.inputs[partner] = convert_values(of_a[i], for_a.inputs[i], of_b[partner]);
    }
    if (const auto shape = a.input_shapes.find(static_cast<int>(i));
        shape != a.input_shapes.end()) {
      b.input_shapes[static_cast<int>(partner)] = shape->second;
    }
  }
  return {std::move(for_a), std::move(for_b)};
}

// What the layers of a job's outermost graph work out at run time.
struct LayerResults {
  std::vector<TensorDiff> places;  // With in_a as the layer's number.
  std::vector<Candidate> candidates;
  std::vector<int32_t> tensors;
};

LayerResults list_results(const Job& job) {
  const Program program = lower(job.model_bytes(), job.target->isas, LoadOptions(job).get());
  LayerResults results;
  for (const ProgramLayer& layer : program.layers) {
    // A layer follows those within it, so the last one is of the outermost graph.
    if (layer.position.subgraph != program.layers.back().position.subgraph) continue;
    const bool expands_weights =
        std::all_of(layer.inputs.begin(), layer.inputs.end(),
                    [](const ProgramTensor& input) { return input.is_constant; }) &&
        (layer.name == "DEQUANTIZE" || layer.name == "DENSIFY");
    for (const ProgramTensor& output : layer.outputs) {
      if (expands_weights || output.is_constant || output.bytes == 0) continue;
      if (output.type == Type::kResource || type_bits(output.type) < 8) continue;
      const Dims shape(output.shape.begin(), output.shape.end());
      results.places.push_back({layer_number(layer.position), "", layer.name, shape, {}});
      results.candidates.push_back({layer.name + dims_text(shape), output.name});
      results.tensors.push_back(output.index);
    }
  }
  return results;
}

}  // namespace

const TensorDiff* DiffReport::first_difference() const {
  const auto first = std::find_if(layers.begin(), layers.end(), [](const TensorDiff& layer) {
    return layer.difference.differing != 0;
  });
  return first == layers.end() ? nullptr : &*first;
}

const TensorDiff* DiffReport::largest_rise() const {
  const TensorDiff* found = first_difference();
  double most = 0;
  double before = 0;
  for (const TensorDiff& layer : layers) {
    if (layer.difference.relative - before > most) {
      most = layer.difference.relative - before;
      found = &layer;
    }
    before = layer.difference.relative;
  }
  return found;
}

bool DiffReport::outputs_agree() const {
  return std::all_of(outputs.begin(), outputs.end(),
                     [](const TensorDiff& output) { return output.difference.differing == 0; });
}

DiffReport diff_runs(const Job& a, Job b, std::optional<Batch> inputs) {
  check_loads(a);
  const auto [for_a, for_b] = share_inputs(a, b, std::move(inputs));
  DiffReport report;
  report.invocations = for_a.requests.size();

  // Showing the layers changes the memory plan and what can be fused, so it gets runs of its own.
  const Outputs outputs_a = run_job(a, for_a);
  const Outputs outputs_b = run_job(b, for_b);
  const std::vector<size_t> output_partners = pair_tensors(outputs_a.tensors, outputs_b.tensors);
  for (size_t i = 0; i < output_partners.size(); ++i) {
    const size_t partner = output_partners[i];
    if (partner == kUnpaired) continue;
    report.outputs.push_back({std::to_string(i), std::to_string(partner), "",
                              outputs_a.tensors[i].dims,
                              compare(outputs_a, i, outputs_b, partner)});
  }
  if (report.outputs.empty()) {
    throw Error(fmt::format("A gives {}, and B gives {}. Give two versions of one model.",
                            list_shapes(outputs_a.tensors), list_shapes(outputs_b.tensors)));
  }

  const LayerResults of_a = list_results(a);
  const LayerResults of_b = list_results(b);
  if (of_a.tensors.empty()) return report;
  const Outputs layers_a = run_job(with_outputs(a, of_a.tensors), for_a);
  const Outputs layers_b = run_job(with_outputs(b, of_b.tensors), for_b);
  const std::vector<size_t> partners = pair_up(of_a.candidates, of_b.candidates);
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] == kUnpaired) {
      ++report.unpaired_results;
      continue;
    }
    TensorDiff& layer = report.layers.emplace_back(of_a.places[i]);
    layer.in_b = of_b.places[partners[i]].in_a;
    layer.difference = compare(layers_a, i, layers_b, partners[i]);
  }
  return report;
}

}  // namespace midge::host
