#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "midge/loader/loaded_model.h"
#include "midge/span.h"

namespace midge::host {

using Bytes = Span<const uint8_t>;

// An aligned arena on the heap, which grows until a load fits.
class Arena {
 public:
  // `attempt` loads into the arena that it is given. It returns 0 if that was large enough, whether
  // the load succeeded or not; otherwise the size that the load asked for, or 1 if it named none.
  void grow_until(size_t model_bytes, const std::function<size_t(Span<uint8_t>)>& attempt);

 private:
  struct alignas(16) Block {
    uint8_t bytes[16];
  };
  std::unique_ptr<Block[]> blocks_;
};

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
