// A plugin claims nodes with
//
//   ReplaceNodeSubsetsWithDelegateKernels(context, registration, nodes, delegate)
//
// The registration goes by value, and has grown three times, so only the plugin knows its size.
#pragma once

#include <stdint.h>

#include "session/plugin/registration.h"

namespace midge::host::abi {

struct ReplaceCall {
  TfLiteRegistration registration;  // Only its oldest part.
  const TfLiteIntArray* nodes;      // Null if the call could not be read.
  TfLiteDelegate* delegate;
};

// A 64-bit machine passes the registration apart from the other arguments, so its size does not
// matter. A 32-bit one passes them all as one run of words, of which this is the longest.
struct ArgumentWords {
  uintptr_t words[15];
};

// Finds the end of the run by its last argument, which is the plugin's own delegate.
inline ReplaceCall parse_words(const ArgumentWords& arguments, TfLiteDelegate* delegate) {
  constexpr int kShortest = 10;
  constexpr int kLongest = 15;
  ReplaceCall call = {{}, nullptr, delegate};
  for (int count = kShortest; count <= kLongest && call.nodes == nullptr; ++count) {
    if (arguments.words[count - 1] != reinterpret_cast<uintptr_t>(delegate)) continue;
    call.nodes = reinterpret_cast<const TfLiteIntArray*>(arguments.words[count - 2]);
    // The newest has a 64-bit member, for which Arm leaves the first register out.
    const uintptr_t* first = arguments.words + (count == kLongest ? 1 : 0);
    call.registration = oldest_part(first);
  }
  return call;
}

using ReplaceFunction = decltype(TfLiteContext::ReplaceNodeSubsetsWithDelegateKernels);

// What goes in the context, so that plugins of any age reach `kReceive`.
template <TfLiteStatus (*kReceive)(TfLiteContext*, const ReplaceCall&),
          TfLiteDelegate* (*kDelegateOf)(TfLiteContext*)>
ReplaceFunction replace_callback() {
  if constexpr (sizeof(void*) == 8) {
    return [](TfLiteContext* context, TfLiteRegistration registration, const TfLiteIntArray* nodes,
              TfLiteDelegate* delegate) {
      return kReceive(context, {oldest_part(&registration), nodes, delegate});
    };
  } else {
    const auto untyped =
        reinterpret_cast<void (*)()>(+[](TfLiteContext* context, ArgumentWords arguments) {
          return kReceive(context, parse_words(arguments, kDelegateOf(context)));
        });
    return reinterpret_cast<ReplaceFunction>(untyped);
  }
}

}  // namespace midge::host::abi
