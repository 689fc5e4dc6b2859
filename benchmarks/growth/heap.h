#pragma once

#include <cstddef>
#include <functional>

namespace midge::growth {

// The most bytes that `work` holds from operator new at once.
size_t peak_heap_bytes(const std::function<void()>& work);

}  // namespace midge::growth
