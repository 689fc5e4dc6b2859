// What the runtime's code weighs on each chip, as the linker reported it. The figures are in
// this folder, and docs/check.md says how to measure them again.
//
// A kernel is named by its C++ type, so that a table stops compiling when a name in it goes stale.
// Rename it there too, or delete the line: a kernel without one gets another target's size, or
// else a typical one.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "midge/types/span.h"
#include "program/program.h"

namespace midge::host {

struct CodeSize {
  uint32_t each_use;  // A step's own function and its Params.
  uint32_t once;      // The functions that nothing else calls.
  // Those that it shares, such as expf() or soft-float addition, as places in CodeSizes::routines.
  std::initializer_list<uint16_t> routines;
};

// Generated code has each step's Params as constants, so the C++ compiler drops what that step does
// not need: an addition without broadcasting is a sixth the size of one with it. A kernel therefore
// has a line for each form that was seen, and a step takes the first that applies to it.
struct KernelSize {
  decltype(KernelReflection::type_signature) kernel;    // Only its address is used, for the type.
  bool (*applies)(const ProgramStep& step, int steps);  // `steps` is how many have this kernel.
  CodeSize size;
};

// What an entry of midge::ops adds to the interpreter, with every variant that it may choose.
struct EntrySize {
  const char* entry;
  CodeSize size;
};

struct CodeSizes {
  const char* target;

  uint32_t compiled_base;  // The flash of a model that takes no step.
  uint32_t error_percent;  // Of generated code, for models that the figures were not taken from.
  Span<const KernelSize> kernels;

  uint32_t interpreter_base;      // The same model's, which is mostly the loader.
  Span<const EntrySize> entries;  // Empty if the interpreter has not been measured.

  Span<const uint32_t> routines;
};

// One for each target that was measured. Any other borrows the first that has what it needs.
Span<const CodeSizes* const> measured_code_sizes();

}  // namespace midge::host
