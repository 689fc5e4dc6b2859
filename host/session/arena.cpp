#include "arena.h"

#include <algorithm>
#include <new>

#include "midge/base/limits.h"
#include "midge/error.h"

namespace midge::host {

void Arena::grow_until(size_t model_bytes, const std::function<size_t(Span<uint8_t>)>& attempt) {
  // Pages that are never touched cost nothing, so a generous guess saves most models a second load.
  size_t size = std::min<size_t>(3 * model_bytes + (4 << 20), kMaxBytes);
  for (;;) {
    const size_t blocks = (size + sizeof(Block) - 1) / sizeof(Block);
    blocks_.reset();
    blocks_.reset(new (std::nothrow) Block[blocks]);
    if (!blocks_) {
      throw Error("The model needs " + std::to_string(size) +
                  " bytes of memory, which are not to be had.");
    }
    const size_t wanted =
        attempt({reinterpret_cast<uint8_t*>(blocks_.get()), blocks * sizeof(Block)});
    if (wanted == 0) return;
    if (size >= kMaxBytes) {
      throw Error("The model passes midge's limit of " + std::to_string(kMaxBytes) +
                  " bytes of arena.");
    }
    size = wanted > size ? wanted : std::min<size_t>(4 * size, kMaxBytes);
  }
}

}  // namespace midge::host
