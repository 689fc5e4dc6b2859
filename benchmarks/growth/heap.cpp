#include "heap.h"

#include <malloc.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <new>

namespace {

size_t held = 0;
size_t peak = 0;

}  // namespace

// The other forms of both operators call these.
void* operator new(size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  held += malloc_usable_size(block);
  peak = std::max(peak, held);
  return block;
}

void operator delete(void* block) noexcept {
  held -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

void midge::growth::keep_heap_warm() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

size_t midge::growth::peak_heap_bytes(const std::function<void()>& work) {
  const size_t before = peak = held;
  work();
  return peak - before;
}
