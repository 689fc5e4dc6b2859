// Shares a model out between accelerators and the CPU: see docs/accelerators.md.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/interpreter.h"
#include "midge/loader/placement_hooks.h"

namespace midge {

class Accelerator;
class Model;
class Schedule;
class TextWriter;

// How much of a model may stay on the CPU.
enum class Fallback : uint8_t {
  kNone,     // Nothing.
  kPartial,  // Some of it, but each accelerator must take something.
  kFull,     // All of it.
};

struct LayerPlace {
  Accelerator* accelerator;  // Null for the CPU.
  const char* reason;        // Why it stayed on the CPU, or null if it did not.
  int32_t partition;         // Partition::index, or -1 on the CPU.
};

// Where each layer runs. It is decided once, before any load: see Options::placement.
class Placement : public PlacementHooks {
 public:
  constexpr Placement() : PlacementHooks{&lower_graph, &covers_requirement} {}
  Placement(const Placement&) = delete;
  Placement& operator=(const Placement&) = delete;

  // The size that place() needs: about 20 bytes for each layer and 4 for each tensor on a chip.
  static size_t workspace_bytes(Span<const uint8_t> model);

  // Offers the layers of one signature, or of all, to each accelerator in turn. The model, the
  // accelerators, their list and the workspace must outlive this, and this the loaded model.
  Status place(Span<const uint8_t> model, Span<Accelerator* const> accelerators,
               Span<uint8_t> workspace, Fallback fallback = Fallback::kPartial,
               const char* signature = nullptr);

  // Also known after Status::kNotAccelerated.
  LayerPlace where(Layer layer) const;

  // Says why place() failed and what to do about it.
  void explain(void (*write)(const char* text)) const;
  void explain(void (*write)(void* context, const char* text), void* context) const;

 private:
  static Status lower_graph(PlacementHooks& self, Graph& graph);
  static bool covers_requirement(const PlacementHooks& self, const Requirement& requirement);

  Status lay_out(const Model& model, Span<uint8_t> workspace);
  Status mark_reached(const Model& model, const char* signature);
  Status offer(const Model& model, Span<Accelerator* const> accelerators);
  Status judge(Span<Accelerator* const> accelerators, Fallback fallback);
  int32_t count_layers_on(const Accelerator* accelerator) const;
  void list_cpu_layers(TextWriter& out) const;

  File file_ = {nullptr, 0, false};
  Span<Schedule> schedules_;  // One for each subgraph.
  const Accelerator* culprit_ = nullptr;
  const char* failure_ = nullptr;  // The culprit's words.
  Status status_ = Status::kNotLoaded;
};

}  // namespace midge
