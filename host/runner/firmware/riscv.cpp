// Start-up, faults and the instruction counter on QEMU's RISC-V virt board.
#include "firmware/bare_metal.h"
#include "firmware/board.h"

// Control registers are an extension that -march=rv32imc does not name.
#define WITH_CSRS(code) ".option push\n.option arch, +zicsr\n" code "\n.option pop\n"

asm(WITH_CSRS(R"(
  .pushsection .boot, "ax"
  .global board_reset
board_reset:
  la sp, board_stack_top
  la tp, board_thread_block
  la t0, 1f
  csrw mtvec, t0
  j board_start

  .balign 4
1:
  la sp, board_stack_top
  csrr a0, mcause
  csrr a1, mepc
  j board_report_fault
  .popsection
)"));

extern "C" [[noreturn]] void board_start() { board::start(); }

extern "C" [[noreturn]] void board_report_fault(uint32_t cause, uint32_t pc) {
  if (cause == 2) board::fault("an illegal instruction", pc);
  if (cause == 0 || cause == 4 || cause == 6) board::fault("an unaligned access", pc);
  if (cause == 1 || cause == 5 || cause == 7) board::fault("an access to a bad address", pc);
  board::fault("a trap", pc);
}

namespace board {

intptr_t semihost(uintptr_t operation, const void* parameters) {
  register uintptr_t a0 asm("a0") = operation;
  register const void* a1 asm("a1") = parameters;
  // The emulator looks for exactly these three uncompressed instructions, within one page.
  asm volatile(
      ".balign 16\n.option push\n.option norvc\n"
      "slli x0, x0, 0x1f\n ebreak\n srai x0, x0, 7\n"
      ".option pop"
      : "+r"(a0)
      : "r"(a1)
      : "memory");
  return static_cast<intptr_t>(a0);
}

uint64_t count() {
  uint32_t high = 0;
  uint32_t low = 0;
  uint32_t high_again = 0;
  do {
    asm volatile(WITH_CSRS("csrr %0, minstreth\n csrr %1, minstret\n csrr %2, minstreth")
                 : "=r"(high), "=r"(low), "=r"(high_again));
  } while (high != high_again);
  return uint64_t{high} << 32 | low;
}

}  // namespace board
