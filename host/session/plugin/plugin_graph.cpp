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

bool is_known(TfLiteExternalContextType type) {
  return static_cast<unsigned>(type) < kTfLiteMaxExternalContexts;
}

}  // namespace

void PluginLink::report(const std::string& message) {
  constexpr size_t kMostBytes = 4096;
  if (is_logged && settings.log) settings.log(message);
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
  context_.impl_ = this;
  context_.recommended_num_threads = link.settings.threads;
  context_.allow_fp32_relax_to_fp16 = link.settings.allows_float16;
  connect_tensor_callbacks();
  connect_graph_callbacks();
  for (int32_t layer = 0; layer < layer_count_; ++layer)
    nodes_.emplace_back(file, graph_.op(layer));
}

PluginGraph::~PluginGraph() {
  for (NodeRecord& record : nodes_) {
    const auto release = record.registration.free;
    if (release != nullptr && record.node.user_data != nullptr)
      release(&context_, record.node.user_data);
  }
}

PluginGraph& PluginGraph::of(const TfLiteContext* context) {
  return *static_cast<PluginGraph*>(context->impl_);
}

TfLiteStatus PluginGraph::fail(const std::string& message) {
  link_.report(message);
  return kTfLiteError;
}

void PluginGraph::connect_tensor_callbacks() {
  struct Variadic {
    static void report(TfLiteContext* context, const char* format, ...) {
      va_list arguments;
      va_start(arguments, format);
      of(context).link_.report(formatted(format, arguments));
      va_end(arguments);
    }
  };
  context_.ReportError = &Variadic::report;
  context_.ResizeTensor = [](TfLiteContext* context, TfLiteTensor* tensor, TfLiteIntArray* dims) {
    const char* problem = TensorTable::resize(*tensor, dims);
    return problem == nullptr ? kTfLiteOk : of(context).fail(problem);
  };
  context_.AddTensors = [](TfLiteContext* context, int count, int* first) {
    if (count < 0) return of(context).fail("it asked for a negative number of tensors");
    const int index = of(context).tensors_.add(count);
    if (first != nullptr) *first = index;
    return kTfLiteOk;
  };
  context_.GetExternalContext = [](TfLiteContext* context,
                                   TfLiteExternalContextType type) -> TfLiteExternalContext* {
    if (!is_known(type)) return nullptr;
    const PluginLink& link = of(context).link_;
    TfLiteExternalContext* own = link.own_contexts[type];
    return own != nullptr ? own : link.settings.external_contexts[type];
  };
  context_.SetExternalContext = [](TfLiteContext* context, TfLiteExternalContextType type,
                                   TfLiteExternalContext* value) {
    if (is_known(type)) of(context).link_.own_contexts[type] = value;
  };
  context_.GetModelMetadata = [](const TfLiteContext* context, const char* name, const char** data,
                                 size_t* size) {
    const Vector<uint8_t> bytes = Model(of(context).file_).metadata(name);
    *data = reinterpret_cast<const char*>(bytes.data());
    *size = bytes.size();
    return bytes.empty() ? kTfLiteError : kTfLiteOk;
  };
}

void PluginGraph::connect_graph_callbacks() {
  context_.GetExecutionPlan = [](TfLiteContext* context, TfLiteIntArray** plan) {
    return of(context).get_plan(plan);
  };
  context_.GetNodeAndRegistration = [](TfLiteContext* context, int index, TfLiteNode** node,
                                       TfLiteRegistration** registration) {
    std::deque<NodeRecord>& nodes = of(context).nodes_;
    if (static_cast<size_t>(index) >= nodes.size())
      return of(context).fail("it asked for a node that does not exist");
    *node = &nodes[index].node;
    *registration = &nodes[index].registration;
    return kTfLiteOk;
  };
  context_.PreviewDelegatePartitioning = [](TfLiteContext* context, const TfLiteIntArray* nodes,
                                            TfLiteDelegateParams** partitions, int* count) {
    return of(context).preview(nodes, partitions, count);
  };
  context_.ReleaseSubgraphContext = [](TfLiteContext* context, int /*subgraph*/) {
    return of(context).fail("it asked for another subgraph, which midge offers only in its turn");
  };
  context_.AcquireSubgraphContext = [](TfLiteContext* context, int subgraph,
                                       TfLiteContext** /*acquired*/) {
    return context->ReleaseSubgraphContext(context, subgraph);
  };
  context_.ReplaceNodeSubsetsWithDelegateKernels =
      abi::replace_callback<receive_claim, delegate_of>();
}

const char* PluginGraph::obstacle(int32_t layer) const {
  if (survey_.layers.count(layer) == 0) return "it never runs";
  if (survey_.obstacles.count(layer) != 0) return survey_.obstacles.at(layer);
  const OperatorId id = Model(file_).operator_id(graph_.op(layer));
  const bool can_pass = id.custom_name != nullptr || has_known_builtin_data(operator_name(id));
  return can_pass ? nullptr : "midge cannot pass its options to a plugin";
}

bool PluginGraph::offer(Claims& claims) {
  const Schedule& schedule = claims.schedule();
  for (int32_t layer = 0; layer < layer_count_; ++layer) {
    nodes_[layer].node.might_have_side_effect = schedule.has_side_effects(layer);
    if (obstacle(layer) != nullptr || schedule.has_side_effects(layer)) nodes_[layer].disguise();
  }
  for (int32_t partition = 0; partition < schedule.partition_count(); ++partition) {
    TfLiteRegistration foreign = {};
    foreign.custom_name = "midge-accelerator";
    nodes_.emplace_back(PartitionRecord(schedule, partition), foreign, nullptr);
  }
  claims_ = &claims;
  const TfLiteStatus status = link_.delegate->Prepare(&context_, link_.delegate);
  final_plan_ = current_plan();
  claims_ = nullptr;
  return status == kTfLiteOk;
}

bool PluginGraph::is_claiming() {
  if (claims_ == nullptr) link_.report("it asked about the graph outside the delegate's Prepare");
  return claims_ != nullptr;
}

// Keeps those of `nodes` that the plugin can have.
bool PluginGraph::select(const TfLiteIntArray* nodes, std::vector<int32_t>& layers) {
  if (!is_claiming()) return false;
  for (const int node : abi::values_of(nodes)) {
    if (static_cast<size_t>(node) >= nodes_.size()) {
      link_.report("it claimed a node that does not exist");
      return false;
    }
    if (claims_->is_offered(node) && obstacle(node) == nullptr) layers.push_back(node);
  }
  return true;
}

std::vector<int> PluginGraph::current_plan() const {
  const Schedule& schedule = claims_->schedule();
  std::vector<int> nodes;
  for (size_t at = 0; at < schedule.order().size(); at += schedule.unit_at(at).size()) {
    const int32_t layer = schedule.order()[at];
    const int32_t partition = schedule.place(layer).partition;
    nodes.push_back(partition == Schedule::kOnCpu ? layer : layer_count_ + partition);
  }
  return nodes;
}

TfLiteStatus PluginGraph::get_plan(TfLiteIntArray** plan) {
  if (!is_claiming()) return kTfLiteError;
  plan_.reset(abi::new_ints(current_plan()));
  *plan = plan_.get();
  return kTfLiteOk;
}

TfLiteStatus PluginGraph::preview(const TfLiteIntArray* nodes, TfLiteDelegateParams** partitions,
                                  int* count) {
  std::vector<int32_t> layers;
  if (!select(nodes, layers)) return kTfLiteError;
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
  return kTfLiteOk;
}

TfLiteStatus PluginGraph::replace(const abi::ReplaceCall& call) {
  if (call.nodes == nullptr) return fail("its claim has a form that only a 64-bit midge can read");
  std::vector<int32_t> layers;
  if (!select(call.nodes, layers)) return kTfLiteError;
  if (call.registration.invoke == nullptr)
    return fail("it claimed nodes without a way to run them");
  const Schedule& schedule = claims_->schedule();
  const int32_t first = schedule.partition_count();
  claims_->take({layers.data(), layers.size()});

  for (int32_t partition = first; partition < schedule.partition_count(); ++partition) {
    TfLiteNode& node =
        nodes_.emplace_back(PartitionRecord(schedule, partition), call.registration, call.delegate)
            .node;
    if (call.registration.init != nullptr) {
      node.user_data =
          call.registration.init(&context_, static_cast<const char*>(node.builtin_data), 0);
    }
    for (const int output : abi::values_of(node.outputs)) tensors_[output].delegate = call.delegate;
  }
  return kTfLiteOk;
}

}  // namespace midge::host
