#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/types/span.h"

// What runs the model: the interpreter, compiled code, or nothing at all to measure the rest by.
// Firmware only links the functions that its main() calls.
namespace engine {

bool load(midge::Span<uint8_t> memory);
bool reset();
void* input(int index);
const void* output(int index);
// The true number of rows of a bounded output. For any other, it means nothing.
int32_t output_rows(int index);
bool invoke();

// As invoke(), with calls to report_layer() around each layer.
bool invoke_by_layer();
// The least arena that will do, even if load() found this one too small. 0 if that is unknown.
size_t arena_bytes();
// Prints why the last call failed.
void explain();

// From the program.
void report_layer(bool begins, int subgraph, int index);

}  // namespace engine
