// What printf(), malloc() and exit() need from a bare-metal board.
#include <stddef.h>
#include <stdio.h>

#include "firmware/bare_metal.h"
#include "firmware/board.h"

namespace {

int write_console(const char* data, int size) {
  static const board::File console(":tt", board::File::Mode::kWrite);
  return console.write(data, size) ? size : -1;
}

void* grow_heap(ptrdiff_t bytes) {
  static size_t used = 0;
  const midge::Span<uint8_t> heap = board::free_memory();
  if (used + bytes > heap.size()) return reinterpret_cast<void*>(-1);
  used += bytes;
  return heap.data() + used - bytes;
}

}  // namespace

#ifdef __PICOLIBC__
static int put(char c, FILE* /*file*/) { return write_console(&c, 1); }
#ifdef __clang__  // picolibc's macro leaves a field out.
#pragma clang diagnostic ignored "-Wmissing-field-initializers"
#endif
static FILE console = FDEV_SETUP_STREAM(put, nullptr, nullptr, _FDEV_SETUP_WRITE);
FILE* const stdout = &console;
FILE* const stderr = &console;
#endif

extern "C" {

void _exit(int status) { board::exit(status); }

#ifdef __PICOLIBC__

void* sbrk(ptrdiff_t bytes) { return grow_heap(bytes); }
int getpid() { return 1; }
int kill(int /*process*/, int signal) { board::exit(128 + signal); }

#else

// Unbuffered, so that a fault loses nothing that was printed before it.
[[gnu::constructor]] static void unbuffer() { setvbuf(stdout, nullptr, _IONBF, 0); }

int _write(int /*file*/, const char* data, int size) { return write_console(data, size); }
void* _sbrk(ptrdiff_t bytes) { return grow_heap(bytes); }
int _getpid() { return 1; }
int _kill(int /*process*/, int signal) { board::exit(128 + signal); }
int _close() { return -1; }
int _fstat() { return -1; }
int _isatty() { return 1; }
int _lseek() { return -1; }
int _read() { return -1; }
void _fini() {}

#if defined(__arm__) && !defined(__ARM_FEATURE_UNALIGNED)
// A program that is built with -mno-unaligned-access is held to it. newlib's memcpy() is not.
[[gnu::constructor]] static void trap_unaligned_access() {
  *reinterpret_cast<volatile uint32_t*>(0xe000ed14) |= 1U << 3;  // UNALIGN_TRP in the CCR.
}

void* memcpy(void* to, const void* from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) static_cast<char*>(to)[i] = static_cast<const char*>(from)[i];
  return to;
}
#endif

#endif

}  // extern "C"
