// All that the emulated board needs before the C library's own start-up code.
#include <stdint.h>

void _start(void);

static void reset(void) {
  *(volatile uint32_t*)0xe000ed88 |= 0xfU << 20;  // CPACR: switch the FPU on.
  __asm__ volatile("dsb\n isb");
  _start();
}

__attribute__((section(".vectors"))) const struct {
  uintptr_t stack;
  void (*reset)(void);
} vectors = {0x20400000, reset};
