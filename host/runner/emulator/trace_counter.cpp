#include "runner/emulator/trace_counter.h"

#include <charconv>
#include <utility>

#include "midge/error.h"

#include "base/text.h"

namespace midge::host {

void TraceCounter::read(std::string_view piece) {
  for (size_t end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
    read_line(unfinished_line_.append(piece.substr(0, end)));
    unfinished_line_.clear();
    piece.remove_prefix(end + 1);
  }
  unfinished_line_ += piece;
}

// A block's instructions are listed just before it first runs, and each run names its translation:
//   0x00400a10:  d65f03c0  ret
//   Trace 0: 0x7f1c4c000100 [...] board_trace_mark
// A QEMU without a disassembler lists bytes instead: "OBJD-T: c0035fd6".
void TraceCounter::read_line(std::string_view line) {
  constexpr std::string_view kBytes = "OBJD-T: ";
  constexpr std::string_view kMark = "] board_trace_mark";
  if (starts_with(line, "0x")) ++listed_;
  if (starts_with(line, kBytes)) listed_ += (line.size() - kBytes.size()) / 8;
  const size_t address = line.find(" 0x");
  if (!starts_with(line, "Trace ") || address == std::string_view::npos) return;

  uint64_t block = 0;
  std::from_chars(line.data() + address + 3, line.data() + line.size(), block, 16);
  uint32_t& size = block_sizes_[block];
  if (listed_ != 0) size = std::exchange(listed_, 0);
  if (line.size() >= kMark.size() && line.substr(line.size() - kMark.size()) == kMark) {
    marks_.push_back(total_);
  }
  total_ += size;
}

uint64_t TraceCounter::at(uint64_t mark) const {
  if (mark >= marks_.size() || total_ == 0) {
    throw Error("the emulator's trace is not in the form of QEMU 7, so nothing can be counted");
  }
  return marks_[mark];
}

}  // namespace midge::host
