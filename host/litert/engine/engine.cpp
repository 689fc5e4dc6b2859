#include "litert/engine/engine.h"

#include <algorithm>
#include <utility>

#include "litert/engine/delegates.h"
#include "litert/engine/edge_tpu.h"
#include "session/plugin/plugin_backend.h"

namespace midge::litert {
namespace {

Recipe first_recipe(tflite::ErrorReporter* reporter) {
  Recipe recipe;
  recipe.options.keep = Keep::kInputs;  // A program may invoke again without setting them again.
  recipe.options.fallback = Fallback::kFull;
  recipe.options.loop_limit = INT32_MAX;  // LiteRT has none, and so no call to raise it.
  recipe.settings = std::make_shared<host::PluginSettings>();
  recipe.settings->log = [reporter](const std::string& message) { report(reporter, message); };
  recipe.settings->reads_dynamic_outputs = true;
  return recipe;
}

}  // namespace

void check_thread_count(int count) {
  if (count >= -1) return;
  throw Error("The number of threads is " + std::to_string(count) +
              ". Give 1 or more, or -1 for the default.");
}

Engine::Engine(host::Session::SharedModel model, tflite::ErrorReporter* reporter)
    : reporter_(reporter),
      recipe_(first_recipe(reporter)),
      file_(host::file_of({model->data(), model->size()})) {
  recipe_.model = std::move(model);
  const Model view(file_);
  if (view.version() != Model::kVersion || view.subgraph_count() == 0)
    throw Error("The model has no graph, or is not of version 3 of the format. Convert it again.");
  for (int index = 0; index < view.subgraph_count(); ++index)
    graphs_.emplace_back(*this, file_, index);
  for (int i = 0; i < view.signature_count(); ++i) {
    const Signature signature = view.signature(i);
    if (static_cast<size_t>(signature.subgraph()) >= graphs_.size())
      throw Error("A signature names a subgraph that the model lacks. Convert the model again.");
    recipe_.entries.try_emplace(signature.subgraph(), signature.name());
  }
  for (const auto& [entry, name] : recipe_.entries) shapes_[entry] = graphs_[entry].input_shapes();
}

Engine::Engine(tflite::ErrorReporter* reporter)
    : reporter_(reporter), recipe_(first_recipe(reporter)) {
  draft_ = std::make_unique<Draft>(graphs_.emplace_back(*this));
}

Draft& Engine::edit() {
  if (!draft_) {
    throw Error(
        "The graph of a model from a file cannot be changed. Convert the model again, or "
        "put a whole graph together in a new Interpreter.");
  }
  graphs_[0].unbind();
  is_outdated_ = true;
  return *draft_;
}

void Engine::reload() {
  is_outdated_ = true;
  const auto bound = std::find_if(graphs_.begin(), graphs_.end(),
                                  [](const Graph& graph) { return graph.is_bound(); });
  if (bound == graphs_.end() || draft_) return;  // A draft is loaded when it is invoked.
  try {
    load_for(*bound);
  } catch (const std::exception& error) {
    unbind_all(error);
    throw;
  }
}

void Engine::set_threads(int count) {
  check_thread_count(count);
  recipe_.settings->threads = count;
  if (std::exchange(recipe_.options.threads, std::max(count, 1)) != std::max(count, 1)) reload();
}

void Engine::keep_every_tensor() {
  if (std::exchange(recipe_.options.keep, Keep::kEverything) != Keep::kEverything) reload();
}

// LiteRT prepares a delegate at once, and programs go on without one that fails. So this loads the
// model, and leaves any fault but the delegate's own to AllocateTensors(): another delegate or a
// resize may yet mend it.
void Engine::add_delegate(TfLiteDelegate* delegate) {
  if (const std::optional<int> threads = xnnpack_threads(delegate)) {
    if (*threads > 0) set_threads(*threads);
    return;
  }
  try {
    recipe_.options.delegates.push_back(delegate_for_session(delegate));
  } catch (const host::LibraryError& error) {
    throw StatusError(kTfLiteDelegateError, error.what());
  }
  const bool was_outdated = std::exchange(is_outdated_, true);
  Graph& main = graphs_[0];
  const bool was_bound = main.is_bound();
  try {
    draft_ ? load_draft(false) : load_for(main);
    // It also allocates for a delegate that needs fixed shapes.
    if ((delegate->flags & kTfLiteDelegateFlagsAllowDynamicTensors) == 0) allocate(main);
  } catch (const Error& error) {
    const auto* failed_load = dynamic_cast<const LoadError*>(&error);
    if (failed_load != nullptr && failed_load->has_last_delegate_refused) {
      recipe_.options.delegates.pop_back();
      is_outdated_ = was_outdated;
      throw StatusError(kTfLiteDelegateError, error.what());
    }
    unbind_all(error);
    if (was_bound) throw;
  }
}

void Engine::allocate(Graph& graph) {
  if (recipe_.entries.count(graph.GetSubgraphIndex()) == 0)
    throw Error("This subgraph is called by another. Run the main graph or a signature.");
  try {
    if (draft_) {
      if (!graph.is_bound()) is_outdated_ = true;  // Its model holds the inputs' shapes.
      graph.give_memory_to_ends();
      load_draft(false);
    } else {
      load_for(graph);
      if (!graph.is_bound()) bind(graph);
    }
    failures_.erase(&graph);
  } catch (const std::exception& error) {
    graph.unbind();
    failures_[&graph] = error.what();
    throw;
  }
}

void Engine::load_for(Graph& graph) {
  const int index = graph.GetSubgraphIndex();
  EntryShapes shapes = shapes_;
  if (!draft_) shapes[index] = graph.input_shapes();
  const bool is_resized = shapes != shapes_;
  if (!is_outdated_ && !is_resized && load_->left_out.count(index) == 0) return;

  Recipe recipe = recipe_;
  prepare_for_edge_tpu(recipe);
  std::unique_ptr<Load> next =
      Load::with(index, recipe, shapes, load_ ? load_->left_out : std::set<int>());
  check_edge_tpu(recipe, *next);
  shapes_ = std::move(shapes);
  adopt(std::move(next), graph, is_resized);
}

// An input that says a size must be a constant of the draft's model, so its load waits for values.
void Engine::load_draft(bool has_values) {
  while (is_outdated_ || draft_->has_new_sizes()) {
    is_outdated_ = true;
    if (draft_->has_size_inputs() && !has_values) return;
    recipe_.model = draft_->write(*recipe_.settings);
    try {
      load_for(graphs_[0]);
    } catch (const LoadError& error) {
      if (!draft_->take_as_size(error.needs_value_of)) throw;
    }
  }
}

void Engine::adopt(std::unique_ptr<Load> next, Graph& graph, bool is_resized) {
  if (load_) next->inherit_state(*load_);
  // Only a model with one entry is lent memory, so that is `graph`.
  if (is_resized) graph.return_lent_memory();
  if (!graph.has_lent_memory()) {
    retired_arena_ = {};
  } else if (retired_arena_.empty()) {
    retired_arena_ = std::move(load_->session.arena);
  }
  load_ = std::move(next);
  is_outdated_ = false;

  std::vector<Graph*> to_bind;
  for (Graph& each : graphs_) {
    if (each.is_bound() && load_->left_out.count(each.GetSubgraphIndex()) == 0)
      to_bind.push_back(&each);
    each.unbind();
    each.follow(*load_);
  }
  if (is_resized) reset_variables(graph);
  for (Graph* each : to_bind) bind(*each);
  warn_of_idle_delegates();
}

// Several entries are lent no memory: they share it, but in LiteRT each keeps its values while
// another runs. Nor is any lent while an arena is retired, so that there is never a second one.
void Engine::bind(Graph& graph) {
  graph.bind(*load_, recipe_.entries.size() == 1 && !draft_ && retired_arena_.empty());
  if (watchers_.any()) graph.never_run_in_place();
}

Watchers& Engine::change_watchers() {
  graphs_[0].never_run_in_place();
  return watchers_;
}

void Engine::unbind_all(const std::exception& cause) {
  for (Graph& graph : graphs_) {
    graph.unbind();
    failures_[&graph] = cause.what();
  }
}

void Engine::warn_of_idle_delegates() {
  const host::SessionState& session = load_->session;
  for (size_t i = 0; i < session.plugins.size(); ++i) {
    const host::Delegate* delegate = session.options.delegates[i].get();
    if (session.plugins[i]->has_layers() || !warned_of_.insert(delegate).second) continue;
    warn("Nothing runs on " + delegate->name() +
         ", which took no node. `midge run --delegate` gives the reason for each.");
  }
}

void Engine::invoke(Graph& graph) {
  if (!graph.is_bound()) {
    throw Error("The model is not ready to be invoked. " + (failures_.count(&graph) == 0
                                                                ? "Call AllocateTensors() first."
                                                                : failures_[&graph]));
  }
  if (draft_) load_draft(true);
  load_->session.select(graph.GetSubgraphIndex());
  graph.copy_in();
  Watch watch(watchers_, load_->session);
  const Status status = load_->session.interpreter.invoke(watchers_.any() ? &watch : nullptr);
  watch.check();
  if (status != Status::kOk) throw Error(load_->explanation());
  graph.copy_out(*load_);
}

void Engine::reset_variables(Graph& graph) {
  if (!load_ && !graph.variables().empty())
    throw Error("The variables have no memory yet. Call AllocateTensors() first.");
  for (const int index : graph.variables()) load_->reset_variable(graph.GetSubgraphIndex(), index);
}

TfLiteStatus Engine::cancel() {
  watchers_.has_cancelled = watchers_.may_cancel;
  return watchers_.may_cancel ? kTfLiteOk : kTfLiteError;
}

TfLiteStatus Engine::report_failed_invocation() const {
  return attempt([&] { throw Error(load_->explanation()); });
}

}  // namespace midge::litert
