// Start-up, faults and the instruction counter on QEMU's Xtensa simulator, with the call0 ABI.
//
// Its core has the ESP32's MAC16, loops and FPU, and faults on unaligned access as the ESP32 does.
// The instructions that it lacks trap as illegal. They are then done here, and count as one each.
#include "firmware/bare_metal.h"
#include "firmware/board.h"

// The core starts at the first byte of .boot, which is also where we keep its vectors. The handler
// has a stack of its own, so that it adds nothing to a model's. It saves the registers at the top:
//
//   | ...stack | a0 | a1 | ... | a15 | sar | ccount on leaving |
//              ^ board_trap_frame
asm(R"(
  .pushsection .bss
  .balign 16
  .space 2048
board_trap_frame:
  .space 72
  .popsection

  .pushsection .boot, "ax"
  .global board_reset
board_reset:
  j 1f
  .balign 4
.Lvectors: .long board_reset
.Lstack: .long board_stack_top
.Lframe: .long board_trap_frame
.Lstart: .long board_start
.Lhandler: .long board_handle_trap
.Lreport: .long board_report_double_fault
1:
  l32r a0, .Lvectors
  wsr a0, vecbase
  movi a0, 1
  wsr a0, cpenable
  l32r a1, .Lstack
  l32r a0, .Lstart
  jx a0

.Ltrap:
  wsr a0, excsave1
  l32r a0, .Lframe
  .irp r, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    s32i a\r, a0, 4 * \r
  .endr
  mov a1, a0
  rsr a0, excsave1
  s32i a0, a1, 0
  rsr a0, sar
  s32i a0, a1, 64
  mov a2, a1
  rsr a3, epc1
  rsr a4, exccause
  rsr a5, ccount
  l32r a0, .Lhandler
  callx0 a0
  wsr a2, epc1
  rsr a0, ccount
  s32i a0, a1, 68
  l32i a0, a1, 64
  wsr a0, sar
  .irp r, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 1
    l32i a\r, a1, 4 * \r
  .endr
  rfe

  .org 0x300  # An exception or an interrupt.
  j .Ltrap
  .org 0x3c0  # An exception within the handler.
  l32r a1, .Lstack
  rsr a2, exccause
  rsr a3, epc1
  l32r a0, .Lreport
  jx a0
  .popsection
)");

struct TrapFrame {
  uint32_t registers[16];
  uint32_t sar;
  uint32_t left_at;  // CCOUNT when the handler last returned.
};

// The model of the ESP32-S3's vector instructions, on the board that links it. It returns the
// length of the instruction whose bytes are `word`, or 0 if it does not know it.
extern "C" [[gnu::weak]] int pie_execute(uint32_t word, uint32_t* registers, uint32_t sar);

namespace {

// Values of EXCCAUSE.
constexpr uint32_t kIllegalInstruction = 0;
constexpr uint32_t kSystemCall = 1;
constexpr uint32_t kInterrupt = 4;
constexpr uint32_t kDivisionByZero = 6;
constexpr uint32_t kUnalignedAccess = 9;

// The handler's instructions from its reading of CCOUNT on leaving to its next on entering.
constexpr uint32_t kHandlerInstructions = 47;

uint64_t instructions;  // The program's, up to the last trap.

// An instruction takes 128 ns and a tick 25, so rounding gives the exact count. The two halves keep
// the product within 32 bits.
uint32_t instructions_in(uint32_t ticks) {
  return ticks / 128 * 25 + (ticks % 128 * 25 + 64) / 128;
}

// The timer brings the handler back before CCOUNT has gone all the way round.
void set_timer(uint32_t now) { asm volatile("wsr %0, ccompare0" : : "r"(now + (1U << 31))); }

[[noreturn]] void report_fault(uint32_t cause, uint32_t pc) {
  if (cause == kIllegalInstruction) board::fault("an illegal instruction", pc);
  if (cause == kDivisionByZero) board::fault("a division by zero", pc);
  if (cause == kUnalignedAccess) board::fault("an unaligned access", pc);
  const bool is_bad_address = cause == 2 || cause == 3 || (cause >= 12 && cause <= 29);
  board::fault(is_bad_address ? "an access to a bad address" : "a trap", pc);
}

// From halves, since a 64-bit product would compile to the very instruction that this stands for.
uint32_t multiply_high(uint32_t a, uint32_t b) {
  uint32_t middle = (a >> 16) * (b & 0xffff) + ((a & 0xffff) * (b & 0xffff) >> 16);
  asm("" : "+r"(middle));  // Or Clang recognises the sum.
  return (a >> 16) * (b >> 16) + (middle >> 16) +
         (((a & 0xffff) * (b >> 16) + (middle & 0xffff)) >> 16);
}

// Returns the instruction's length, or 0. MULUH and MULSH are, from bit 23 down:
//
//   | 1 0 1 is_signed | 0 0 1 0 | result | a | b | 0 0 0 0 |
int execute(uint32_t word, TrapFrame& frame) {
  uint32_t* const registers = frame.registers;
  if ((word & 0xef000f) != 0xa20000) {
    return pie_execute != nullptr ? pie_execute(word, registers, frame.sar) : 0;
  }
  const uint32_t a = registers[word >> 8 & 15];
  const uint32_t b = registers[word >> 4 & 15];
  // Read as unsigned, a negative factor is 2^32 too large.
  const uint32_t excess = (word & 1U << 20) == 0 ? 0 : (a >> 31) * b + (b >> 31) * a;
  registers[word >> 12 & 15] = multiply_high(a, b) - excess;
  return 3;
}

// Where the core would go on from an instruction that ends at `end`, which may end a loop.
uint32_t next_instruction(uint32_t end) {
  uint32_t loop_end = 0;
  uint32_t turns = 0;
  asm volatile("rsr %0, lend\n rsr %1, lcount" : "=r"(loop_end), "=r"(turns));
  if (end != loop_end || turns == 0) return end;
  uint32_t loop_start = 0;
  asm volatile("wsr %1, lcount\n rsr %0, lbeg" : "=r"(loop_start) : "r"(turns - 1));
  return loop_start;
}

intptr_t simulator_call(uintptr_t number, uintptr_t first, uintptr_t second, uintptr_t third) {
  register uintptr_t a2 asm("a2") = number;
  register uintptr_t a3 asm("a3") = first;
  register uintptr_t a4 asm("a4") = second;
  register uintptr_t a5 asm("a5") = third;
  // SIMCALL, which LLVM's assembler does not know.
  asm volatile(".byte 0x00, 0x51, 0x00" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
  return static_cast<intptr_t>(a2);
}

}  // namespace

extern "C" {

[[noreturn]] void board_start() {
  constexpr uint32_t kTimerInterrupt = 1U << 6;
  set_timer(0);
  asm volatile("wsr %0, intenable\n wsr %1, ps\n rsync" : : "r"(kTimerInterrupt), "r"(0));
  board::start();
}

[[noreturn]] void board_report_double_fault(uint32_t cause, uint32_t pc) {
  report_fault(cause, pc);
}

// Returns where the program goes on.
uint32_t board_handle_trap(TrapFrame& frame, const uint8_t* pc, uint32_t cause, uint32_t now) {
  const auto address = reinterpret_cast<uintptr_t>(pc);
  instructions += instructions_in(now - frame.left_at) - kHandlerInstructions;
  if (cause == kInterrupt) {
    set_timer(now);
    return address;
  }
  if (cause == kSystemCall) return address + 3;
  if (cause != kIllegalInstruction) report_fault(cause, address);
  const int length = execute(pc[0] | pc[1] << 8 | pc[2] << 16 | uint32_t{pc[3]} << 24, frame);
  if (length == 0) report_fault(cause, address);
  return next_instruction(address + length);
}

}  // extern "C"

namespace board {

// The simulator has calls of its own, which are those of the host's system.
intptr_t semihost(uintptr_t operation, const void* parameters) {
  constexpr uintptr_t kExit = 1;
  constexpr uintptr_t kRead = 3;
  constexpr uintptr_t kWrite = 4;
  constexpr uintptr_t kOpen = 5;
  constexpr intptr_t kStandardOutput = 1;
  const auto* const words = static_cast<const uintptr_t*>(parameters);
  if (operation == kSysExitExtended) return simulator_call(kExit, words[1], 0, 0);
  if (operation == kSysOpen) {
    if (**static_cast<const char* const*>(parameters) == kConsole[0]) return kStandardOutput;
    return simulator_call(kOpen, words[0], words[1] == kReadBinary ? 0 : BOARD_WRITE_FLAGS, 0666);
  }
  const intptr_t moved =
      simulator_call(operation == kSysRead ? kRead : kWrite, words[0], words[1], words[2]);
  return static_cast<intptr_t>(words[2]) - moved;
}

uint64_t count() {
  // The trap brings the count up to date, and the timer's cannot come between its two words.
  uint32_t level = 0;
  asm volatile("rsil %0, 1\n syscall" : "=r"(level) : : "memory");
  const uint64_t result = instructions;
  asm volatile("wsr %0, ps\n rsync" : : "r"(level) : "memory");
  return result;
}

}  // namespace board
