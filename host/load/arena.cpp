#include "load/arena.h"

#include <algorithm>
#include <new>
#include <string>

#include "midge/base/limits.h"
#include "midge/loader/load.h"

namespace midge::host {

void Arena::load(Bytes model, const LoadedModel& loaded,
                 const std::function<Status(Span<uint8_t>)>& attempt) {
  // Pages that are never touched cost nothing, so a generous guess saves most models a second load.
  size_t size = std::min<size_t>(3 * model.size() + (4 << 20), kMaxBytes);
  Status status = attempt(allocate(size));
  while (status == Status::kArenaTooSmall) {
    if (size >= kMaxBytes) throw arena_past_limit();
    // A load that stops early cannot name the size that it needs.
    size = loaded.arena_bytes > size ? loaded.arena_bytes : std::min<size_t>(4 * size, kMaxBytes);
    status = attempt(allocate(size));
  }
  if (status == Status::kOk) return;
  throw Error(collect_text([&](auto write, void* text) { explain_error(loaded, write, text); }));
}

Span<uint8_t> Arena::allocate(size_t bytes) {
  const size_t blocks = (bytes + sizeof(Block) - 1) / sizeof(Block);
  blocks_.reset();  // So that the old and the new never exist together.
  blocks_.reset(new (std::nothrow) Block[blocks]);
  if (!blocks_) {
    throw Error("The model needs " + std::to_string(bytes) +
                " bytes of memory, which are not to be had. Free some, or use smaller inputs.");
  }
  return {reinterpret_cast<uint8_t*>(blocks_.get()), blocks * sizeof(Block)};
}

Error arena_past_limit() {
  return Error("The model passes midge's limit of " + std::to_string(kMaxBytes) +
               " bytes of arena. Use smaller inputs.");
}

}  // namespace midge::host
