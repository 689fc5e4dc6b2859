// The order of a subgraph's layers, and their grouping into partitions.
#pragma once

#include <stdint.h>

#include "midge/accelerator.h"

namespace midge {

// A view of memory that it does not own. The subgraph's tensor indices must be in range.
class Schedule {
 public:
  static constexpr int32_t kOnCpu = -1;

  struct Arrays {
    LayerPlace* places;  // These three have an element for each layer,
    int32_t* order;
    int32_t* deferred;
    int32_t* marks;  // and this for each tensor. It and `deferred` hold nothing between calls.
  };

  // Every layer starts on the CPU, in the file's order.
  Schedule(const Model& model, int32_t subgraph, const Arrays& arrays);

  // An independent copy in other memory, in which a claim can be tried out.
  Schedule copy_to(LayerPlace* places, int32_t* order) const;

  int32_t index() const { return index_; }
  const Subgraph& graph() const { return graph_; }
  Span<const int32_t> order() const { return {arrays_.order, static_cast<size_t>(layer_count_)}; }
  bool has_layer(int32_t layer) const { return layer >= 0 && layer < layer_count_; }
  LayerPlace& place(int32_t layer) const { return arrays_.places[layer]; }
  int32_t partition_count() const { return partition_count_; }

  // Groups the layers that have an accelerator but no partition yet, and reorders the rest to fit.
  void form_partitions();

  // What runs as one from `position` in the order on: a whole partition, or one layer.
  Span<const int32_t> unit_at(size_t position) const;

  enum class Border : uint8_t { kInputs, kOutputs };
  // Counts the tensors on that side of a partition, and lists them unless `tensors` is null.
  size_t list_border(int32_t partition, Border side, int32_t* tensors) const;

  // Whether the layer calls a subgraph or has a resource variable, which fixes its order.
  bool has_side_effects(int32_t layer) const;

  bool is_reached = false;  // From a signature that is placed.

 private:
  bool is_claimed(int32_t layer) const;
  bool reads_marked(Span<const int32_t> layers, int32_t mark) const;
  void mark_outputs(int32_t layer, int32_t mark) const;
  void remark(Vector<int32_t> tensors, int32_t from, int32_t to) const;
  void clear_marks() const;
  size_t gather(size_t start, int32_t round);

  Model model_;
  Subgraph graph_;
  Arrays arrays_;
  int32_t index_;
  int32_t layer_count_;
  int32_t partition_count_ = 0;
};

// How many subgraphs an operator calls. They are the options from `first_option` on.
struct Callees {
  int first_option;
  int count;
};
Callees callees_of(OperatorId id);

}  // namespace midge
