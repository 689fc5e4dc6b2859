#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace midge::host {

struct CArray {
  std::string name;
  std::string bytes;
  std::optional<size_t> declared_size;  // If a number stands between its brackets.
  std::string problem;                  // Why `bytes` stops short of the array's end, if it does.
};

// The arrays that C or C++ source initialises with bytes or string literals. Preprocessor lines are
// skipped, not obeyed. Braces and bytes on their own, as `xxd -i < file` prints, count as one too.
std::vector<CArray> find_c_arrays(std::string_view source);

}  // namespace midge::host
