// The memory that Vela planned. A command stream finds its tensors at fixed offsets from the
// scratch tensor, and may overwrite every byte of it that Vela took to be free.
//
// The area is one of midge's buffers, and all ethos-u layers of a signature's graph share it. The
// tensors of the CPU's layers move into it too, which saves their memory and any copying, under
// one rule: a tensor lies either where Vela put it, or outside the area.
//
// Where Vela's lifetimes cannot be relied on, a layer has an area to itself, and copies its tensors
// in and out: in a called subgraph, under a Placement, which may reorder the layers, and once
// CIRCULAR_BUFFER has taken the loader's sequel. The shared area is then never written again.
#pragma once

#include <stdint.h>

#include "midge/loader/node.h"
#include "midge/model/offline_plan.h"

namespace midge {

// Some bytes of the area.
struct Stretch {
  uint32_t offset = 0;
  uint32_t bytes = 0;

  uint32_t end() const { return offset + bytes; }
  bool contains(Stretch inner) const { return inner.offset >= offset && inner.end() <= end(); }
  bool overlaps(Stretch other) const { return offset < other.end() && other.offset < end(); }
};

class EthosUArea {
 public:
  explicit EthosUArea(Node& node);

  // Checks the plan, and gives the node an area with these two tensors in it.
  Status open(Operand scratch, Operand fast_scratch);

  Memory whole() const { return whole_; }
  Memory part(Stretch stretch) const { return node_.view(whole_, stretch.offset, stretch.bytes); }
  Stretch planned(Operand tensor) const;

  // Fails unless Vela put a tensor of this size within the scratch tensor.
  Status expect_addressable(Operand tensor) const;
  // These two copy only if they must. The output is defined already.
  Status bring_in(Operand input) const;
  Status take_out(Operand output) const;

 private:
  static Status settle_outputs(Node& node);

  void rejoin();
  Status check_plan() const;
  Status damaged(Operand tensor) const;
  void adopt_earlier_tensors() const;
  Status settle(StoredOperator layer, Operand output) const;

  bool holds(Operand tensor) const;
  bool has_room_for(Operand tensor) const;
  bool may_move_in(StoredOperator layer, Operand tensor) const;
  bool shares_a_buffer(StoredOperator layer, Operand output) const;
  void move_in(Operand tensor) const;

  Node& node_;
  OfflinePlan plan_;
  Memory whole_;
  Stretch scratch_;
  bool is_shared_ = false;
};

// Whether a tensor has the shape that Vela saw. The file may leave out axes of size 1.
bool has_stored_shape(Operand tensor);

}  // namespace midge
