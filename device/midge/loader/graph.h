// One pass through a subgraph, which gives its tensors their shapes and turns its operators into
// steps. A subgraph that IF or WHILE calls gets a pass of its own at each place that calls it.
#pragma once

#include <stdint.h>

#include "midge/loader/loaded_model.h"
#include "midge/loader/operand.h"
#include "midge/loader/requirement.h"
#include "midge/model/model.h"

namespace midge {

class Accelerator;
class Loader;
class Node;
struct Partition;
struct Position;

class Graph {
 public:
  explicit Graph(Loader& loader) : loader_(loader) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // Use it in this order: open(), give each input a value, lower(), then read the outputs.
  Status open(int32_t subgraph, const Graph* caller);
  Status define_input(int input, const Shape& shape);
  Status pass_input(int input, Operand value);
  Status lower();

  int input_count() const;
  int output_count() const;
  Operand input(int index) const;
  Operand output(int index) const;
  int32_t operator_count() const;

  // Absent for an index that the subgraph does not have.
  Operand tensor(int32_t index) const;
  // Reads the file's shape of a tensor.
  Status stored_shape(Operand tensor, Shape& shape) const;
  // Checks a shape against the limits, and records it.
  Status set_shape(Operand tensor, const Shape& shape) const;
  // Makes `tensor` another name for `value`.
  Status alias(Operand tensor, Operand value) const;
  // If `tensor` is declared as a TensorList, gives it the type of the items in `value`.
  static void adopt_item_type(Operand tensor, Operand value);
  // For ethos-u, whose prepare must call it first. An input without a value is left without memory.
  Status bind_planned_operands(const Node& node);
  // Makes one step of layers that something else runs. It is defined in offload/.
  Status lower_partition(Accelerator& accelerator, const Partition& partition);
  int32_t index_of(const TensorRecord& record) const {
    if (record.holding != Holding::kSetAside) return static_cast<int32_t>(&record - records_);
    return static_cast<const SetAside&>(record).index;
  }
  static TensorRecord& record_of(Operand tensor) { return *tensor.record_; }

  Loader& loader() const { return loader_; }
  bool is_called() const { return caller_ != nullptr; }
  int32_t index() const { return index_; }
  const Subgraph& stored() const { return stored_; }
  StoredTensor stored_tensor(int32_t index) const { return {tensors_[index]}; }

 private:
  friend class Placement;

  // An encoded tensor's record, while the tensor's own is that of its expanded values.
  struct SetAside : TensorRecord {
    int32_t index;
  };

  Status declare(int32_t index, StoredTensor& stored);
  Status declare_each(Vector<int32_t> indices);
  Status bind(int32_t index);
  Status bind_constant(Operand operand, StoredTensor stored);
  Status check_shape(Operand tensor, Vector<int32_t> dims) const;
  bool is_stored_encoded(int32_t index, StoredTensor stored) const;
  Status bind_operands(Node& node);
  Status check_layer(const Node& node, Requirement& requirement);
  Status release_inputs(Node& node);
  Status bind_outputs(Position outer);
  Status lower_operator(int32_t index);
  Status open_layer(Node& node);
  Status close_layer(Node& node);
  Status decode_inputs(const Node& node);
  Status choose_operator(Node& node, const Requirement& requirement);
  Status check_defined(Node& node);
  bool should_fold(const Node& node, OperatorId id) const;

  Loader& loader_;
  const Graph* caller_ = nullptr;
  Subgraph stored_;
  TensorRecord* records_ = nullptr;
  Tables tensors_;
  int32_t index_ = 0;
};

}  // namespace midge
