#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/types/span.h"

// What a program can ask of the board that it runs on, emulated or not.
namespace board {

// Instructions executed so far on a bare-metal board. For the others, see Counter in target.h.
uint64_t count();

void print(const char* text);

// A file in the program's folder on the host. It stays open until the program ends.
class File {
 public:
  enum class Mode : uint8_t { kRead, kWrite };

  File(const char* name, Mode mode);

  // These return whether all `size` bytes were transferred.
  bool read(void* data, size_t size) const;
  bool write(const void* data, size_t size) const;

 private:
  intptr_t handle_;
};

// The RAM that the program does not otherwise use, aligned to 16 bytes.
midge::Span<uint8_t> free_memory();

}  // namespace board
