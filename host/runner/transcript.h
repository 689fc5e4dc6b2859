#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runner/emulator/executable.h"
#include "runner/emulator/trace_counter.h"

namespace midge::host {

// One run of firmware that prints with firmware/report.h.
class Transcript {
 public:
  struct Report {
    std::string key;
    std::vector<uint64_t> numbers;
  };

  // `measured` says whether cost() will be called, which some boards can only answer slowly.
  Transcript(const Executable& firmware, std::chrono::seconds time_limit, bool measured,
             const std::function<void(const Report&)>& on_report = nullptr);

  bool succeeded() const { return succeeded_; }
  // All that was printed apart from the reports.
  const std::string& messages() const { return messages_; }
  const std::vector<Report>& reports() const { return reports_; }
  // The first with this key, or null.
  const Report* find(const std::string& key) const;

  // What passed between a report's last two numbers, which are readings of board::count().
  uint64_t cost(const Report& report) const;

 private:
  void read_line(const std::string& line);

  bool traced_;
  TraceCounter trace_;
  bool succeeded_ = false;
  std::string messages_;
  std::vector<Report> reports_;
};

}  // namespace midge::host
