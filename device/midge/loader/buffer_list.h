// Collects the buffers of a model with their lifetimes, as its steps are added one by one.
#pragma once

#include <stdint.h>

#include "midge/loader/load_memory.h"
#include "midge/loader/ref.h"
#include "midge/loader/step.h"
#include "midge/plan/planner.h"

namespace midge {

// Where a view lies: in which whole buffer, and how far into it.
struct Place {
  int32_t buffer;
  uint32_t offset;
};

class BufferList {
 public:
  explicit BufferList(LoadMemory& memory) : memory_(memory) {}

  // These two give absent memory once the arena is exhausted.
  Memory add(uint32_t bytes);
  Memory view(Memory whole, uint32_t offset, uint32_t bytes);

  // Moves `part` into `whole`, so that whatever writes it writes there. Returns false if it cannot
  // move, or if `whole` would have to exist for too long.
  bool embed(Memory part, Memory whole, uint32_t offset);

  // Makes a whole buffer another name for the bytes at `target`, which stays alive for its steps.
  void merge(Memory buffer, Memory target);
  // Merges `result` into `variable` if the step that first wrote it read `variable` for the last
  // time, and may work in place. Returns whether it did.
  bool compute_in_place(Memory result, Memory variable);

  // Keeps a buffer from being embedded: it is written more than once, or the user sees it.
  void pin(Memory memory);

  // Has the plan give each buffer whole cache lines, for an NPU whose driver invalidates them.
  void take_cache_lines() { takes_cache_lines_ = true; }
  bool takes_cache_lines() const { return takes_cache_lines_; }

  Place place_of(Memory memory) const;
  uint32_t bytes_of(int32_t buffer) const { return at(buffer).bytes; }

  // The number of the next step.
  int32_t now() const { return now_; }

  // Counts a step that uses these operands.
  void add_step(const KernelInfo& kernel, const void* params, const Memory* operands);
  // Keeps memory alive at the next step, whether that uses it or not.
  void touch(Memory memory);
  // Has a buffer hold a value from an earlier step on.
  void keep_from(Memory buffer, int32_t step) { at(place_of(buffer).buffer).first = step; }
  // Lets a step pass in which only what was touched is alive.
  void tick() { ++now_; }

  // Places the buffers and returns their block's size. Nothing can be added afterwards.
  // The planner works in `spare` if that is enough.
  int64_t plan(bool apart, Span<int32_t> spare);
  // After plan(): the buffers, for another planner to move.
  Span<Buffer> planned() const { return {oldest_, static_cast<size_t>(count_)}; }
  // After plan(): where a Ref of any region now points.
  Ref resolve(Ref ref) const;

 private:
  // A view is never "used": its heir is the buffer that it lies in, at its offset.
  static bool is_view(const Buffer& buffer) { return buffer.last == kViewMark; }
  static constexpr int32_t kViewMark = -2;
  // Before the plan, the offset of a whole buffer says whether it is pinned.
  static constexpr int32_t kPinnedMark = 1;

  MIDGE_ALWAYS_INLINE Buffer& at(int32_t id) const { return oldest_[id * direction_]; }
  Place place_of(int32_t id) const;
  void offer_overlap(const KernelInfo& kernel, const void* params, const Memory* operands);

  LoadMemory& memory_;
  Buffer* oldest_ = nullptr;
  int32_t direction_ = -1;  // The list grows downwards, and plan() turns it round.
  int32_t count_ = 0;
  int32_t now_ = 0;
  bool takes_cache_lines_ = false;
};

}  // namespace midge
