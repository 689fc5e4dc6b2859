#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace midge::host {

// Counts instructions for a board with Counter::kTraceMarks, from QEMU's log of the blocks that it
// translates and runs.
class TraceCounter {
 public:
  static constexpr const char* kEmulatorOptions[] = {"-d", "in_asm,exec,nochain"};

  // Takes the log in pieces of any size.
  void read(std::string_view piece);

  // The instructions that had run when board::count() returned `mark`.
  uint64_t at(uint64_t mark) const;

 private:
  void read_line(std::string_view line);

  std::string unfinished_line_;
  uint32_t listed_ = 0;  // Instructions listed since a block last ran.
  std::unordered_map<uint64_t, uint32_t> block_sizes_;
  uint64_t total_ = 0;
  std::vector<uint64_t> marks_;
};

}  // namespace midge::host
