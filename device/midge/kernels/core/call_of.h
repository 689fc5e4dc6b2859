// The element types of the loops in unary.h, binary.h and reduce.h.
#pragma once

#include "midge/base/meta.h"

namespace midge {

// The types in `Output Op::operator()(Input) const`, or in the same with a Second input.
template <class Op, class Call = decltype(&Op::operator())>
struct CallOf;

template <class Op, class Result, class A>
struct CallOf<Op, Result (Op::*)(A) const> {
  using Input = A;
  using Output = Result;
};

template <class Op, class Result, class A, class B>
struct CallOf<Op, Result (Op::*)(A, B) const> {
  using Input = A;
  using Second = B;
  using Output = Result;
};

// Whether a loop may write Outputs over the Inputs that it has read. A compiler takes two different
// types to lie apart, and may reorder their loads and stores, unless one is a byte.
template <class Output, class Input>
constexpr bool kMayOverwrite = sizeof(Output) == 1 || kIsSame<Output, Input>;

}  // namespace midge
