#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "midge/session.h"
#include "session/plugin/node_record.h"
#include "session/plugin/tensor_table.h"
#include "tensorflow/lite/core/subgraph.h"

namespace midge::litert {

class Engine;
struct Load;

// A subgraph's tensors and nodes as the program sees them. They outlast each load of the model.
//
// An input or an output is lent its place in the arena if that is safe. Otherwise, or if the
// program points it somewhere else, it is copied to or from that place at each invocation.
class Graph final : public tflite::Subgraph {
 public:
  // Throws Error if the file names an input or an output that it does not have.
  Graph(Engine& engine, const File& file, int index);
  // An empty one, for the program to fill.
  explicit Graph(Engine& engine);

  static Graph& of(tflite::Subgraph& graph) { return static_cast<Graph&>(graph); }
  Engine& engine() const { return engine_; }

  // --- What the program asks for. Each throws Error for a bad argument.

  TfLiteTensor& existing(int index);
  void resize(int index, const std::vector<int>& dims, bool is_strict);
  void use_memory(int index, const TfLiteCustomAllocation& memory, int64_t flags);
  void set_inputs(std::vector<int> indices);
  void set_outputs(std::vector<int> indices);
  int add_tensors(int count);
  void list_variables();
  int add_node(const NodeAndRegistration& node);

  // --- Loads

  host::SessionOptions::Shapes input_shapes() const;
  // Makes the inner tensors, the variables and the nodes those of a new load.
  void follow(Load& load);
  // Gives the inputs and outputs their shapes and memory. Any that has memory keeps it.
  void bind(Load& load, bool may_lend);
  // For those that a load does not have yet.
  void give_memory_to_ends();
  void unbind();
  bool is_bound() const { return is_bound_; }

  // Whether any tensor has been lent memory in an arena, and taking all of that back.
  bool has_lent_memory() const { return !lent_.empty(); }
  void return_lent_memory();

  // --- Invocations

  // The interpreter, if running it is all that an invocation takes. Otherwise null.
  Interpreter* runs_in_place() const {
    for (const Place& place : places_) {
      if (*place.current != place.in_arena) return nullptr;
    }
    return in_place_;
  }
  // For an interpreter whose invocations are watched.
  void never_run_in_place() { in_place_ = nullptr; }
  void copy_in();
  void copy_out(Load& load);

 private:
  struct End {
    int index;
    Tensor loaded;
    size_t bytes;     // That tensor's, which an invocation then need not work out.
    bool is_dynamic;  // A kernel holds its values, in place of that tensor.
  };
  struct Place {
    void* const* current;
    void* in_arena;
  };

  void set_shape(int index, const std::vector<int>& dims);
  void bind_end(const End& end, bool may_lend);
  bool overlaps_an_input(const End& output) const;
  void* memory_of(int index);
  void show_partitions(Load& load);

  Engine& engine_;
  host::TensorTable tensors_;
  std::deque<host::NodeRecord> records_;  // What the nodes of the file point to.
  size_t layer_count_ = 0;
  std::map<int, size_t> custom_bytes_;
  std::set<int> lent_;
  std::set<int> ends_of_load_;  // Every tensor that has been an input or an output of a load.

  bool is_bound_ = false;
  std::vector<End> bound_inputs_;
  std::vector<End> bound_outputs_;
  std::vector<Place> places_;
  Interpreter* in_place_ = nullptr;
};

}  // namespace midge::litert
