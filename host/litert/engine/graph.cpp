#include "litert/engine/graph.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "litert/engine/load.h"
#include "litert/engine/report.h"
#include "session/plugin/plugin_backend.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/util.h"

namespace midge::litert {
namespace {

namespace abi = host::abi;

std::vector<int> vector_of(Vector<int32_t> values) {
  std::vector<int> copy(values.size());
  for (int32_t i = 0; i < values.size(); ++i) copy[i] = values[i];
  return copy;
}

std::vector<int> shape_of(const Tensor& tensor) {
  std::vector<int> dims(tensor.rank());
  for (int axis = 0; axis < tensor.rank(); ++axis) dims[axis] = tensor.dim(axis);
  return dims;
}

bool contains(const std::vector<int>& indices, int index) {
  return std::find(indices.begin(), indices.end(), index) != indices.end();
}

std::string named(int index) { return "Tensor " + std::to_string(index); }

bool fits(const std::vector<int>& dims, const TfLiteIntArray* allowed) {
  const Span<const int> sizes = abi::values_of(allowed);
  return std::equal(dims.begin(), dims.end(), sizes.begin(), sizes.end(),
                    [](int given, int size) { return size == -1 || size == given; });
}

}  // namespace

Graph::Graph(Engine& engine, const File& file, int index)
    : Subgraph(index),
      engine_(engine),
      tensors_(context_, Model(file), Model(file).subgraph(index), {}) {
  constexpr int kNameField = 4;
  const midge::Subgraph stored = Model(file).subgraph(index);
  name_ = stored.table.string(kNameField);
  set_inputs(vector_of(stored.inputs()));
  set_outputs(vector_of(stored.outputs()));
  ends_of_load_.insert(inputs_.begin(), inputs_.end());
  ends_of_load_.insert(outputs_.begin(), outputs_.end());
  list_variables();
  for (int32_t layer = 0; layer < stored.operator_count(); ++layer) {
    const host::NodeRecord& record = records_.emplace_back(file, stored.op(layer));
    add_node({record.node, record.registration});
  }
}

Graph::Graph(Engine& engine) : Subgraph(0), engine_(engine), tensors_(context_) {}

TfLiteTensor& Graph::existing(int index) {
  if (tensors_.has(index)) return tensors_[index];
  throw Error("There is no tensor " + std::to_string(index) + ": the graph has " +
              std::to_string(tensors_size()) + ". Use an index from inputs() or outputs().");
}

void Graph::resize(int index, const std::vector<int>& dims, bool is_strict) {
  const TfLiteTensor& tensor = existing(index);
  if (!contains(inputs_, index)) {
    throw Error(named(index) +
                " is not an input, so it cannot be resized. Pass an element of inputs().");
  }
  const TfLiteIntArray* allowed = TfLiteTensorGetDimsSignature(&tensor);
  if (is_strict && !fits(dims, allowed)) {
    const abi::OwnedInts given(abi::new_ints(dims));
    throw Error(named(index) + " has the shape " + tflite::GetShapeDebugString(allowed) +
                ", and was given " + tflite::GetShapeDebugString(given.get()) +
                ". A strict resize may only change a size of -1.");
  }
  if (abi::has_shape(tensor, dims)) return;
  set_shape(index, dims);
  unbind();
}

void Graph::set_shape(int index, const std::vector<int>& dims) {
  TfLiteTensor& tensor = tensors_[index];
  if (abi::has_shape(tensor, dims)) return;
  if (const char* problem = host::TensorTable::resize(tensor, dims))
    throw Error(named(index) + " cannot have that shape: " + problem + ". Give it another.");
}

void Graph::use_memory(int index, const TfLiteCustomAllocation& memory, int64_t flags) {
  TfLiteTensor& tensor = existing(index);
  const bool is_planned =
      tensor.allocation_type == kTfLiteArenaRw || tensor.allocation_type == kTfLiteCustom;
  if (!is_planned || !(contains(inputs_, index) || contains(outputs_, index)))
    throw Error(named(index) + " cannot have custom memory. Give that to inputs and outputs only.");
  const bool is_aligned =
      reinterpret_cast<uintptr_t>(memory.data) % tflite::kDefaultTensorAlignment == 0 ||
      (flags & kTfLiteCustomAllocationFlagsSkipAlignCheck) != 0;
  if (memory.data == nullptr || !is_aligned) {
    throw Error(
        "The custom memory is null or is not aligned to 64 bytes. Align it, or pass "
        "kTfLiteCustomAllocationFlagsSkipAlignCheck.");
  }
  tensor.allocation_type = kTfLiteCustom;
  tensor.data.data = memory.data;
  custom_bytes_[index] = memory.bytes;
  lent_.erase(index);
}

void Graph::set_inputs(std::vector<int> indices) {
  for (const int index : indices) existing(index);
  inputs_ = std::move(indices);
}

void Graph::set_outputs(std::vector<int> indices) {
  for (const int index : indices) existing(index);
  outputs_ = std::move(indices);
}

int Graph::add_tensors(int count) {
  if (count < 0) throw Error("The number of tensors to add is negative. Give 0 or more.");
  const int first = tensors_.add(count);
  for (int index = first; index < first + count; ++index)
    tensors_[index].dims = abi::new_ints(std::vector<int>());
  return first;
}

void Graph::list_variables() {
  variables_.clear();
  for (int index = 0; tensors_.has(index); ++index) {
    if (tensors_[index].is_variable) variables_.push_back(index);
  }
}

int Graph::add_node(const NodeAndRegistration& node) {
  nodes_.resize(layer_count_);
  plan_.resize(layer_count_);
  nodes_.push_back(node);
  plan_.push_back(static_cast<int>(layer_count_));
  return static_cast<int>(layer_count_++);
}

host::SessionOptions::Shapes Graph::input_shapes() const {
  host::SessionOptions::Shapes shapes;
  for (size_t i = 0; i < inputs_.size(); ++i)
    shapes[static_cast<int>(i)] = abi::vector_of(tensor(inputs_[i])->dims);
  return shapes;
}

void Graph::follow(Load& load) {
  for (int index = 0; tensors_.has(index); ++index) {
    TfLiteTensor& tensor = tensors_[index];
    if (ends_of_load_.count(index) != 0) continue;
    if (tensor.is_variable) {
      tensor.data.data = load.variable(index_, index);
      if (tensor.data.data == nullptr) tensors_.allocate_persistent(index);  // No layer uses it.
    } else if (tensor.allocation_type == kTfLiteArenaRw) {
      if (const std::vector<int>* dims = load.shape(index_, index)) set_shape(index, *dims);
      tensor.data.data = load.session.interpreter.tensor(index, index_).raw();
    }
  }
  show_partitions(load);
}

void Graph::show_partitions(Load& load) {
  nodes_.resize(layer_count_);
  plan_.resize(layer_count_);
  std::iota(plan_.begin(), plan_.end(), 0);
  for (const auto& plugin : load.session.plugins) {
    const host::PluginGraph* seen = plugin->graph(index_);
    if (seen == nullptr || static_cast<size_t>(seen->layer_count()) != layer_count_) continue;
    // Its own partitions come after those of the plugins before it.
    for (auto node = static_cast<int32_t>(nodes_.size()); node < seen->node_count(); ++node)
      nodes_.emplace_back(seen->node(node).node, seen->node(node).registration);
    plan_ = seen->final_plan();
  }
}

void Graph::bind(Load& load, bool may_lend) {
  unbind();
  load.session.select(index_);
  Interpreter& interpreter = load.session.interpreter;
  const midge::Subgraph stored = Model(load.session.loaded().file).subgraph(index_);
  for (int i = 0; i < interpreter.input_count(); ++i) {
    const End end = {stored.inputs()[i], interpreter.input(i), interpreter.input(i).bytes(), false};
    bind_end(bound_inputs_.emplace_back(end), may_lend);
  }
  bool has_fixed_shapes = true;
  for (int i = 0; i < interpreter.output_count(); ++i) {
    const End end = {stored.outputs()[i], interpreter.output(i), interpreter.output(i).bytes(),
                     load.session.dynamic_output(index_, stored.outputs()[i]) != nullptr};
    TfLiteTensor& tensor = tensors_[end.index];
    if (tensor.allocation_type == kTfLiteMmapRo) continue;
    if (end.is_dynamic && tensor.allocation_type == kTfLiteArenaRw) {
      tflite::SetTensorToDynamic(&tensor);
      lent_.erase(end.index);
    }
    bind_end(bound_outputs_.emplace_back(end), may_lend && !overlaps_an_input(end));
    has_fixed_shapes = has_fixed_shapes && !end.is_dynamic && !end.loaded.is_bounded();
  }
  if (may_lend && has_fixed_shapes) in_place_ = &interpreter;
  is_bound_ = true;
}

void Graph::bind_end(const End& end, bool may_lend) {
  TfLiteTensor& tensor = tensors_[end.index];
  ends_of_load_.insert(end.index);
  set_shape(end.index, shape_of(end.loaded));
  if (tensor.allocation_type == kTfLiteDynamic) {
    TfLiteTensorRealloc(tensor.bytes, &tensor);
  } else if (tensor.data.data == nullptr && may_lend) {
    tensor.data.data = std::memset(end.loaded.raw(), 0, tensor.bytes);
    lent_.insert(end.index);
  } else if (tensor.data.data == nullptr) {
    tensors_.allocate_persistent(end.index);
  }
  memory_of(end.index);
  places_.push_back({&tensor.data.data, end.loaded.raw()});
}

// As after a RESHAPE. Setting the next input must not change such an output.
bool Graph::overlaps_an_input(const End& output) const {
  const auto starts_before_end = [](const Tensor& a, const Tensor& b) {
    return std::less<const void*>()(a.raw(), static_cast<const char*>(b.raw()) + b.bytes());
  };
  return std::any_of(bound_inputs_.begin(), bound_inputs_.end(), [&](const End& input) {
    return starts_before_end(input.loaded, output.loaded) &&
           starts_before_end(output.loaded, input.loaded);
  });
}

void Graph::give_memory_to_ends() {
  for (const std::vector<int>* side : {&inputs_, &outputs_}) {
    for (const int index : *side) {
      ends_of_load_.insert(index);
      if (tensors_[index].data.data == nullptr) tensors_.allocate_persistent(index);
    }
  }
  is_bound_ = true;
}

void Graph::unbind() {
  is_bound_ = false;
  in_place_ = nullptr;
  places_.clear();
  bound_inputs_.clear();
  bound_outputs_.clear();
}

void Graph::return_lent_memory() {
  for (const int index : lent_) tensors_[index].data.data = nullptr;
  lent_.clear();
}

// Where the program has the tensor's values. Throws Error unless they fit there.
void* Graph::memory_of(int index) {
  const TfLiteTensor& tensor = tensors_[index];
  size_t room = tensor.data.data != nullptr ? tensor.bytes : 0;
  if (const auto custom = custom_bytes_.find(index); custom != custom_bytes_.end())
    room = custom->second;
  if (room >= tensor.bytes) return tensor.data.data;
  throw Error(named(index) + " needs " + std::to_string(tensor.bytes) +
              " bytes, and the memory that the program gave it has " + std::to_string(room) +
              ". Give it more.");
}

void Graph::copy_in() {
  for (const End& end : bound_inputs_) {
    if (tensors_[end.index].data.data == end.loaded.raw()) continue;
    const size_t bytes = std::min(end.bytes, tensors_[end.index].bytes);
    if (bytes != 0) std::memcpy(end.loaded.raw(), memory_of(end.index), bytes);
  }
}

void Graph::copy_out(Load& load) {
  for (const End& end : bound_outputs_) {
    TfLiteTensor& tensor = tensors_[end.index];
    const void* values = end.loaded.raw();
    if (end.is_dynamic) {
      const TfLiteTensor* dynamic = load.session.dynamic_output(index_, end.index);
      set_shape(end.index, abi::vector_of(dynamic->dims));
      values = dynamic->data.data;
    } else if (const int axis = end.loaded.row_axis();
               end.loaded.is_bounded() && end.loaded.dim(axis) > 0) {
      // The memory stays that for the most rows.
      tensor.dims->data[axis] = end.loaded.rows();
      tensor.bytes = end.bytes / end.loaded.dim(axis) * tensor.dims->data[axis];
    }
    if (tensor.data.data != values && tensor.bytes != 0)
      std::memcpy(memory_of(end.index), values, tensor.bytes);
  }
}

}  // namespace midge::litert
