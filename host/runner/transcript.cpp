#include "runner/transcript.h"

#include <algorithm>
#include <sstream>

namespace midge::host {

Transcript::Transcript(const Executable& firmware, std::chrono::seconds time_limit, bool measured,
                       const std::function<void(const Report&)>& on_report)
    : traced_(measured && firmware.target().board().counter == Counter::kTraceMarks) {
  Process how;
  how.arguments = firmware.target().board().strict_options;
  how.time_limit = time_limit;
  std::string line;
  how.on_output = [&](std::string_view piece) {
    for (const char c : piece) {
      line += c;
      if (c != '\n') continue;
      read_line(line);
      if (line[0] == '@' && on_report) on_report(reports_.back());
      line.clear();
    }
  };
  if (traced_) {
    for (const char* option : TraceCounter::kEmulatorOptions) how.arguments.emplace_back(option);
    how.on_errors = [&](std::string_view piece) { trace_.read(piece); };
  }
  const ProcessResult result = firmware.run(how);
  succeeded_ = result.succeeded();
  messages_ += line + result.errors;
}

void Transcript::read_line(const std::string& line) {
  if (line[0] != '@') {
    messages_ += line;
    return;
  }
  Report& report = reports_.emplace_back();
  std::istringstream words(line.substr(1));
  words >> report.key >> std::hex;
  for (uint64_t number = 0; words >> number;) report.numbers.push_back(number);
}

const Transcript::Report* Transcript::find(const std::string& key) const {
  const auto found = std::find_if(reports_.begin(), reports_.end(),
                                  [&](const Report& report) { return report.key == key; });
  return found != reports_.end() ? &*found : nullptr;
}

uint64_t Transcript::cost(const Report& report) const {
  const uint64_t start = report.numbers.at(report.numbers.size() - 2);
  const uint64_t end = report.numbers.back();
  return traced_ ? trace_.at(end) - trace_.at(start) : end - start;
}

}  // namespace midge::host
