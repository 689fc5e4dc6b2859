#include "runner/input_shapes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "load/model_edit.h"
#include "midge/error.h"
#include "runner/outline.h"

namespace midge::host {
namespace {

bool is_open(const StoredTensor& stored, int32_t axis) {
  return stored.shape()[axis] < 0 || stored.shape_signature()[axis] < 0;
}

// Converters store 1 for an open size. That is a fair batch, but nobody's height or length. The
// only axis of a list is no batch: it may as well be the length of a recording.
bool is_unknown(const StoredTensor& stored, int32_t axis) {
  const bool is_batch = axis == 0 && stored.shape().size() > 1;
  return is_open(stored, axis) && !is_batch && stored.shape()[axis] <= 1;
}

bool needs_shape(const StoredTensor& stored) {
  for (int32_t axis = 0; axis < stored.shape().size(); ++axis) {
    if (is_unknown(stored, axis)) return true;
  }
  return false;
}

// "1,?,?,3"
std::string pattern_of(const StoredTensor& stored, std::string_view separator) {
  std::vector<std::string> sizes;
  for (int32_t axis = 0; axis < std::min(stored.shape().size(), kMaxRank); ++axis) {
    const int32_t size = stored.shape()[axis];
    sizes.push_back(is_unknown(stored, axis) ? "?" : std::to_string(size < 0 ? 1 : size));
  }
  return fmt::to_string(fmt::join(sizes, separator));
}

std::vector<StoredTensor> stored_inputs(const Job& job, const File& file) {
  const Subgraph graph = job.graph_in(file);
  std::vector<StoredTensor> inputs;
  for (int32_t i = 0; i < graph.inputs().size() && !file.damaged; ++i) {
    inputs.push_back(graph.tensor(graph.inputs()[i]));
  }
  return inputs;
}

std::string list_inputs(const std::vector<StoredTensor>& inputs) {
  std::string list;
  for (const StoredTensor& input : inputs) {
    list += fmt::format("\n  {}: {} [{}]", printable(input.name()), type_name(input.type()),
                        pattern_of(input, ", "));
  }
  return list;
}

TensorInfo describe(const StoredTensor& stored) {
  TensorInfo info;
  info.name = stored.name();
  info.type = stored.type();
  info.scale = stored.quantization().scales()[0];
  info.zero_point = static_cast<int32_t>(stored.quantization().zero_points()[0]);
  info.needs_shape = needs_shape(stored);
  double count = 1;
  for (int32_t axis = 0; axis < stored.shape().size(); ++axis) {
    const int32_t dim = stored.shape()[axis];
    info.dims.push_back(dim < 0 ? 1 : dim);
    info.open_axes.push_back(is_open(stored, axis));
    count *= std::max(dim, 1);
  }
  if (count > INT32_MAX) throw Error("an input of the model has over two billion elements");
  return info;
}

}  // namespace

std::vector<TensorInfo> declared_inputs(const Job& job) {
  const File file = file_of(job.model_bytes());
  std::vector<TensorInfo> inputs;
  for (const StoredTensor& stored : stored_inputs(job, file)) inputs.push_back(describe(stored));
  if (file.damaged) check_loads(job);  // For the load's explanation.
  const Model model(file);
  const int32_t subgraph = job.signature.empty() ? 0 : model.find_signature(job.signature.c_str());
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].metadata = read_input_metadata(model, subgraph, static_cast<int32_t>(i));
  }
  return inputs;
}

void state_input_shapes(Job& job, const std::vector<Dims>& shapes) {
  constexpr int kShapeField = 0;
  constexpr int kSignatureField = 7;
  const File file = file_of(job.model_bytes());
  const std::vector<StoredTensor> inputs = stored_inputs(job, file);
  if (file.damaged) check_loads(job);
  if (shapes.size() != inputs.size()) {
    throw Error(fmt::format(
        "the model takes {}, and --shape gave {}. Give one for each, in order:{}",
        counted(inputs.size(), "input"), counted(shapes.size(), "shape"), list_inputs(inputs)));
  }
  std::vector<ListEdit> edits;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const StoredTensor& input = inputs[i];
    const std::vector<int32_t> dims(shapes[i].begin(), shapes[i].end());
    // An empty list is a scalar's shape, and also what converters store for an unknown rank.
    const bool takes_any_rank = input.shape().empty() && input.shape().data() != nullptr;
    if (dims.size() != static_cast<size_t>(input.shape().size()) && !takes_any_rank) {
      throw Error(fmt::format("input {} is [{}], and --shape gave {}. Give a size for each axis.",
                              i, pattern_of(input, ", "), dims_text(shapes[i])));
    }
    if (!dims.empty()) edits.push_back({input.table, kShapeField, dims});
    if (!input.shape_signature().empty()) edits.push_back({input.table, kSignatureField, dims});
  }
  job.model = with_lists(job.model, edits);
  job.has_stated_shapes = true;
}

void require_known_shapes(const Job& job) {
  const File file = file_of(job.model_bytes());
  const std::vector<StoredTensor> inputs = stored_inputs(job, file);
  // The load has more to say of a damaged file.
  if (std::none_of(inputs.begin(), inputs.end(), needs_shape) || file.damaged) return;
  std::string flags;
  for (const StoredTensor& input : inputs) {
    flags += " --shape " + (input.shape().empty() ? "[]" : pattern_of(input, ","));
  }
  throw Error(fmt::format(
      "the model leaves the size of its input open, and midge cannot know which you mean:{}\n"
      "Add{} with a size in place of each ?.",
      list_inputs(inputs), flags));
}

std::string shape_flags(const std::vector<Dims>& shapes) {
  std::string flags;
  for (const Dims& shape : shapes) {
    flags += shape.empty() ? " --shape '[]'" : fmt::format(" --shape {}", fmt::join(shape, ","));
  }
  return flags;
}

}  // namespace midge::host
