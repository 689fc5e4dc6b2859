// Buffers that notice stray accesses. Each has sentinel bytes on both sides, which show writes.
// Under an operating system most also touch an unmapped page, which shows reads.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/random.h"

#if defined(__unix__) || defined(__APPLE__)
#include <sys/mman.h>
#define MIDGE_TEST_HOSTED 1
#else
#define MIDGE_TEST_HOSTED 0
#endif

namespace midge::test {

constexpr bool kHosted = MIDGE_TEST_HOSTED;

// Hands out buffers, and takes them all back when it is destroyed. Instances nest like a stack.
class Memory {
 public:
  // Bytes of all ones are NaNs, which spoil a float sum even when they are multiplied by zero.
  explicit Memory(Random& random)
      : random_(random),
        first_(count),
        sentinel_(random.one_in(2) ? 0xFF : static_cast<uint8_t>(random.bits())) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { count = first_; }

  // Filled with the sentinel, and often no better aligned than was asked for.
  void* bytes(int64_t size, size_t alignment) {
    const Buffer buffer = place(static_cast<size_t>(size), alignment);
    memset(buffer.low, sentinel_, buffer.high - buffer.low);
    buffers[count++] = buffer;
    end_ = count;
    return buffer.begin;
  }
  template <class T>
  T* array(int64_t length) {
    return static_cast<T*>(bytes(length * int64_t{sizeof(T)}, sizeof(T)));
  }
  void* copy_bytes(const void* source, int64_t size, size_t alignment) {
    if (source == nullptr) return nullptr;
    return memcpy(bytes(size, alignment), source, static_cast<size_t>(size));
  }
  template <class T>
  T* copy(const T* source, int64_t length) {
    return static_cast<T*>(copy_bytes(source, length * int64_t{sizeof(T)}, sizeof(T)));
  }

  bool guards_hold() const {
    for (int i = first_; i < end_; ++i) {
      const Buffer& b = buffers[i];
      if (untouched(b.low, b.begin) && untouched(b.end, b.high)) continue;
      printf("  a write fell %s a buffer of %ld bytes\n",
             untouched(b.low, b.begin) ? "after" : "before", static_cast<long>(b.end - b.begin));
      return false;
    }
    return true;
  }

 private:
  // The sentinels fill [low, begin) and [end, high).
  struct Buffer {
    uint8_t* low;
    uint8_t* begin;
    uint8_t* end;
    uint8_t* high;
  };
  static constexpr int kMostBuffers = 24;
  static constexpr size_t kMargin = 128;

  static void require(bool has_room) {
    if (has_room) return;
    printf("FAILED: the test has run out of memory\n");
    exit(1);
  }

  bool untouched(const uint8_t* from, const uint8_t* to) const {
    while (from != to && *from == sentinel_) ++from;
    return from == to;
  }

#if MIDGE_TEST_HOSTED
  Buffer place(size_t size, size_t alignment) {
    constexpr size_t kSlot = size_t{4} << 20;
    constexpr size_t kFence = size_t{64} << 10;  // A multiple of every page size.
    static uint8_t* slots[kMostBuffers];
    require(count < kMostBuffers && size + 4 * kMargin <= kSlot);
    uint8_t*& slot = slots[count];
    if (slot == nullptr) {
      void* map = mmap(nullptr, kSlot + 2 * kFence, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
      require(map != MAP_FAILED);
      slot = static_cast<uint8_t*>(map) + kFence;
      require(mprotect(slot, kSlot, PROT_READ | PROT_WRITE) == 0);
    }
    const size_t misaligned = kMargin + random_.between(0, 63) / alignment * alignment;
    const size_t last = (kSlot - size) / alignment * alignment;
    const size_t offset = random_.pick<size_t>({0, misaligned, last, last});
    return {slot + offset - lesser(offset, kMargin), slot + offset, slot + offset + size,
            slot + lesser(offset + size + kMargin, kSlot)};
  }
#else
  Buffer place(size_t size, size_t alignment) {
    alignas(16) static uint8_t pool[400 << 10];
    const size_t used = count == 0 ? 0 : round_up<size_t>(buffers[count - 1].high - pool, 16);
    // A third are aligned to 16 bytes, for which some kernels have loops of their own.
    const size_t misalignment = greater<int32_t>(random_.between(-7, 15), 0);
    const size_t offset = used + kMargin + misalignment / alignment * alignment;
    require(count < kMostBuffers && offset + size + kMargin <= sizeof(pool));
    return {pool + used, pool + offset, pool + offset + size, pool + offset + size + kMargin};
  }
#endif

  static inline Buffer buffers[kMostBuffers];
  static inline int count;

  Random& random_;
  int first_;
  int end_ = 0;
  uint8_t sentinel_;
};

}  // namespace midge::test
