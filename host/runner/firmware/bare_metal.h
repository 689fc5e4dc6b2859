#pragma once

#include <stdint.h>

// Between the code that all bare-metal boards share and that of each architecture.
namespace board {

// The operations of semihost() that we use, the modes of kSysOpen, and its name for the console.
constexpr uintptr_t kSysOpen = 0x01;
constexpr uintptr_t kSysWrite = 0x05;
constexpr uintptr_t kSysRead = 0x06;
constexpr uintptr_t kSysExitExtended = 0x20;
constexpr uintptr_t kReadBinary = 1;
constexpr uintptr_t kWriteBinary = 5;
constexpr const char* kConsole = ":tt";

// From the architecture: one call of Arm's semihosting interface, which RISC-V adopted.
intptr_t semihost(uintptr_t operation, const void* parameters);

// For the architecture: runs main(), once there is a stack.
[[noreturn]] void start();

[[noreturn]] void exit(int status);

// Leaves a report for the host, and exits.
[[noreturn]] void fault(const char* cause, uint32_t pc);

}  // namespace board
