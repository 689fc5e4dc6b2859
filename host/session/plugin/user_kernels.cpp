#include "session/plugin/user_kernels.h"

#include <set>
#include <utility>

#include "load/interop.h"
#include "load/stand_ins.h"
#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/loader/node.h"
#include "midge/loader/requirement.h"
#include "midge/operators.h"

namespace midge::host {
namespace {

thread_local UserKernels* kernels_in_use = nullptr;

Span<const int32_t> span_of(const std::vector<int32_t>& values) {
  return {values.data(), values.size()};
}

// For a program that has a kernel for another version of the operator than this layer's.
Status prepare_as_midge_does(Node& node, const StoredOperator& stored) {
  const Requirement needed = requirement_of(node.loader().model(), node.graph().stored(), stored);
  node.entry() = find_operator(all_operators(), needed);
  MIDGE_REQUIRE(node.entry() != nullptr,
                node.unsupported("The program's kernel is for another version of this operator. "
                                 "Register it for this version too."));
  return node.entry()->prepare(node);
}

}  // namespace

std::vector<Operator> user_operators(Span<const uint8_t> model, const PluginSettings& settings) {
  std::vector<Operator> operators;
  if (settings.kernels.empty()) return operators;
  const File file = file_of(model);
  const Model view(file);
  std::set<int32_t> listed;
  for (int32_t index = 0; index < view.subgraph_count(); ++index) {
    const Subgraph graph = view.subgraph(index);
    for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
      const StoredOperator op = graph.op(layer);
      if (settings.kernels.count(op.opcode()) == 0 || !listed.insert(op.opcode()).second) continue;
      operators.push_back({view.operator_id(op), &UserKernels::prepare_layer, Scheme::kAny});
    }
  }
  return operators;
}

UserKernels::InUse::InUse(UserKernels& kernels) : outer_(std::exchange(kernels_in_use, &kernels)) {}

UserKernels::InUse::~InUse() { kernels_in_use = outer_; }

UserKernels::UserKernels(Span<const uint8_t> model, const PluginSettings& settings, Purpose purpose)
    : KernelRunner("The program's kernel", "Check that the kernel is the one for this model.",
                   model, nullptr, settings),
      purpose_(purpose) {
  link_.is_logged = purpose == Purpose::kRun;
}

Status UserKernels::prepare_layer(Node& node) {
  UserKernels& self = *kernels_in_use;
  const int32_t layer = node.loader().position().layer;
  const StoredOperator stored = node.graph().stored().op(layer);
  const auto kernel = self.link_.settings.kernels.find(stored.opcode());
  if (kernel == self.link_.settings.kernels.end()) return prepare_as_midge_does(node, stored);
  return self.lower(node, layer, kernel->second);
}

Status UserKernels::lower(Node& node, int32_t layer, const UserKernel& kernel) {
  MIDGE_REQUIRE(kernel.registration.invoke != nullptr,
                node.unsupported("The program's kernel has no invoke function. Give it one."));
  Instance fresh = {layer, {}, {}, {}};
  for (int i = 0; i < node.input_count(); ++i) {
    if (!node.input(i).present()) continue;
    MIDGE_REQUIRE(node.input(i).type() != Type::kResource, node.bad_type(node.input(i)));
    fresh.inputs.push_back(node.input(i).index());
    fresh.input_shapes.push_back(node.input(i).shape());
  }
  for (int i = 0; i < node.output_count(); ++i) fresh.outputs.push_back(node.output(i).index());

  // A layer comes again if the arena had to grow, or if its subgraph has several callers.
  const int32_t subgraph = node.graph().index();
  const auto [place, is_new] = instances_.try_emplace({subgraph, layer}, fresh);
  const Instance& instance = place->second;
  MIDGE_REQUIRE(instance.input_shapes == fresh.input_shapes,
                node.unsupported("Its subgraph is called with several shapes, and the program's "
                                 "kernel is prepared for one. Give each caller its own subgraph."));
  if (is_new) start(subgraph, layer, kernel);
  return node.graph().lower_partition(
      *this,
      {subgraph, layer, {&instance.layer, 1}, span_of(instance.inputs), span_of(instance.outputs)});
}

void UserKernels::start(int32_t subgraph, int32_t layer, const UserKernel& kernel) {
  static const GraphSurvey kAsStored;
  PluginGraph& graph =
      graphs_.try_emplace(subgraph, link_, file_, subgraph, kAsStored).first->second;
  NodeRecord& record = graph.node(layer);
  TfLiteRegistration& registration = record.registration;
  registration.init = kernel.registration.init;
  registration.free = kernel.registration.free;
  registration.prepare = kernel.registration.prepare;
  registration.invoke = kernel.registration.invoke;

  TfLiteNode& node = record.node;
  if (kernel.builtin_data != nullptr) node.builtin_data = kernel.builtin_data;
  const auto* options = static_cast<const char*>(
      node.custom_initial_data != nullptr ? node.custom_initial_data : node.builtin_data);
  graph.tensors().leave_room();
  if (kernel.init) {
    node.user_data = kernel.init(graph.context(), options, node.custom_initial_data_size);
  } else if (registration.init != nullptr) {
    node.user_data = registration.init(graph.context(), options, node.custom_initial_data_size);
  }
}

Status UserKernels::prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) {
  TensorTable& tensors = graphs_.at(partition.subgraph).tensors();
  for (int i = 0; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    if (input.is_constant() &&
        input.data() == node.loader().model().buffer(input.stored().buffer()).data())
      continue;
    // Another caller of this subgraph may pass other values.
    const bool is_fixed = input.is_constant() && !node.graph().is_called();
    tensors.set_computed(input.index(), input.shape(), is_fixed ? input.data() : nullptr);
  }

  const Status status = KernelRunner::prepare(partition, node, scratch_bytes);
  if (status != Status::kUnsupportedModel || purpose_ == Purpose::kRun) return status;
  for (int i = 0; i < node.output_count(); ++i) {
    if (!node.output(i).memory().ref) MIDGE_TRY(define_as_stored(node, node.output(i)));
  }
  return Status::kOk;
}

}  // namespace midge::host
