#pragma once

#include <cstddef>
#include <string>

namespace midge::host {

// Drawn on standard error if that is a terminal, and wiped at the end. For a total of one or
// none, it is only the title.
class ProgressBar {
 public:
  ProgressBar(std::string title, size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance();

 private:
  void draw(const std::string& line);

  std::string title_;
  size_t total_;
  size_t done_ = 0;
  size_t drawn_width_ = 0;
  bool visible_;
};

}  // namespace midge::host
