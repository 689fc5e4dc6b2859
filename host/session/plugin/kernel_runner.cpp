#include "session/plugin/kernel_runner.h"

#include <cstring>

#include "load/interop.h"
#include "midge/loader/graph.h"
#include "midge/loader/node.h"

namespace midge::host {
namespace {

constexpr size_t kTemporaryAlignment = 64;  // As in LiteRT's arena.

// Whether the runtime says where it lies. Otherwise the model or the plugin does.
bool is_planned(const TfLiteTensor& tensor) {
  return tensor.allocation_type == kTfLiteArenaRw ||
         (tensor.allocation_type == kTfLiteArenaRwPersistent && tensor.is_variable);
}

// Calls place(tensor, offset) for each planned temporary of a node, and returns the bytes of all.
template <class Place>
uint64_t lay_out_temporaries(TensorTable& tensors, const TfLiteNode& node, Place place) {
  uint64_t offset = 0;
  for (const int index : abi::values_of(node.temporaries)) {
    if (!tensors.has(index) || tensors[index].allocation_type != kTfLiteArenaRw) continue;
    place(tensors[index], offset);
    offset += round_up<uint64_t>(tensors[index].bytes, kTemporaryAlignment);
  }
  return offset;
}

bool contains(Vector<int32_t> tensors, int index) {
  for (int32_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i] == index) return true;
  }
  return false;
}

// Whether only the program reads the tensor, so that no plan depends on its shape.
bool is_only_an_output(const Graph& graph, int index) {
  for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
    if (contains(graph.stored().op(layer).inputs(), index)) return false;
  }
  return !graph.is_called();
}

}  // namespace

KernelRunner::KernelRunner(std::string name, const char* advice, Span<const uint8_t> model,
                           TfLiteDelegate* delegate, const PluginSettings& settings)
    : file_(file_of(model)), link_(delegate, settings), name_(std::move(name)), advice_(advice) {}

const char* KernelRunner::failure(const std::string& what) {
  failure_ = what + (link_.reports.empty() ? ", and gave no reason" : ": " + link_.reports) + ". " +
             advice_;
  return failure_.c_str();
}

const TfLiteTensor* KernelRunner::dynamic_output(int32_t subgraph, int index) {
  if (dynamic_outputs_.count({subgraph, index}) == 0) return nullptr;
  return &graphs_.at(subgraph).tensors()[index];
}

Status KernelRunner::prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) {
  PluginGraph& graph = graphs_.at(partition.subgraph);
  TensorTable& tensors = graph.tensors();
  NodeRecord& record = node_of(graph, partition);
  for (int i = 0; i < node.input_count(); ++i) {
    const Shape shape = node.input(i).shape();
    TfLiteTensor& tensor = tensors[partition.inputs[i]];
    if (abi::has_shape(tensor, shape)) continue;
    TensorTable::resize(tensor, shape);
  }

  link_.reports.clear();
  tensors.leave_room();
  const auto prepare_kernel = record.registration.prepare;
  if (prepare_kernel != nullptr && prepare_kernel(graph.context(), &record.node) != kTfLiteOk)
    return node.unsupported(failure(name_ + " could not prepare it"));

  for (int i = 0; i < node.input_count(); ++i) {
    MIDGE_REQUIRE(abi::has_shape(tensors[partition.inputs[i]], node.input(i).shape()),
                  node.bad_shape(node.input(i)));
  }
  for (int i = 0; i < node.output_count(); ++i) {
    const TfLiteTensor& tensor = tensors[partition.outputs[i]];
    MIDGE_TRY(define_output(node, i, tensor));
    const TensorKey key = {partition.subgraph, partition.outputs[i]};
    planned_shapes_[key] = abi::vector_of(tensor.dims);
    if (link_.settings.reads_dynamic_outputs && tensor.allocation_type == kTfLiteDynamic &&
        is_only_an_output(node.graph(), key.second))
      dynamic_outputs_.insert(key);
  }
  for (const int index : abi::values_of(record.node.temporaries)) {
    if (tensors.has(index) && tensors[index].allocation_type == kTfLiteArenaRwPersistent)
      tensors.allocate_persistent(index);
  }
  const uint64_t bytes = lay_out_temporaries(tensors, record.node, [](TfLiteTensor&, uint64_t) {});
  scratch_bytes =
      bytes == 0 ? 0 : saturate<int32_t>(static_cast<int64_t>(bytes + kTemporaryAlignment));
  return Status::kOk;
}

Status KernelRunner::define_output(Node& node, int index, const TfLiteTensor& tensor) {
  const Operand output = node.output(index);
  MIDGE_REQUIRE(tensor.type == plugin_type(output.type()), node.bad_type(output));
  Shape shape;
  for (const int dim : abi::values_of(tensor.dims)) shape.append(dim);
  return node.define(output, shape);
}

const char* KernelRunner::invoke(const Partition& partition, Span<void* const> memory) {
  PluginGraph& graph = graphs_.at(partition.subgraph);
  TensorTable& tensors = graph.tensors();
  NodeRecord& record = node_of(graph, partition);
  void* const* address = memory.begin();
  for (const Span<const int32_t> side : {partition.inputs, partition.outputs}) {
    for (const int32_t index : side) {
      if (is_planned(tensors[index])) tensors[index].data.data = *address;
      ++address;
    }
  }
  const uintptr_t scratch =
      round_up<uintptr_t>(reinterpret_cast<uintptr_t>(*address), kTemporaryAlignment);
  lay_out_temporaries(tensors, record.node, [&](TfLiteTensor& tensor, uint64_t offset) {
    tensor.data.data = reinterpret_cast<void*>(scratch + static_cast<uintptr_t>(offset));
  });

  link_.reports.clear();
  tensors.leave_room();
  if (record.registration.invoke(graph.context(), &record.node) != kTfLiteOk)
    return failure(name_ + " failed to run it");
  for (size_t i = 0; i < partition.outputs.size(); ++i) {
    void* planned = memory[partition.inputs.size() + i];
    const TensorKey key = {partition.subgraph, partition.outputs[i]};
    if (const char* problem = collect_output(graph, key, planned)) return problem;
  }
  return nullptr;
}

// Brings in a result that the plugin left in a buffer of the device's, or in memory of its own.
const char* KernelRunner::collect_output(PluginGraph& graph, TensorKey key, void* planned) {
  TfLiteTensor& tensor = graph.tensors()[key.second];
  const bool stays_here = dynamic_outputs_.count(key) != 0;
  if (!stays_here && !abi::has_shape(tensor, planned_shapes_.at(key))) {
    failure_ = name_ + " changed the shape of tensor " + std::to_string(key.second) +
               " while running, after its memory was planned. Give the model fixed shapes.";
    return failure_.c_str();
  }
  if (tensor.data_is_stale) {
    const auto copy = tensor.delegate->CopyFromBufferHandle;
    if (copy == nullptr ||
        copy(graph.context(), tensor.delegate, tensor.buffer_handle, &tensor) != kTfLiteOk)
      return failure(name_ + " could not fetch a result from the device");
    tensor.data_is_stale = false;
  }
  if (tensor.data.data == planned || tensor.bytes == 0) return nullptr;
  if (tensor.data.data == nullptr) return failure(name_ + " left an output unwritten");
  if (!stays_here) std::memcpy(planned, tensor.data.data, tensor.bytes);
  return nullptr;
}

}  // namespace midge::host
