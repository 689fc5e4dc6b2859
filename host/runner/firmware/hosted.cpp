// The board interface under an operating system.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "firmware/board.h"

#ifdef BOARD_TRACED
// The host counts the instructions between this function's appearances in the emulator's trace.
// Aligned so that it lies within a page, where the emulator makes a single block of it.
extern "C" [[gnu::noipa, gnu::aligned(64)]] uint64_t board_trace_mark() {
  static uint64_t marks = 0;
  return marks++;
}
#endif

namespace board {
namespace {

FILE* stream(intptr_t handle) {
  return reinterpret_cast<FILE*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

uint64_t count() {
#ifdef BOARD_TRACED
  return board_trace_mark();
#else
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1000000000 + now.tv_nsec;
#endif
}

void print(const char* text) { fputs(text, stdout); }

File::File(const char* name, Mode mode)
    : handle_(reinterpret_cast<intptr_t>(fopen(name, mode == Mode::kRead ? "rb" : "wb"))) {}

bool File::read(void* data, size_t size) const {
  return handle_ != 0 && fread(data, 1, size, stream(handle_)) == size;
}

bool File::write(const void* data, size_t size) const {
  return handle_ != 0 && fwrite(data, 1, size, stream(handle_)) == size;
}

midge::Span<uint8_t> free_memory() {
  constexpr size_t kBytes = size_t{1} << 30;  // Only the pages that are touched cost anything.
  static auto* const memory = static_cast<uint8_t*>(malloc(kBytes));
  return {memory, memory != nullptr ? kBytes : 0};
}

}  // namespace board
