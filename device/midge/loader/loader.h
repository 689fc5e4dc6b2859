// One attempt to load a model: the memory, the list of steps and the error that its subgraphs
// share.
#pragma once

#include <stdint.h>

#include "midge/loader/buffer_list.h"
#include "midge/loader/load.h"
#include "midge/loader/load_memory.h"
#include "midge/loader/loaded_model.h"
#include "midge/loader/operand.h"
#include "midge/loader/step.h"
#include "midge/model/compression.h"
#include "midge/model/model.h"

namespace midge {

class Graph;
class Loader;
struct LateTableMaker;

// Lets an operator add steps after its own layer and each later one of the signature's graph.
struct Sequel {
  Status (*function)(Node& node) = nullptr;
  Ref record;  // For the function's own use.
};

// Lets tensors lie in the memory of resource variables. The operators of those supply it, so that
// other firmware has none of its code. Both functions define an output that has its shape.
struct Lender {
  // As `part` of a variable, or as a copy if the variable would change too soon.
  Status (*define_view)(Node& node, Operand output, Memory part);
  // In the variable that it will be assigned to. If that is not safe, it does nothing.
  void (*define_update)(Node& node, Operand output, int moved_input);
};

// Gives a layer float32 values for each input that is held as halves, before it is prepared.
using Widener = Status (*)(Node& node);

// Prepares each layer in place of its entry, once a tensor may have a bounded number of rows. The
// operators that make such tensors supply it: see ops/bounded/follow_rows.h.
struct RowFollower {
  Status (*prepare)(Node& node) = nullptr;
  Ref notes;  // For the function's own use.
};

// Tables that are filled when the load is over, and so can lie where its own working tables did.
//
//   | steps, tables, state | late tables | planned buffers |
struct LateTables {
  const LateTableMaker* maker = nullptr;  // Null until an operator calls allow_late_tables().
  void (*fill)(Loader& loader, Ref start) = nullptr;
  Ref recipes;  // For the functions' own use.
  uint32_t bytes = 0;
};

class Loader {
 public:
  // With `measure_in`, it only measures, and works in that block instead of the request's arenas.
  Loader(const LoadRequest& request, LoadedModel& loaded, const Span<uint8_t>* measure_in);

  // One that measures ends with kArenaTooSmall and the sizes that work.
  Status load();

  const LoadRequest& request() const { return request_; }
  const Model& model() const { return model_; }
  const CompressedTensors& compressed() const { return compressed_; }
  BufferList& buffers() { return buffers_; }
  LoadMemory& memory() { return memory_; }
  TensorRecord* records_of(int32_t subgraph) const { return records_ + first_records_[subgraph]; }
  bool shares_memory() const { return request_.options.keep != Keep::kEverything; }

  // --- Errors, which are about the layer at position()

  Position position() const { return position_; }
  void move_to(Position position) { position_ = position; }
  Status fail(Problem problem, int32_t tensor = -1, Figure wanted = 0, Figure found = 0,
              const char* text = nullptr);
  Status exceeds(const char* unit, Figure limit, int32_t tensor = -1) {
    return fail(Problem::kLimit, tensor, limit, 0, unit);
  }
  Status count_work(int32_t operators);
  // For a step that returns Outcome::kAcceleratorFailed to leave its words in.
  Error& error() { return loaded_.error; }

  // --- Memory. A request that fails gives a null Ref, and memory_status() fails from then on.

  Status memory_status();
  uint32_t checked_size(int64_t bytes);
  Ref keep(uint64_t bytes, uint32_t alignment = 8);
  Ref reserve(uint64_t bytes) { return memory_.reserve(bytes); }
  Memory add_state(uint32_t bytes, uint32_t pattern, Ref owner = Ref());

  template <class T>
  T* at(Ref ref) const {
    return loaded_.addresses.at<T>(ref);
  }
  Ref in_model(const void* address) const;

  // The head of a list that operators use to find each other's records, such as a variable's.
  Ref& shared_records() { return shared_records_; }
  Sequel& sequel() { return sequel_; }
  const Lender*& lender() { return lender_; }
  Widener& widener() { return widener_; }
  RowFollower& row_follower() { return row_follower_; }
  LateTables& late_tables() { return late_tables_; }
  // Whether a late table would probably take no arena, if the buffers need so many bytes.
  bool has_room_for_late_table(uint32_t buffer_bytes) const {
    return request_.options.shared_arena.data() == nullptr &&
           late_tables_.bytes + buffer_bytes < memory_.temporary_bytes();
  }
  // Whether an operator may look through so many later layers. A load looks at no more than a
  // multiple of its own layers, which keeps its time linear.
  bool may_look_ahead(int32_t layers) {
    constexpr int32_t kLooksPerLayer = 128;
    if (looked_at_ + layers > kLooksPerLayer * work_) return false;
    looked_at_ += layers;
    return true;
  }

  // --- Steps

  Status add_step(const KernelInfo& emitted, const void* params, const Memory* operands);
  Status run_now(const KernelInfo& kernel, const void* params, const Memory* operands);
  // Null while measuring.
  Ref last_step() const { return last_step_; }
  // Links the steps that `emit()` adds in after an earlier one than the last, as its layer's. Their
  // buffers count as used now, so the caller must make those last from then.
  template <class Emit>
  Status insert_after(Ref earlier, Emit emit) {
    auto* step = at<Step>(earlier);
    if (step == nullptr) return emit();  // The load only measures.
    const Ref following = step->next;
    const Ref last = last_step_;
    const Position position = position_;
    position_ = {static_cast<int32_t>(step->subgraph), static_cast<int32_t>(step->layer)};
    next_step_ = &step->next;
    const Status status = emit();
    *next_step_ = following;
    next_step_ = &at<Step>(last)->next;
    last_step_ = last;
    position_ = position;
    return status;
  }
  void report_layer(const Node& node) const;

 private:
  Status check_header();
  Status allocate_records();
  int32_t entry_count() const;
  int32_t subgraph_of_entry(int32_t entry) const;
  Status open_entry(Graph& graph, int32_t subgraph, Ref& ref);
  Status close_entry(const Graph& graph, Ref ref);
  int32_t subgraph_of(const InputShape& choice) const;
  Status define_inputs(Graph& graph);
  Status settle_output(const Graph& graph, int index, Endpoint& endpoint);
  Status finish();
  Status plan();
  void resolve_buffers();

  const LoadRequest& request_;
  LoadedModel& loaded_;
  Model model_;
  CompressedTensors compressed_;
  LoadMemory memory_;
  BufferList buffers_;
  int32_t* first_records_ = nullptr;  // For each subgraph, and one past the last.
  TensorRecord* records_ = nullptr;
  Ref* next_entry_;  // Where the next entry and the next step are linked in.
  Ref* next_step_ = nullptr;
  Ref last_step_;
  Ref shared_records_;
  Sequel sequel_;
  const Lender* lender_ = nullptr;
  Widener widener_ = nullptr;
  RowFollower row_follower_;
  LateTables late_tables_;
  Position position_ = {0, -1};
  int32_t work_ = 0;
  int32_t looked_at_ = 0;
};

}  // namespace midge
