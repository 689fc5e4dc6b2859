#pragma once

#include <stdexcept>

namespace midge::host {

// A fault in the model, an input or the machine. Its text names the cause and the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace midge::host
