#pragma once

#include "firmware/board.h"
#include "firmware/hex.h"

// Prints a line for the host to read: "@KEY 0x12 0x34".
template <class... Number>
void report(const char* key, Number... numbers) {
  board::print("@");
  board::print(key);
  ((board::print(" "), board::print(board::Hex(numbers).text())), ...);
  board::print("\n");
}
