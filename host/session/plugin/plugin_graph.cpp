#include "session/plugin/plugin_graph.h"

#include <cstdarg>
#include <cstdio>

#include "session/plugin/builtin_data.h"

namespace midge::host {
namespace {

std::string formatted(const char* format, va_list arguments) {
  char text[2048] = {};
  std::vsnprintf(text, sizeof text, format, arguments);
  return text;
}

}  // namespace

void PluginLink::report(const std::string& message) {
  constexpr size_t kMostBytes = 4096;
  if (reports.size() > kMostBytes) return;
  if (!reports.empty()) reports += "; ";
  reports += message.substr(0, message.find_last_not_of(". \n") + 1);
}

PluginGraph::PluginGraph(PluginLink& link, const File& file, int32_t subgraph,
                         const GraphSurvey& survey)
    : link_(link),
      file_(file),
      survey_(survey),
      graph_(Model(file).subgraph(subgraph)),
      layer_count_(graph_.operator_count()),
      tensors_(context_, Model(file), graph_, survey) {
  context_.owner = this;
  context_.recommended_threads = -1;
  connect_tensor_callbacks();
  connect_graph_callbacks();
  for (int32_t layer = 0; layer < layer_count_; ++layer)
    nodes_.emplace_back(file, graph_.op(layer));
}

PluginGraph::~PluginGraph() {
  for (NodeRecord& record : nodes_) {
    const auto release = record.registration.common.free;
    if (release != nullptr && record.node.user_data != nullptr)
      release(&context_, record.node.user_data);
  }
}

PluginGraph& PluginGraph::of(const abi::Context* context) {
  return *static_cast<PluginGraph*>(context->owner);
}

abi::Status PluginGraph::fail(const std::string& message) {
  link_.report(message);
  return abi::Status::kError;
}

void PluginGraph::connect_tensor_callbacks() {
  struct Variadic {
    static void report(abi::Context* context, const char* format, ...) {
      va_list arguments;
      va_start(arguments, format);
      of(context).link_.report(formatted(format, arguments));
      va_end(arguments);
    }
  };
  context_.report_error = &Variadic::report;
  context_.resize_tensor = [](abi::Context* context, abi::Tensor* tensor, abi::IntArray* dims) {
    const char* problem = TensorTable::resize(*tensor, dims);
    return problem == nullptr ? abi::Status::kOk : of(context).fail(problem);
  };
  context_.add_tensors = [](abi::Context* context, int count, int* first) {
    if (count < 0) return of(context).fail("it asked for a negative number of tensors");
    const int index = of(context).tensors_.add(count);
    if (first != nullptr) *first = index;
    return abi::Status::kOk;
  };
  context_.get_external_context = [](abi::Context* context, int kind) {
    const bool exists = kind >= 0 && kind < abi::kExternalContextCount;
    return exists ? of(context).link_.external_contexts[kind] : nullptr;
  };
  context_.set_external_context = [](abi::Context* context, int kind, void* value) {
    const bool exists = kind >= 0 && kind < abi::kExternalContextCount;
    if (exists) of(context).link_.external_contexts[kind] = value;
  };
  context_.get_metadata = [](const abi::Context* context, const char* name, const char** data,
                             size_t* size) {
    const Vector<uint8_t> bytes = Model(of(context).file_).metadata(name);
    *data = reinterpret_cast<const char*>(bytes.data());
    *size = bytes.size();
    return bytes.empty() ? abi::Status::kError : abi::Status::kOk;
  };
}

void PluginGraph::connect_graph_callbacks() {
  context_.get_execution_plan = [](abi::Context* context, abi::IntArray** plan) {
    return of(context).get_plan(plan);
  };
  context_.get_node = [](abi::Context* context, int index, abi::Node** node,
                         abi::FullRegistration** registration) {
    std::deque<NodeRecord>& nodes = of(context).nodes_;
    if (static_cast<size_t>(index) >= nodes.size())
      return of(context).fail("it asked for a node that does not exist");
    *node = &nodes[index].node;
    *registration = &nodes[index].registration;
    return abi::Status::kOk;
  };
  context_.preview_partitions = [](abi::Context* context, const abi::IntArray* nodes,
                                   abi::DelegateParams** partitions, int* count) {
    return of(context).preview(nodes, partitions, count);
  };
  context_.release_subgraph = [](abi::Context* context, int /*subgraph*/) {
    return of(context).fail("it asked for another subgraph, which midge offers only in its turn");
  };
  context_.acquire_subgraph = [](abi::Context* context, int subgraph, abi::Context** /*acquired*/) {
    return context->release_subgraph(context, subgraph);
  };
  context_.replace_nodes = abi::replace_callback<receive_claim, delegate_of>();
}

const char* PluginGraph::obstacle(int32_t layer) const {
  if (survey_.layers.count(layer) == 0) return "it never runs";
  if (survey_.obstacles.count(layer) != 0) return survey_.obstacles.at(layer);
  const OperatorId id = Model(file_).operator_id(graph_.op(layer));
  const bool is_known = id.custom_name != nullptr || has_known_builtin_data(operator_name(id));
  return is_known ? nullptr : "midge cannot pass its options to a plugin";
}

bool PluginGraph::offer(Claims& claims) {
  const Schedule& schedule = claims.schedule();
  for (int32_t layer = 0; layer < layer_count_; ++layer) {
    nodes_[layer].node.might_have_side_effect = schedule.has_side_effects(layer);
    if (obstacle(layer) != nullptr || schedule.has_side_effects(layer)) nodes_[layer].disguise();
  }
  for (int32_t partition = 0; partition < schedule.partition_count(); ++partition) {
    abi::Registration foreign = {};
    foreign.custom_name = "midge-accelerator";
    nodes_.emplace_back(PartitionRecord(schedule, partition), foreign, nullptr);
  }
  claims_ = &claims;
  const abi::Status status = link_.delegate->prepare(&context_, link_.delegate);
  claims_ = nullptr;
  return status == abi::Status::kOk;
}

bool PluginGraph::is_claiming() {
  if (claims_ == nullptr) link_.report("it asked about the graph outside the delegate's Prepare");
  return claims_ != nullptr;
}

// Keeps those of `nodes` that the plugin can have.
bool PluginGraph::select(const abi::IntArray* nodes, std::vector<int32_t>& layers) {
  if (!is_claiming()) return false;
  for (const int node : *nodes) {
    if (static_cast<size_t>(node) >= nodes_.size()) {
      link_.report("it claimed a node that does not exist");
      return false;
    }
    if (claims_->is_offered(node) && obstacle(node) == nullptr) layers.push_back(node);
  }
  return true;
}

abi::Status PluginGraph::get_plan(abi::IntArray** plan) {
  if (!is_claiming()) return abi::Status::kError;
  const Schedule& schedule = claims_->schedule();
  std::vector<int32_t> nodes;
  for (size_t at = 0; at < schedule.order().size(); at += schedule.unit_at(at).size()) {
    const int32_t layer = schedule.order()[at];
    const int32_t partition = schedule.place(layer).partition;
    nodes.push_back(partition == Schedule::kOnCpu ? layer : layer_count_ + partition);
  }
  plan_.reset(abi::new_array<int>(nodes));
  *plan = plan_.get();
  return abi::Status::kOk;
}

abi::Status PluginGraph::preview(const abi::IntArray* nodes, abi::DelegateParams** partitions,
                                 int* count) {
  std::vector<int32_t> layers;
  if (!select(nodes, layers)) return abi::Status::kError;
  std::vector<LayerPlace> places(layer_count_);
  std::vector<int32_t> order(layer_count_);
  const Schedule trial =
      claims_->preview({layers.data(), layers.size()}, places.data(), order.data());

  previews_.clear();
  preview_params_.clear();
  for (int32_t i = claims_->schedule().partition_count(); i < trial.partition_count(); ++i) {
    preview_params_.push_back(previews_.emplace_back(trial, i).params(nullptr));
  }
  *partitions = preview_params_.data();
  *count = static_cast<int>(preview_params_.size());
  return abi::Status::kOk;
}

abi::Status PluginGraph::replace(const abi::ReplaceCall& call) {
  if (call.nodes == nullptr) return fail("its claim has a form that only a 64-bit midge can read");
  std::vector<int32_t> layers;
  if (!select(call.nodes, layers)) return abi::Status::kError;
  if (call.registration.invoke == nullptr)
    return fail("it claimed nodes without a way to run them");
  const Schedule& schedule = claims_->schedule();
  const int32_t first = schedule.partition_count();
  claims_->take({layers.data(), layers.size()});

  for (int32_t partition = first; partition < schedule.partition_count(); ++partition) {
    abi::Node& node =
        nodes_.emplace_back(PartitionRecord(schedule, partition), call.registration, call.delegate)
            .node;
    if (call.registration.init != nullptr) {
      node.user_data =
          call.registration.init(&context_, static_cast<const char*>(node.builtin_data), 0);
    }
    for (const int output : *node.outputs) tensors_[output].delegate = call.delegate;
  }
  return abi::Status::kOk;
}

}  // namespace midge::host
