#include "midge/plan/by_size.h"

#include "midge/base/numeric.h"

namespace midge {
namespace {

constexpr int64_t kCacheLineBytes = 64;

// Adds at most an eighth, or a cache line.
int64_t size_class(uint32_t bytes) {
  int64_t step = kCacheLineBytes;
  while (16 * step <= bytes) step *= 2;
  return round_up<int64_t>(bytes, step);
}

class Shelves {
 public:
  int64_t bytes() const { return bytes_; }

  // Returns the buffer's offset. The shelf that fell free last is the likeliest to be in a cache.
  int64_t put(const Buffer& buffer) {
    const int64_t bytes = size_class(buffer.bytes);
    Shelf* best = nullptr;
    for (Shelf& shelf : Span<Shelf>(shelves_, lesser(count_, kRemembered))) {
      if (shelf.bytes != bytes || shelf.busy_until >= buffer.first) continue;
      if (best == nullptr || shelf.busy_until > best->busy_until) best = &shelf;
    }
    if (best == nullptr) {
      best = &shelves_[count_++ % kRemembered];
      *best = {bytes_, bytes, 0};
      bytes_ += bytes;
    }
    best->busy_until = buffer.last;
    return best->offset;
  }

 private:
  struct Shelf {
    int64_t offset;
    int64_t bytes;
    int32_t busy_until;
  };
  // Older shelves are not used again, which keeps the time linear.
  static constexpr size_t kRemembered = 256;

  Shelf shelves_[kRemembered];
  size_t count_ = 0;
  int64_t bytes_ = 0;
};

int64_t shelve(Span<Buffer> buffers, bool moves) {
  Shelves shelves;
  for (Buffer& buffer : buffers) {
    if (!buffer.is_used()) continue;
    const int64_t offset = shelves.put(buffer);
    if (moves) buffer.offset = static_cast<int32_t>(offset);
  }
  return shelves.bytes();
}

}  // namespace

int64_t plan_buffers_by_size(Span<Buffer> buffers, int64_t most_bytes) {
  return shelve(buffers, false) <= most_bytes ? shelve(buffers, true) : 0;
}

}  // namespace midge
