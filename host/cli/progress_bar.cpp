#include "cli/progress_bar.h"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "cli/console.h"

namespace midge::host {

ProgressBar::ProgressBar(std::string title, size_t total)
    : title_(std::move(title)), total_(total), visible_(is_terminal(stderr)) {
  draw(title_ + "...");
}

ProgressBar::~ProgressBar() {
  if (drawn_width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawn_width_), "");
}

void ProgressBar::advance() {
  constexpr size_t kCells = 30;
  ++done_;
  const bool new_percent = done_ * 100 / total_ != (done_ - 1) * 100 / total_;
  if (total_ < 2 || !new_percent) return;
  const std::string filled(done_ * kCells / total_, '#');
  draw(fmt::format("{} [{:<{}}] {}/{}", title_, filled, kCells, done_, total_));
}

void ProgressBar::draw(const std::string& line) {
  if (!visible_) return;
  std::fprintf(stderr, "\r%s", line.c_str());
  drawn_width_ = line.size();
}

}  // namespace midge::host
