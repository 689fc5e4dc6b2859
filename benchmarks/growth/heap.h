#pragma once

#include <cstddef>
#include <functional>

namespace midge::growth {

// Keeps freed memory from going back to the system. Otherwise only the largest graphs would pay for
// fresh pages in every run.
void keep_heap_warm();

// The most bytes that `work` holds from operator new at once.
size_t peak_heap_bytes(const std::function<void()>& work);

}  // namespace midge::growth
