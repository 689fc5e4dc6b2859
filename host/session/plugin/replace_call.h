// A plugin claims nodes with
//
//   Status replace_nodes(Context*, Registration, const IntArray* nodes, Delegate*);
//
// The registration goes by value, and has grown three times, so only the plugin knows its size.
#pragma once

#include <stdint.h>
#include <string.h>

#include "session/plugin/abi.h"

namespace midge::host::abi {

struct ReplaceCall {
  Registration registration;
  const IntArray* nodes;  // Null if the call could not be read.
  Delegate* delegate;
};

// A 64-bit machine passes the registration apart from the other arguments, so its size does not
// matter. A 32-bit one passes them all as one run of words, of which this is the longest.
struct ArgumentWords {
  uintptr_t words[15];
};

// Finds the end of the run by its last argument, which is the plugin's own delegate.
inline ReplaceCall parse_words(const ArgumentWords& arguments, Delegate* delegate) {
  constexpr int kShortest = 10;
  constexpr int kLongest = 15;
  ReplaceCall call = {{}, nullptr, delegate};
  for (int count = kShortest; count <= kLongest && call.nodes == nullptr; ++count) {
    if (arguments.words[count - 1] != reinterpret_cast<uintptr_t>(delegate)) continue;
    call.nodes = reinterpret_cast<const IntArray*>(arguments.words[count - 2]);
    // The newest has a 64-bit member, for which Arm leaves the first register out.
    const uintptr_t* first = arguments.words + (count == kLongest ? 1 : 0);
    memcpy(&call.registration, first, sizeof call.registration);
  }
  return call;
}

// What goes in Context::replace_nodes, so that plugins of any age reach `kReceive`.
template <Status (*kReceive)(Context*, const ReplaceCall&), Delegate* (*kDelegateOf)(Context*)>
auto replace_callback() -> void (*)() {
  if constexpr (sizeof(void*) == 8) {
    return reinterpret_cast<void (*)()>(+[](Context* context, Registration registration,
                                            const IntArray* nodes, Delegate* delegate) {
      return kReceive(context, {registration, nodes, delegate});
    });
  } else {
    return reinterpret_cast<void (*)()>(+[](Context* context, ArgumentWords arguments) {
      return kReceive(context, parse_words(arguments, kDelegateOf(context)));
    });
  }
}

}  // namespace midge::host::abi
