#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/commands/board_table.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/plan_flags.h"
#include "cli/flags/signature_choice.h"
#include "cli/json.h"
#include "cli/table.h"
#include "cli/values.h"
#include "formats/model_file.h"
#include "reports/check/check.h"
#include "reports/layers.h"
#include "runner/input_shapes.h"

namespace midge::host {
namespace {

// "cortex-m55 with an Ethos-U"
std::string describe_machine(const CheckRequest& request) {
  return (request.board != nullptr ? request.board->name : request.target->name) +
         (request.npu != nullptr ? fmt::format(" with an {}", request.npu->name) : "") +
         (request.compilation ? " as compiled code" : "");
}

std::string verdict(const CheckReport& report, const CheckRequest& request) {
  if (report.npu && !report.npu->is_compiled()) {
    return fmt::format("No: nothing would run on the {}. The model must be compiled with {}.",
                       request.npu->name, request.npu->compiler);
  }
  const std::string machine = describe_machine(request);
  if (const size_t problems = report.count(Severity::kProblem); problems != 0) {
    return fmt::format("No: the model will not run on {} as it is, for {}.", machine,
                       counted(problems, "reason"));
  }
  if (report.count(Severity::kUnknown) == 1 && report.findings[0].kind == kTooClose) {
    return fmt::format("Too close to call: the model runs on {}, but measure its flash.", machine);
  }
  if (!report.passed()) return fmt::format("Cannot tell whether the model runs on {}.", machine);
  return fmt::format("Yes: the model runs on {}{}.", machine,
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

std::string placement_text(const NpuReport& report) {
  std::vector<TableRow> rows = {{"layer", "operator", "output", "runs on", ""}};
  for (const NpuLayer& layer : report.layers) {
    rows.push_back({layer_number(layer.position), layer.name, layer.output,
                    layer.is_mapped ? report.npu->name : "CPU",
                    layer.is_mapped ? "" : report.why_on_cpu(layer)});
  }
  const size_t left = report.layers.size() - report.mapped_count();
  return fmt::format("\n{}\n{} mapped to the {}{}, and {} on the CPU.\n",
                     format_table("><<<<", rows), counted(report.mapped_count(), "compiled region"),
                     report.npu->name,
                     report.configuration.empty() ? "" : " (" + report.configuration + ")",
                     left == 0 ? "nothing" : counted(left, "layer"));
}

std::string instructions_text(const Needs& needs) {
  if (!needs.instructions) return "";
  return (needs.has_loops ? "at least " : "") + grouped(*needs.instructions);
}

std::string needs_text(const CheckReport& report, const CheckRequest& request) {
  const bool has_instructions = report.needs.front().instructions.has_value();
  std::vector<TableRow> rows = {{"Bytes", "arena", "flash (estimate)", "give or take",
                                 has_instructions ? "instructions (estimate)" : "",
                                 report.needs.front().time ? "ms (estimate)" : ""}};
  for (const Needs& needs : report.needs) {
    rows.push_back({needs.title, grouped(needs.arena_bytes), grouped(needs.flash.bytes()),
                    grouped(needs.flash.error_bytes), instructions_text(needs),
                    needs.time ? needs.time->text() : ""});
  }
  const char* note = "For a chip's figures, add --target, such as --target cortex-m4.";
  if (!request.target->is_host())
    note = "The stack comes on top. 'midge bench' measures it, and the flash.";
  if (report.npu) note = "The stack and the accelerator's driver come on top.";
  return fmt::format(
      "\n{}\n{} peak is at {}, with {} bytes of tensors and scratch.\n{}\n",
      format_table("<>>>>>", rows),
      request.compilation && report.needs.size() > 1 ? "The compiled code's" : "The interpreter's",
      printable(report.peak), grouped(report.peak_bytes), note);
}

std::string to_text(const CheckReport& report, const CheckRequest& request) {
  constexpr const char* kHeadings[] = {"Problem: ", "Unknown: ", "Warning: "};
  std::string text = verdict(report, request) + '\n';
  for (const Finding& finding : report.findings) {
    text += '\n' + paragraph(kHeadings[static_cast<size_t>(finding.severity)] + finding.text);
    for (const std::string& line : finding.lines) text += "    " + printable(line) + '\n';
  }
  if (report.npu && report.npu->is_compiled()) text += placement_text(*report.npu);
  if (report.needs.empty()) return text;
  text += needs_text(report, request);
  return request.board != nullptr ? text + paragraph(request.board->advice) : text;
}

Json to_json(const NpuReport& report) {
  Json json = {
      {"name", report.npu->key}, {"compiled", report.is_compiled()}, {"layers", Json::array()}};
  if (!report.configuration.empty()) json["configuration"] = report.configuration;
  if (report.fast_memory_bytes != 0) json["fast_memory_bytes"] = report.fast_memory_bytes;
  for (const NpuLayer& layer : report.layers) {
    Json& entry = json["layers"].emplace_back();
    entry = {{"subgraph", layer.position.subgraph},
             {"index", layer.position.index},
             {"operator", layer.name},
             {"mapped", layer.is_mapped}};
    if (!layer.is_mapped) entry["reason"] = report.why_on_cpu(layer);
  }
  return json;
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
  if (request.board != nullptr) json["board"] = request.board->name;
  for (const Needs& needs : report.needs) json[needs.key] = to_json(needs);
  if (!report.needs.empty()) json["peak"] = {{"at", report.peak}, {"bytes", report.peak_bytes}};
  if (report.npu) json["accelerator"] = to_json(*report.npu);
  json["text"] = to_text(report, request);
  return json;
}

class CheckCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = {model_option(&model_)};
    target_flags_.add_options(options);
    options.insert(
        options.end(),
        {target_flags_.clock_option(),
         shape_flag_.option(),
         {"--ram SIZE", &ram_, "The most that the arena may take, such as 48K"},
         {"--flash SIZE", &flash_, "The most flash that the model and its code may take"},
         {"--source FILE", &sources_, "Firmware source whose operator list is to be checked"},
         Option("--accelerator NAME", &npu_, "Say what would run on it, and what on the CPU")
             .one_of({kEdgeTpu.key, kEthosU.key})});
    plan_flags_.add_options(options);
    options.emplace_back("--json", &json_, "Print the report as JSON");
    return {"check",
            "Say whether a model will run and fit, and if not, what to do",
            options,
            {"midge check model.tflite --board nano33ble", "midge check model.tflite --board all",
             "midge check model.tflite --target cortex-m4 --ram 64K --flash 256K",
             "midge check model.tflite --target cortex-m4 --compiled --ram 24K",
             "midge check model.h --source sketch.ino",
             "midge check model.tflite --accelerator edgetpu"}};
  }

  int run() override {
    CheckRequest request;
    request.load = plan_flags_.load_options();
    request.sources = sources_;
    request.model_path = model_;
    request.shape_flags = shape_flags(shape_flag_.shapes());
    if (!plan_flags_.signature().empty()) {
      request.shape_flags += " --signature " + file_argument(plan_flags_.signature());
    }
    for (const Npu* npu : kNpus) {
      if (npu_ == npu->key) request.npu = npu;
    }
    std::vector<uint8_t> model =
        shape_flag_.applied_to(read_model(model_), plan_flags_.signature());
    request.signature_note = leave_out_refused_signatures(model, plan_flags_.signature());
    request.compilation = plan_flags_.compilation(model);
    if (request.compilation && !sources_.empty()) {
      throw UsageError("compiled code has no operator list to check; drop --source or --compiled");
    }
    if (target_flags_.wants_all_boards() && ram_.empty() && flash_.empty() && sources_.empty() &&
        npu_.empty()) {
      const std::vector<BoardFit> fits = fit_to_boards({model.data(), model.size()}, request);
      json_ ? print_json(to_json(fits)) : fmt::print("{}", to_text(fits));
      return fits_somewhere(fits) ? kExitSuccess : kExitFailure;
    }
    choose_machine(request);
    const CheckReport report = check_model({model.data(), model.size()}, request);
    json_ ? print_json(to_json(report, request)) : fmt::print("{}", to_text(report, request));
    return report.passed() ? kExitSuccess : kExitFailure;
  }

 private:
  void choose_machine(CheckRequest& request) const {
    request.target = &target_flags_.target();
    request.megahertz = target_flags_.megahertz();
    request.ram =
        target_flags_.ram_limit(ram_, request.compilation && !request.compilation->regions.empty());
    if (!flash_.empty()) request.flash = parse_size("--flash", flash_);
    request.board = target_flags_.board();
    if (request.board == nullptr) return;
    if (ram_.empty()) request.ram_name = request.board->name;
    if (flash_.empty()) {
      request.flash = request.board->usable_flash();
      request.flash_name = request.board->name;
    }
  }

  std::string model_;
  TargetFlags target_flags_;
  std::string ram_;
  std::string flash_;
  std::vector<std::string> sources_;
  std::string npu_;
  ShapeFlag shape_flag_;
  PlanFlags plan_flags_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace midge::host
