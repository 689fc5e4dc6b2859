#include "session/plugin/plugin_backend.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "load/interop.h"
#include "midge/loader/node.h"

namespace midge::host {
namespace {

constexpr size_t kTemporaryAlignment = 64;  // As in LiteRT's arena.

// Whether the runtime says where it lies. Otherwise the model or the plugin does.
bool is_planned(const abi::Tensor& tensor) {
  return tensor.allocation == abi::Allocation::kPlanned ||
         (tensor.allocation == abi::Allocation::kPersistent && tensor.is_variable);
}

template <class Dims>
bool has_shape(const abi::Tensor& tensor, const Dims& dims) {
  return std::equal(dims.begin(), dims.end(), tensor.dims->begin(), tensor.dims->end());
}

// Calls place(tensor, offset) for each planned temporary of a node, and returns the bytes of all.
template <class Place>
uint64_t lay_out_temporaries(TensorTable& tensors, const abi::Node& node, Place place) {
  uint64_t offset = 0;
  for (const int index : *node.temporaries) {
    if (!tensors.has(index) || tensors[index].allocation != abi::Allocation::kPlanned) continue;
    place(tensors[index], offset);
    offset += round_up<uint64_t>(tensors[index].bytes, kTemporaryAlignment);
  }
  return offset;
}

bool is_compiled_for_edge_tpu(const Model& model) {
  for (int32_t index = 0; index < model.subgraph_count(); ++index) {
    const Subgraph graph = model.subgraph(index);
    for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
      if (std::strcmp(operator_name(model.operator_id(graph.op(layer))), "edgetpu-custom-op") == 0)
        return true;
    }
  }
  return false;
}

std::string operation_of(const Claims& claims, int32_t layer) {
  return operator_name(claims.model().operator_id(claims.subgraph().op(layer)));
}

}  // namespace

PluginBackend::PluginBackend(std::shared_ptr<Delegate> delegate, Span<const uint8_t> model,
                             const Survey& survey)
    : delegate_(std::move(delegate)),
      file_(file_of(model)),
      survey_(survey),
      link_{delegate_->native_.get(), {}, {}} {}

const char* PluginBackend::failure(const std::string& what) {
  failure_ = what + (link_.reports.empty() ? ", and gave no reason" : ": " + link_.reports) +
             ". Check the device, and that the plugin, its driver and the model's compiler are of "
             "versions that go together.";
  return failure_.c_str();
}

const char* PluginBackend::claim(Claims& claims) {
  const int32_t index = claims.subgraph_index();
  const auto surveyed = survey_.graphs.find(index);
  if (surveyed == survey_.graphs.end()) {
    claims.take_unless([](int32_t /*layer*/) { return "it never runs"; });
    return nullptr;
  }
  PluginGraph& graph =
      graphs_.try_emplace(index, link_, file_, index, surveyed->second).first->second;
  link_.reports.clear();
  if (!graph.offer(claims)) return failure("it refused the model");

  std::set<std::string> taken;
  for (const int32_t layer : claims.schedule().order()) {
    if (claims.schedule().place(layer).accelerator == this)
      taken.insert(operation_of(claims, layer));
  }
  const bool is_edge_tpu = link_.external_contexts[abi::kEdgeTpuContext] != nullptr;
  const char* edge_tpu_reason =
      is_compiled_for_edge_tpu(claims.model())
          ? "edgetpu_compiler left it for the CPU"
          : "the model is not compiled for the Edge TPU; run edgetpu_compiler on it first";
  claims.take_unless([&](int32_t layer) {
    if (is_edge_tpu) return edge_tpu_reason;
    const char* obstacle = graph.obstacle(layer);
    return obstacle != nullptr ? obstacle
                               : reasons_.insert(reason_for(claims, layer, taken)).first->c_str();
  });
  return nullptr;
}

// The interface has no place for reasons, so this is what can be seen from outside.
std::string PluginBackend::reason_for(const Claims& claims, int32_t layer,
                                      const std::set<std::string>& operations_taken) const {
  const bool took_others = operations_taken.count(operation_of(claims, layer)) != 0;
  std::string reason =
      delegate_->name() + (took_others ? " claimed others of its kind, so check its types, "
                                         "shapes and options"
                                       : " claimed no operator of its kind");
  if (operations_taken.empty() && !link_.reports.empty()) reason += " (" + link_.reports + ")";
  return reason;
}

Status PluginBackend::prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) {
  PluginGraph& graph = graphs_.at(partition.subgraph);
  TensorTable& tensors = graph.tensors();
  NodeRecord& record = graph.node_of(partition);
  for (int i = 0; i < node.input_count(); ++i) {
    const Shape shape = node.input(i).shape();
    abi::Tensor& tensor = tensors[partition.inputs[i]];
    if (has_shape(tensor, shape)) continue;
    TensorTable::resize(tensor,
                        abi::new_array<int>(Span<const int32_t>(shape.begin(), shape.rank())));
  }

  link_.reports.clear();
  tensors.leave_room();
  const auto prepare_kernel = record.registration.common.prepare;
  if (prepare_kernel != nullptr &&
      prepare_kernel(graph.context(), &record.node) != abi::Status::kOk)
    return node.unsupported(failure(delegate_->name() + " could not prepare it"));

  for (int i = 0; i < node.input_count(); ++i) {
    MIDGE_REQUIRE(has_shape(tensors[partition.inputs[i]], node.input(i).shape()),
                  node.bad_shape(node.input(i)));
  }
  for (int i = 0; i < node.output_count(); ++i) {
    const abi::Tensor& tensor = tensors[partition.outputs[i]];
    MIDGE_TRY(define_output(node, i, tensor));
    planned_shapes_[{&graph, partition.outputs[i]}].assign(tensor.dims->begin(),
                                                           tensor.dims->end());
  }
  for (const int index : *record.node.temporaries) {
    if (tensors.has(index) && tensors[index].allocation == abi::Allocation::kPersistent)
      tensors.allocate_persistent(index);
  }
  const uint64_t bytes = lay_out_temporaries(tensors, record.node, [](abi::Tensor&, uint64_t) {});
  scratch_bytes =
      bytes == 0 ? 0 : saturate<int32_t>(static_cast<int64_t>(bytes + kTemporaryAlignment));
  return Status::kOk;
}

Status PluginBackend::define_output(Node& node, int index, const abi::Tensor& tensor) {
  const Operand output = node.output(index);
  MIDGE_REQUIRE(tensor.type == plugin_type(output.type()), node.bad_type(output));
  Shape shape;
  for (const int dim : *tensor.dims) shape.append(dim);
  return node.define(output, shape);
}

const char* PluginBackend::invoke(const Partition& partition, Span<void* const> memory) {
  PluginGraph& graph = graphs_.at(partition.subgraph);
  TensorTable& tensors = graph.tensors();
  NodeRecord& record = graph.node_of(partition);
  void* const* address = memory.begin();
  for (const Span<const int32_t> side : {partition.inputs, partition.outputs}) {
    for (const int32_t index : side) {
      if (is_planned(tensors[index])) tensors[index].data = *address;
      ++address;
    }
  }
  const uintptr_t scratch =
      round_up<uintptr_t>(reinterpret_cast<uintptr_t>(*address), kTemporaryAlignment);
  lay_out_temporaries(tensors, record.node, [&](abi::Tensor& tensor, uint64_t offset) {
    tensor.data = reinterpret_cast<void*>(scratch + static_cast<uintptr_t>(offset));
  });

  link_.reports.clear();
  tensors.leave_room();
  if (record.registration.common.invoke(graph.context(), &record.node) != abi::Status::kOk)
    return failure(delegate_->name() + " failed to run it");
  for (size_t i = 0; i < partition.outputs.size(); ++i) {
    void* planned = memory[partition.inputs.size() + i];
    if (const char* problem = collect_output(graph, partition.outputs[i], planned)) return problem;
  }
  return nullptr;
}

// Brings in a result that the plugin left in a buffer of the device's, or in memory of its own.
const char* PluginBackend::collect_output(PluginGraph& graph, int index, void* planned) {
  abi::Tensor& tensor = graph.tensors()[index];
  if (!has_shape(tensor, planned_shapes_.at({&graph, index}))) {
    failure_ = delegate_->name() + " changed the shape of tensor " + std::to_string(index) +
               " while running, after its memory was planned. Give the model fixed shapes.";
    return failure_.c_str();
  }
  if (tensor.data_is_stale) {
    const auto copy = tensor.delegate->copy_from_buffer_handle;
    if (copy == nullptr ||
        copy(graph.context(), tensor.delegate, tensor.buffer_handle, &tensor) != abi::Status::kOk)
      return failure(delegate_->name() + " could not fetch a result from the device");
    tensor.data_is_stale = false;
  }
  if (tensor.data == planned || tensor.bytes == 0) return nullptr;
  if (tensor.data == nullptr) return failure(delegate_->name() + " left an output unwritten");
  std::memcpy(planned, tensor.data, tensor.bytes);
  return nullptr;
}

}  // namespace midge::host
