// The runtime's views and callbacks, in the host's terms.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "midge/base/limits.h"
#include "midge/model/flatbuffer.h"
#include "midge/model/model.h"
#include "midge/types/span.h"

namespace midge::host {

using Bytes = Span<const uint8_t>;

// For a Model to read, which it must outlive. It ends where midge's limit does.
inline File file_of(Bytes model) {
  return {model.data(), static_cast<uint32_t>(std::min<size_t>(model.size(), kMaxBytes)), false};
}

// The runtime goes by an operator's types and options, so only the host reads this.
inline int operator_version(const File& file, const StoredOperator& op) {
  constexpr int kOperatorCodes = 1;
  constexpr int kVersion = 2;
  return Table::root_of(file).tables(kOperatorCodes)[op.opcode()].get<int32_t>(kVersion, 1);
}

// Collects the text that `explain(write, context)` gives, without its last line break.
template <class Explain>
std::string collect_text(Explain explain) {
  std::string text;
  explain([](void* context, const char* piece) { *static_cast<std::string*>(context) += piece; },
          &text);
  if (!text.empty() && text.back() == '\n') text.pop_back();
  return text;
}

}  // namespace midge::host
