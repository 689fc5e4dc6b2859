// The board interface without an operating system. The emulator does the input and output.
#include "firmware/bare_metal.h"

#include "firmware/board.h"
#include "firmware/hex.h"

// From bare_metal.ld.
using Constructor = void (*)();
extern "C" const Constructor board_constructors_begin[], board_constructors_end[];
extern "C" uint8_t board_free_begin[], board_free_end[];

// C++ forbids a call to main() by that name.
extern "C" int program_main() asm("main");

namespace board {
namespace {

uintptr_t word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

size_t length(const char* text) {
  const volatile char* end = text;  // Or the compiler links strlen() for it.
  while (*end != '\0') ++end;
  return end - text;
}

void write_text(const File& file, const char* text) { file.write(text, length(text)); }

}  // namespace

File::File(const char* name, Mode mode) {
  const uintptr_t parameters[] = {word(name), mode == Mode::kRead ? kReadBinary : kWriteBinary,
                                  length(name)};
  handle_ = semihost(kSysOpen, parameters);
}

bool File::read(void* data, size_t size) const {
  const uintptr_t parameters[] = {static_cast<uintptr_t>(handle_), word(data), size};
  return size == 0 || semihost(kSysRead, parameters) == 0;
}

bool File::write(const void* data, size_t size) const {
  const uintptr_t parameters[] = {static_cast<uintptr_t>(handle_), word(data), size};
  return size == 0 || semihost(kSysWrite, parameters) == 0;
}

void print(const char* text) {
  static const File console(kConsole, File::Mode::kWrite);
  write_text(console, text);
}

midge::Span<uint8_t> free_memory() {
  return {board_free_begin, word(board_free_end) - word(board_free_begin)};
}

// The emulator loads .data and clears .bss in place, so only the constructors are left.
void start() {
  for (const Constructor* at = board_constructors_begin; at != board_constructors_end; ++at) {
    (*at)();
  }
  exit(program_main());
}

void exit(int status) {
  constexpr uintptr_t kApplicationExit = 0x20026;
  const uintptr_t parameters[] = {kApplicationExit, static_cast<uintptr_t>(status)};
  for (;;) semihost(kSysExitExtended, parameters);
}

void fault(const char* cause, uint32_t pc) {
  const File report("fault.txt", File::Mode::kWrite);
  write_text(report, cause);
  write_text(report, "\n");
  write_text(report, Hex(pc).text());
  exit(1);
}

}  // namespace board
