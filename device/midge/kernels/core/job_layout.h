// Inline assembly takes its arguments in a "job", a struct of words. These macros tie the assembly
// to that struct's fields, so that changing the struct either works or fails to compile.
#pragma once

#include <stddef.h>

#include "midge/base/for_each.h"

// An operand after which `%c[field]` is the field's offset.
#define MIDGE_OFFSET(Job, field) [field] "i"(offsetof(Job, field))

// For an instruction that moves several words at once: the fields follow each other, a word apart.
#define MIDGE_ASSERT_IN_A_ROW(Job, ...)                                                         \
  static_assert(::midge::are_in_a_row(MIDGE_FOR_EACH(MIDGE_OFFSET_ITEM, Job, , __VA_ARGS__) 0), \
                "the assembly moves these fields with one instruction: " #__VA_ARGS__)
#define MIDGE_OFFSET_ITEM(Job, unused, field) offsetof(Job, field),

// The same, where the instruction is given the address of the job itself.
#define MIDGE_ASSERT_STARTS_WITH(Job, first, ...)                             \
  static_assert(offsetof(Job, first) == 0, "the assembly starts at " #first); \
  MIDGE_ASSERT_IN_A_ROW(Job, first, __VA_ARGS__)

namespace midge {

// The last argument only ends the list.
constexpr bool are_in_a_row(size_t /*last*/, int /*end*/) { return true; }
template <class... Rest>
constexpr bool are_in_a_row(size_t first, size_t second, Rest... rest) {
  return second == first + 4 && are_in_a_row(second, rest...);
}

}  // namespace midge

// Declares the pointer that a block of Arm assembly gets as operand 0 and expects in r0.
//
// Within a template, GCC 7 ignores the register that a variable asks for, and GCC 12 obeys. For
// versions before that, the pointer may be anywhere, and MIDGE_SWAP_JOB exchanges its register with
// r0, through r1, at both ends of the block. Tests define MIDGE_JOB_REGISTER to try that.
// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations.
#if defined(MIDGE_JOB_REGISTER)
#define MIDGE_JOB_POINTER(Type, name) register Type* name __asm__(MIDGE_JOB_REGISTER)
#define MIDGE_SWAP_JOB " mov r1, r0\n mov r0, %0\n mov %0, r1\n"
#elif defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 12
#define MIDGE_JOB_POINTER(Type, name) Type* name
#define MIDGE_SWAP_JOB " mov r1, r0\n mov r0, %0\n mov %0, r1\n"
#else
#define MIDGE_JOB_POINTER(Type, name) register Type* name __asm__("r0")
#define MIDGE_SWAP_JOB
#endif
// NOLINTEND(bugprone-macro-parentheses)
