// Start-up, faults and the instruction counter on Arm's MPS2 and MPS3 boards.
#include "firmware/bare_metal.h"
#include "firmware/board.h"

extern "C" uint8_t board_stack_top[];

namespace {

volatile uint32_t& reg(uintptr_t address) {
  return *reinterpret_cast<volatile uint32_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

constexpr uintptr_t kCcr = 0xe000ed14;
constexpr uintptr_t kCfsr = 0xe000ed28;
constexpr uintptr_t kCpacr = 0xe000ed88;
constexpr uintptr_t kFpgaCentiseconds = BOARD_FPGA_ADDRESS + 0x14;
constexpr uintptr_t kFpgaTicks = BOARD_FPGA_ADDRESS + 0x18;

const char* fault_cause(uint32_t status) {
  if ((status & 1U << 24) != 0) return "an unaligned access";
  if ((status & (1U << 16 | 1U << 19)) != 0) return "an illegal instruction";
  if ((status & 0xffff) != 0) return "an access to a bad address";
  return "a hard fault";
}

}  // namespace

extern "C" {

[[noreturn]] void board_reset() {
#if __ARM_ARCH == 6
  reg(kCcr) |= 1U << 3;  // UNALIGN_TRP: the core under us is an M3, which would allow them.
#endif
#ifdef __ARM_FP
  reg(kCpacr) |= 0xfU << 20;  // The FPU and Helium.
#endif
#ifdef __ARM_FEATURE_MVE
  reg(kCcr) |= 1U << 19;  // LOB: low-overhead loops.
#endif
  asm volatile("dsb\n isb" ::: "memory");
  board::start();
}

// `frame` is what the core pushed: r0 to r3, r12, lr, pc and xpsr.
[[noreturn]] void board_report_fault(const uint32_t* frame) {
  constexpr uint32_t kStackingErrors = 1U << 4 | 1U << 12;
  const uint32_t status = reg(kCfsr);
  if ((status & kStackingErrors) != 0) board::fault("a stack overflow", 0);
  board::fault(fault_cause(status), frame[6]);
}

// Moves to a fresh stack, below the frame, since the old one may be what went wrong.
[[gnu::naked]] void board_fault_entry() {
  asm("mov r0, sp\n"
      "ldr r1, =board_stack_top - 0x100000\n"
      "mov sp, r1\n"
      "bl board_report_fault\n"
      ".ltorg");
}

// newlib's own __errno() brings a kilobyte of stdio state, which is no part of a model's cost.
int* __errno() {  // NOLINT(bugprone-reserved-identifier)
  static int value;
  return &value;
}

// The other faults are left disabled, so they all arrive as a hard fault.
[[gnu::section(".boot"), gnu::used]] const struct {
  void* stack;
  void (*reset)();
  void (*nmi)();
  void (*hard_fault)();
} kVectors = {board_stack_top, board_reset, board_fault_entry, board_fault_entry};

}  // extern "C"

namespace board {

intptr_t semihost(uintptr_t operation, const void* parameters) {
  register uintptr_t r0 asm("r0") = operation;
  register const void* r1 asm("r1") = parameters;
  asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return static_cast<intptr_t>(r0);
}

uint64_t count() {
  // The ticks wrap after a billion instructions or so. The slow counter tells how often.
  const uint32_t low = reg(kFpgaTicks);
  const uint64_t estimate = uint64_t{reg(kFpgaCentiseconds)} * (BOARD_FPGA_MEGAHERTZ * 10000);
  const uint64_t ticks = estimate + static_cast<int32_t>(low - static_cast<uint32_t>(estimate));
  // An instruction takes 128 ns. Rounding up undoes the counter's rounding down.
  constexpr uint32_t kTickNanoseconds = 1000 / BOARD_FPGA_MEGAHERTZ;
  return (ticks * kTickNanoseconds + 127) / 128;
}

}  // namespace board
