#pragma once

#include <optional>
#include <vector>

#include "analysis/program.h"

namespace midge::host {

// Which calls write and read each buffer, as the program stood when this was made.
class Uses {
 public:
  explicit Uses(const Program& program);

  // In order. A call is listed once for each of its operands.
  const std::vector<size_t>& readers(const Slot& buffer) const {
    return buffers_[buffer.id].readers;
  }
  const std::vector<size_t>& writers(const Slot& buffer) const {
    return buffers_[buffer.id].writers;
  }
  bool is_output(const Slot& buffer) const { return buffers_[buffer.id].is_output; }

  // The one call that makes `slot`, if that is a whole buffer which nothing else writes.
  std::optional<size_t> producer(const Slot& slot) const;

  // Whether call `to` always follows call `from`, and finds in `slot` what `from` found.
  bool is_unchanged(const Slot& slot, size_t from, size_t to) const;

 private:
  struct OfBuffer {
    std::vector<size_t> readers;
    std::vector<size_t> writers;
    uint32_t bytes = 0;
    bool is_written_in_part = false;
    bool is_input = false;
    bool is_output = false;
  };

  std::vector<OfBuffer> buffers_;
  std::vector<int> blocks_;  // For each call, how many labels and jumps come before it.
};

// Whether it is a Label or a Jump.
bool is_control_flow(const Call& call);

}  // namespace midge::host
