// The course of Placement::place(), and what can be asked afterwards.
#include "midge/placement.h"

#include "midge/accelerator.h"
#include "midge/base/limits.h"
#include "midge/base/numeric.h"
#include "midge/loader/requirement.h"
#include "midge/offload/schedule.h"

namespace midge {
namespace {

struct Extents {
  uint64_t layers = 0;  // Of all subgraphs.
  int32_t most_layers = 0;
  int32_t most_tensors = 0;
};

Extents extents_of(const Model& model) {
  Extents extents;
  for (int32_t i = 0; i < model.subgraph_count(); ++i) {
    const Subgraph graph = model.subgraph(i);
    extents.layers += graph.operator_count();
    extents.most_layers = greater(extents.most_layers, graph.operator_count());
    extents.most_tensors = greater(extents.most_tensors, graph.tensor_count());
  }
  return extents;
}

File file_of(Span<const uint8_t> model) {
  const bool is_usable = model.data() != nullptr && model.size() <= kMaxBytes;
  return {model.data(), is_usable ? static_cast<uint32_t>(model.size()) : 0, false};
}

bool all_within(Vector<int32_t> tensors, int32_t least, int32_t count) {
  for (int32_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i] < least || tensors[i] >= count) return false;
  }
  return true;
}

// A schedule indexes its arrays with what the file says.
bool is_sound(const Model& model) {
  if (model.subgraph_count() == 0 || model.subgraph_count() > kMaxSubgraphs) return false;
  if (extents_of(model).layers >= kMaxOperators) return false;
  for (int32_t index = 0; index < model.subgraph_count(); ++index) {
    const Subgraph graph = model.subgraph(index);
    const int32_t count = graph.tensor_count();
    if (!all_within(graph.outputs(), 0, count)) return false;
    for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
      const StoredOperator op = graph.op(layer);
      if (!all_within(op.inputs(), -1, count) || !all_within(op.outputs(), 0, count)) return false;
    }
  }
  return true;
}

template <class T>
T* carve(uint8_t*& next, uint64_t count) {
  void* start = next;
  next += count * sizeof(T);
  return static_cast<T*>(start);
}

// CIRCULAR_BUFFER ends an invocation early, so which layers come before it is part of the result.
bool depends_on_order(const Model& model, const Subgraph& graph) {
  for (int32_t layer = 0; layer < graph.operator_count(); ++layer) {
    if (compare(model.operator_id(graph.op(layer)), "CIRCULAR_BUFFER") == 0) return true;
  }
  return false;
}

const char* default_reason(const Schedule& schedule, int32_t layer, bool is_offered) {
  if (!schedule.is_reached) return "its subgraph is not used";
  if (!is_offered) return "its subgraph has a CIRCULAR_BUFFER, which fixes the order of layers";
  return schedule.has_side_effects(layer) ? "control flow and resource variables need the CPU"
                                          : "no accelerator claimed it";
}

}  // namespace

size_t Placement::workspace_bytes(Span<const uint8_t> model) {
  const File file = file_of(model);
  const Extents extents = extents_of(Model(file));
  const uint64_t bytes = alignof(Schedule) - 1 +
                         uint64_t{sizeof(Schedule)} * Model(file).subgraph_count() +
                         (sizeof(LayerPlace) + sizeof(int32_t)) * extents.layers +
                         uint64_t{sizeof(int32_t)} * (extents.most_layers + extents.most_tensors);
  return static_cast<size_t>(lesser<uint64_t>(bytes, SIZE_MAX));
}

Status Placement::place(Span<const uint8_t> model, Span<Accelerator* const> accelerators,
                        Span<uint8_t> workspace, Fallback fallback, const char* signature) {
  file_ = file_of(model);
  schedules_ = {};
  culprit_ = nullptr;
  const Model view(file_);
  status_ = lay_out(view, workspace);
  if (status_ == Status::kOk) status_ = mark_reached(view, signature);
  if (status_ == Status::kOk) status_ = offer(view, accelerators);
  if (status_ == Status::kOk) status_ = judge(accelerators, fallback);
  // A part that could not be read may have looked like any other fault.
  if (file_.damaged) status_ = Status::kMalformedModel;
  return status_;
}

Status Placement::lay_out(const Model& model, Span<uint8_t> workspace) {
  MIDGE_REQUIRE(Model::has_identifier(file_) && is_sound(model), Status::kMalformedModel);
  MIDGE_REQUIRE(workspace.size() >= workspace_bytes({file_.data, file_.size}),
                Status::kArenaTooSmall);
  const Extents extents = extents_of(model);
  uint8_t* next = workspace.data();
  next += (0 - reinterpret_cast<uintptr_t>(next)) % alignof(Schedule);
  const auto count = static_cast<size_t>(model.subgraph_count());
  schedules_ = {carve<Schedule>(next, count), count};
  Schedule::Arrays arrays = {
      carve<LayerPlace>(next, extents.layers), carve<int32_t>(next, extents.layers),
      carve<int32_t>(next, extents.most_layers), carve<int32_t>(next, extents.most_tensors)};
  for (int32_t i = 0; i < model.subgraph_count(); ++i) {
    schedules_[i] = Schedule(model, i, arrays);
    arrays.places += schedules_[i].order().size();
    arrays.order += schedules_[i].order().size();
  }
  return Status::kOk;
}

Status Placement::mark_reached(const Model& model, const char* signature) {
  // The load reports a subgraph that does not exist.
  const auto reach = [&](int32_t subgraph) {
    if (subgraph >= 0 && subgraph < model.subgraph_count()) schedules_[subgraph].is_reached = true;
  };
  if (signature != nullptr) {
    MIDGE_REQUIRE(model.find_signature(signature) >= 0, Status::kBadArgument);
    reach(model.find_signature(signature));
  } else {
    reach(0);
    for (int32_t i = 0; i < model.signature_count(); ++i) reach(model.signature(i).subgraph());
  }
  for (int depth = 0; depth < kMaxNesting && schedules_.size() > 1; ++depth) {
    for (const Schedule& schedule : schedules_) {
      if (!schedule.is_reached) continue;
      for (const int32_t layer : schedule.order()) {
        const StoredOperator op = schedule.graph().op(layer);
        const Callees callees = callees_of(model.operator_id(op));
        for (int i = 0; i < callees.count; ++i)
          reach(op.options().get<int32_t>(callees.first_option + i));
      }
    }
  }
  return Status::kOk;
}

Status Placement::offer(const Model& model, Span<Accelerator* const> accelerators) {
  for (Schedule& schedule : schedules_) {
    const bool is_offered = schedule.is_reached && !depends_on_order(model, schedule.graph());
    for (const int32_t layer : schedule.order()) {
      schedule.place(layer).reason = default_reason(schedule, layer, is_offered);
    }
    if (!is_offered) continue;
    for (Accelerator* accelerator : accelerators) {
      Claims claims(model, schedule, *accelerator);
      failure_ = accelerator->claim(claims);
      if (failure_ == nullptr) continue;
      culprit_ = accelerator;
      return Status::kAcceleratorFailed;
    }
  }
  return Status::kOk;
}

Status Placement::judge(Span<Accelerator* const> accelerators, Fallback fallback) {
  if (fallback == Fallback::kFull) return Status::kOk;
  for (const Accelerator* accelerator : accelerators) {
    if (count_layers_on(accelerator) > 0) continue;
    culprit_ = accelerator;
    return Status::kNotAccelerated;
  }
  const bool is_enough = fallback == Fallback::kPartial || count_layers_on(nullptr) == 0;
  return is_enough ? Status::kOk : Status::kNotAccelerated;
}

int32_t Placement::count_layers_on(const Accelerator* accelerator) const {
  int32_t count = 0;
  for (const Schedule& schedule : schedules_) {
    for (const int32_t layer : schedule.order()) {
      if (schedule.is_reached && schedule.place(layer).accelerator == accelerator) ++count;
    }
  }
  return count;
}

LayerPlace Placement::where(Layer layer) const {
  const bool exists = static_cast<size_t>(layer.subgraph) < schedules_.size() &&
                      schedules_[layer.subgraph].has_layer(layer.index);
  const bool is_known = exists && (status_ == Status::kOk || status_ == Status::kNotAccelerated);
  return is_known ? schedules_[layer.subgraph].place(layer.index)
                  : LayerPlace{nullptr, "no such layer has been placed", Schedule::kOnCpu};
}

bool Placement::covers_requirement(const PlacementHooks& self, const Requirement& requirement) {
  const auto& placement = static_cast<const Placement&>(self);
  const Model model(placement.file_);
  bool is_taken = false;
  for (const Schedule& schedule : placement.schedules_) {
    if (!schedule.is_reached) continue;
    for (const int32_t layer : schedule.order()) {
      const Requirement own = requirement_of(model, schedule.graph(), schedule.graph().op(layer));
      if (compare(own.id, requirement.id) != 0 || own.scheme != requirement.scheme) continue;
      if (schedule.place(layer).accelerator == nullptr) return false;
      is_taken = true;
    }
  }
  return is_taken;
}

}  // namespace midge
