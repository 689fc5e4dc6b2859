#include <fmt/core.h>

#include "cli/command.h"
#include "cli/job_flags.h"
#include "cli/json.h"
#include "cli/table.h"
#include "cli/values.h"
#include "io/model_file.h"
#include "io/text.h"
#include "reports/check.h"

namespace midge::host {
namespace {

std::string verdict(const CheckReport& report, const CheckRequest& request) {
  const std::string& target = request.target->name;
  if (const size_t problems = report.count(Severity::kProblem); problems != 0) {
    return fmt::format("No: the model will not run on {} as it is, for {}.", target,
                       counted(problems, "reason"));
  }
  if (!report.passed()) return fmt::format("Cannot tell whether the model runs on {}.", target);
  return fmt::format("Yes: the model runs on {}{}.", target,
                     request.ram || request.flash ? ", and fits" : "");
}

// Lines of at most 100 columns, unless a word is longer. All but the first are indented.
std::string paragraph(std::string_view text) {
  constexpr size_t kWidth = 98;
  std::string result;
  for (std::string_view line : split_lines(text)) {
    while (!line.empty()) {
      const size_t end = line.size() > kWidth ? line.rfind(' ', kWidth) : std::string_view::npos;
      result += (result.empty() ? "" : "  ") + printable(line.substr(0, end)) + '\n';
      line = end == std::string_view::npos ? "" : line.substr(end + 1);
    }
  }
  return result;
}

void print_text(const CheckReport& report, const CheckRequest& request) {
  constexpr const char* kHeadings[] = {"Problem: ", "Unknown: ", "Warning: "};
  fmt::print("{}\n", verdict(report, request));
  for (const Finding& finding : report.findings) {
    fmt::print("\n{}", paragraph(kHeadings[static_cast<size_t>(finding.severity)] + finding.text));
    for (const std::string& line : finding.lines) fmt::print("    {}\n", printable(line));
  }
  if (report.needs.empty()) return;

  std::vector<TableRow> rows = {{"Bytes", "arena", "flash (estimate)"}};
  for (const Needs& needs : report.needs) {
    rows.push_back({needs.title, grouped(needs.arena_bytes), grouped(needs.estimated_flash_bytes)});
  }
  fmt::print("\n{}\nThe interpreter's peak is at {}, with {} bytes of tensors and scratch.\n{}\n",
             format_table("<>>", rows), printable(report.peak), grouped(report.peak_bytes),
             request.target->emulated()
                 ? "The stack comes on top. 'midge bench' measures it, and the flash."
                 : "For a chip's figures, add --target, such as --target cortex-m4.");
}

Json to_json(const CheckReport& report, const CheckRequest& request) {
  Json json = {{"ok", report.passed()},
               {"verdict", verdict(report, request)},
               {"target", request.target->name},
               {"problems", Json::array()},
               {"warnings", Json::array()}};
  for (const Finding& finding : report.findings) {
    json[finding.severity == Severity::kWarning ? "warnings" : "problems"].push_back(
        {{"kind", finding.kind}, {"text", finding.text}, {"lines", finding.lines}});
  }
  for (const Needs& needs : report.needs) {
    json[needs.key] = {{"arena_bytes", needs.arena_bytes},
                       {"estimated_flash_bytes", needs.estimated_flash_bytes}};
  }
  if (!report.needs.empty()) json["peak"] = {{"at", report.peak}, {"bytes", report.peak_bytes}};
  return json;
}

class CheckCommand final : public Command {
 public:
  Usage usage() override {
    return {"check",
            "Say whether a model will run and fit, and if not, what to do",
            {model_option(&model_),
             target_option(&target_),
             {"--ram SIZE", &ram_, "The most that the arena may take, such as 48K"},
             {"--flash SIZE", &flash_, "The most flash that the model and its code may take"},
             {"--source FILE", &sources_, "Firmware source whose operator list is to be checked"},
             {"--json", &json_, "Print the report as JSON"}},
            {"midge check model.tflite --target cortex-m4 --ram 64K --flash 256K",
             "midge check model.h --source sketch.ino"}};
  }

  int run() override {
    CheckRequest request;
    request.target = &find_target(target_);
    if (!ram_.empty()) request.ram = parse_size("--ram", ram_);
    if (!flash_.empty()) request.flash = parse_size("--flash", flash_);
    request.sources = sources_;
    const std::vector<uint8_t> model = read_model(model_);
    const CheckReport report = check_model({model.data(), model.size()}, request);
    json_ ? print_json(to_json(report, request)) : print_text(report, request);
    return report.passed() ? kExitSuccess : kExitFailure;
  }

 private:
  std::string model_;
  std::string target_ = "host";
  std::string ram_;
  std::string flash_;
  std::vector<std::string> sources_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace midge::host
