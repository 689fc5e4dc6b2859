// For writing your own accelerator backend: see docs/accelerators.md. Node is in custom.h.
#pragma once

#include <stdint.h>

#include "midge/model/model.h"
#include "midge/placement.h"

namespace midge {

// Layers that an accelerator runs in one call, and the tensors that cross their border.
struct Partition {
  int32_t subgraph;
  int32_t index;                // From 0 in each subgraph, in the order that they were formed.
  Span<const int32_t> layers;   // Each comes after those that it reads.
  Span<const int32_t> inputs;   // Constants included, in ascending order.
  Span<const int32_t> outputs;  // In ascending order.
};

// The layers of one subgraph, as they are offered to an accelerator. Shapes are still the file's.
class Claims {
 public:
  int32_t subgraph_index() const;
  const Subgraph& subgraph() const;
  const Model& model() const { return model_; }

  // False for a layer that is taken already, or that only the CPU can run, such as a WHILE.
  bool is_offered(int32_t layer) const;

  // Takes those of `layers` that are offered, in as few partitions as their neighbours allow.
  // Layers of separate calls never share a partition.
  void take(Span<const int32_t> layers);
  // Takes each offered layer for which `refusal(layer)` gives null. Any other result is its reason.
  template <class Refusal>
  void take_unless(Refusal refusal) {
    for (int32_t layer = 0; layer < subgraph().operator_count(); ++layer) {
      if (!is_offered(layer)) continue;
      const char* reason = refusal(layer);
      reason != nullptr ? decline(layer, reason) : mark(layer);
    }
    take({});
  }
  // Says why a layer is left, in words that outlive the placement: "it has a dilation".
  void decline(int32_t layer, const char* reason);

  // --- For midge's own backends

  const Schedule& schedule() const { return schedule_; }
  // What take() would make of the schedule, in arrays with an element for each layer.
  Schedule preview(Span<const int32_t> layers, LayerPlace* places, int32_t* order) const;

 private:
  friend class Placement;

  Claims(const Model& model, Schedule& schedule, Accelerator& accelerator)
      : model_(model), schedule_(schedule), accelerator_(accelerator) {}

  void mark(int32_t layer);

  const Model& model_;
  Schedule& schedule_;
  Accelerator& accelerator_;
};

// A backend. claim() and invoke() return null, or else words on why the device failed.
class Accelerator {
 public:
  virtual const char* name() const = 0;

  // Called by Placement::place(), once for each subgraph that can run.
  virtual const char* claim(Claims& claims) = 0;

  // Called by each load, perhaps several times. The node's operands are the partition's, and the
  // inputs have their true shapes. Define each output, as an operator does, and emit nothing.
  virtual Status prepare(const Partition& partition, Node& node, uint32_t& scratch_bytes) = 0;

  // `memory` is each input, each output, then the scratch. Of the inputs, only variables may be
  // written. Tensors are aligned to their elements, and the scratch to 16 bytes.
  virtual const char* invoke(const Partition& partition, Span<void* const> memory) = 0;

 protected:
  ~Accelerator() = default;
};

}  // namespace midge
