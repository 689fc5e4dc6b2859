#include "analysis/arena.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "analysis/error.h"
#include "midge/base/limits.h"

namespace midge::host {

void Arena::grow_until(size_t model_bytes, const std::function<size_t(Span<uint8_t>)>& attempt) {
  // Pages that are never touched cost nothing, so a generous guess saves most models a second load.
  size_t size = std::min<size_t>(3 * model_bytes + (4 << 20), kMaxBytes);
  for (;;) {
    const size_t blocks = (size + sizeof(Block) - 1) / sizeof(Block);
    blocks_.reset();
    blocks_.reset(new (std::nothrow) Block[blocks]);
    if (!blocks_) {
      throw Error(
          fmt::format("The model needs {} bytes of memory, which are not to be had.", size));
    }
    const size_t wanted =
        attempt({reinterpret_cast<uint8_t*>(blocks_.get()), blocks * sizeof(Block)});
    if (wanted == 0) return;
    if (size >= kMaxBytes) {
      throw Error(fmt::format("The model passes midge's limit of {} bytes of arena.", kMaxBytes));
    }
    size = wanted > size ? wanted : std::min<size_t>(4 * size, kMaxBytes);
  }
}

}  // namespace midge::host
