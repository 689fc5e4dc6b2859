// A plugin claims nodes with
//
//   Status replace_nodes(Context*, Registration, const IntArray* nodes, Delegate*);
//
// The registration goes by value, and has grown three times, so its size is the plugin's secret.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "abi.h"

namespace midge::host::abi {

struct ReplaceCall {
  Registration registration;
  const IntArray* nodes;
  Delegate* delegate;
};

// A 64-bit machine passes the registration apart from the other arguments, so the size does not
// matter. A 32-bit one passes them all as one run of words, of which this is the longest.
struct ArgumentWords {
  uintptr_t words[15];
};

// Finds the end of the run by its last argument, which is the plugin's own delegate.
inline std::optional<ReplaceCall> parse_words(const ArgumentWords& arguments, Delegate* delegate) {
  constexpr int kShortest = 10;
  constexpr int kLongest = 15;
  for (int count = kShortest; count <= kLongest; ++count) {
    if (arguments.words[count - 1] != reinterpret_cast<uintptr_t>(delegate)) continue;
    ReplaceCall call = {
        {}, reinterpret_cast<const IntArray*>(arguments.words[count - 2]), delegate};
    // The newest has a 64-bit member, for which Arm leaves the first register out.
    std::memcpy(&call.registration, arguments.words + (count == kLongest ? 1 : 0),
                sizeof call.registration);
    return call;
  }
  return std::nullopt;
}

}  // namespace midge::host::abi
