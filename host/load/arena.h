#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "load/interop.h"
#include "midge/error.h"
#include "midge/loader/loaded_model.h"

namespace midge::host {

// An aligned arena on the heap, which grows until a load fits.
class Arena {
 public:
  // Calls `attempt`, which loads the model into `loaded` with the arena that it is given, until
  // that is large enough. Throws Error, with the load's explanation, if it fails in another way.
  void load(Bytes model, const LoadedModel& loaded,
            const std::function<Status(Span<uint8_t>)>& attempt);

  bool empty() const { return !blocks_; }

 private:
  struct alignas(16) Block {
    uint8_t bytes[16];
  };

  Span<uint8_t> allocate(size_t bytes);

  std::unique_ptr<Block[]> blocks_;
};

// For any plan of more than kMaxBytes.
Error arena_past_limit();

}  // namespace midge::host
