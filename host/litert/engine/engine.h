#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "litert/engine/draft.h"
#include "litert/engine/graph.h"
#include "litert/engine/load.h"
#include "litert/engine/watch.h"

namespace midge::litert {

// What is behind a tflite::Interpreter. A session is fixed once it is loaded, while LiteRT lets a
// program change shapes, threads and delegates at any time. So each such change makes a new load,
// which takes over the state of the last one. A load that fails leaves the last one as it was.
class Engine {
 public:
  // Throws Error if the model's lists of tensors or signatures are unsound.
  Engine(host::Session::SharedModel model, tflite::ErrorReporter* reporter);
  explicit Engine(tflite::ErrorReporter* reporter);  // For a draft.
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  tflite::ErrorReporter* reporter() const { return reporter_; }
  std::deque<Graph>& graphs() { return graphs_; }
  const File& file() const { return file_; }
  Model model() const { return Model(file_); }
  const Watchers& watchers() const { return watchers_; }
  Watchers& change_watchers();
  bool is_draft() const { return draft_ != nullptr; }
  // A change to it takes effect at the next load, which reload() brings about.
  Recipe& recipe() { return recipe_; }

  template <class Action>
  TfLiteStatus attempt(Action action) const {
    return litert::attempt(reporter_, action);
  }

  // --- Each of these throws Error.

  // For a change to the graph, after which the program must allocate again.
  Draft& edit();
  // If the program has allocated, it can go on invoking, and its pointers stay valid.
  void reload();
  void set_threads(int count);
  void keep_every_tensor();
  void add_delegate(TfLiteDelegate* delegate);

  void allocate(Graph& graph);
  void invoke(Graph& graph);
  void reset_variables(Graph& graph);

  // From any thread.
  TfLiteStatus cancel();
  // Reports why the runtime's last invocation failed.
  TfLiteStatus report_failed_invocation() const;

 private:
  void load_for(Graph& graph);
  void load_draft(bool has_values);
  void adopt(std::unique_ptr<Load> next, Graph& graph, bool is_resized);
  void bind(Graph& graph);
  void unbind_all(const std::exception& cause);
  void warn_of_idle_delegates();

  tflite::ErrorReporter* reporter_;
  Watchers watchers_;
  Recipe recipe_;
  File file_ = {};  // The program's model. Empty for a draft.
  std::deque<Graph> graphs_;
  std::unique_ptr<Draft> draft_;

  EntryShapes shapes_;  // Of the last load.
  std::unique_ptr<Load> load_;
  bool is_outdated_ = true;
  host::Arena retired_arena_;  // That of an earlier load, in which the program still has pointers.
  std::map<const Graph*, std::string> failures_;  // Why each could not be allocated.
  std::set<const host::Delegate*> warned_of_;
};

// Throws Error unless LiteRT takes this as a number of threads.
void check_thread_count(int count);

}  // namespace midge::litert
