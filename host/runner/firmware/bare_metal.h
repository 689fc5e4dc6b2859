#pragma once

#include <stdint.h>

// Between the code that all bare-metal boards share and that of each architecture.
namespace board {

// From the architecture: one call of Arm's semihosting interface, which RISC-V adopted.
intptr_t semihost(uintptr_t operation, const void* parameters);

// For the architecture: runs main(), once there is a stack.
[[noreturn]] void start();

[[noreturn]] void exit(int status);

// Leaves a report for the host, and exits.
[[noreturn]] void fault(const char* cause, uint32_t pc);

}  // namespace board
