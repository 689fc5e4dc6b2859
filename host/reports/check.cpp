#include "reports/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/compiler.h"
#include "io/text.h"
#include "midge/error.h"
#include "midge/loader/requirement.h"
#include "reports/arena_map.h"
#include "reports/flash_estimate.h"
#include "reports/layer_warnings.h"
#include "reports/source_check.h"

namespace midge::host {
namespace {

bool can_list_operators(Bytes bytes) {
  const File file = file_of(bytes);
  const Model model(file);
  Requirements all(model);
  all.next();  // Each call visits every operator.
  return !file.damaged;
}

class Checker {
 public:
  Checker(Bytes model, const CheckRequest& request)
      : model_(model),
        request_(request),
        operators_(needed_operators(model)),
        compiled_for_(compiled_for(model)) {
    for (const std::string& path : request.sources) source_.read(path);
  }

  CheckReport run() {
    const std::optional<Program> program = load();
    if (request_.npu != nullptr || compiled_for_ != nullptr) check_npu();
    // Compiling for an NPU changes every figure, and makes the CPU's share of the work unknown.
    if (program && (!report_.npu || report_.npu->is_compiled())) {
      measure(*program);
      check_limits();
    }
    if (program && !report_.npu) add(warn_of_slow_layers(*program));
    if (!request_.sources.empty()) add(source_.compare(operators_));
    std::stable_sort(report_.findings.begin(), report_.findings.end(),
                     [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
    return std::move(report_);
  }

 private:
  void add(const Findings& findings) {
    report_.findings.insert(report_.findings.end(), findings.begin(), findings.end());
  }

  Api api() const { return source_.api().value_or(Api::kNative); }

  std::optional<Program> load() {
    try {
      return lower_for_api(model_, *request_.target, api());
    } catch (const Error& error) {
      if (!can_list_operators(model_)) throw;
      report_unavailable_operators();
      if (report_.findings.empty()) add({{Severity::kProblem, "load", error.what()}});
      return std::nullopt;
    }
  }

  void check_npu() {
    const Npu& npu = request_.npu != nullptr ? *request_.npu : *compiled_for_;
    report_.npu = check_for_npu(model_, npu, request_.model_path);
    add(report_.npu->findings);
    if (request_.npu == nullptr) {
      add({{Severity::kProblem, "needs_accelerator",
            fmt::format("{} To check it with the {}, add --accelerator {}.", explain_need_for(npu),
                        npu.name, npu.key)}});
    } else if (&npu == &kEdgeTpu && request_.target->board.bare_metal()) {
      add({{Severity::kWarning, "no_delegate",
            "midge reaches an Edge TPU through libedgetpu, which needs Linux. On a "
            "microcontroller, register the board's own kernel for edgetpu-custom-op."}});
    }
  }

  void report_unavailable_operators() {
    for (const NeededOperator& needed : operators_) {
      if (!needed.entry.empty() || needed.name == kEdgeTpu.operator_name) continue;
      if (source_.quotes(needed.name)) {
        add({{Severity::kUnknown, "custom_operator",
              needed.name + " is the firmware's own operator, so the model cannot be loaded here. "
                            "Load it in the firmware, which then knows the arena's size."}});
      } else {
        add({{Severity::kProblem, "unavailable_operator", "midge cannot run " + needed.advice}});
      }
    }
  }

  void measure(const Program& program) {
    const ArenaMap map = map_arena(program);
    report_.peak = map.peak_title();
    report_.peak_bytes = map.moments[map.peak].live_bytes;
    report_.needs.push_back({"interpreter", api() == Api::kTflm ? "TFLM API" : "Interpreter", "",
                             program.arena_bytes, estimate_interpreter_flash(model_, api())});
    if (compiled_for_ == &kEdgeTpu) return;  // Generated code takes no delegate.
    report_.needs.push_back(compiled(Optimize::kSpeed));
    // The search for the smallest arena is the one slow part, so it waits until it is needed.
    if (!fits_ram(report_.needs[0]) && !fits_ram(report_.needs[1])) {
      report_.needs.push_back(compiled(Optimize::kRam));
    }
  }

  Needs compiled(Optimize goal) const {
    CompileOptions options;
    options.isas = request_.target->isas;
    options.optimize = goal;
    const Program program = compile_to_program(model_, options);
    const bool for_ram = goal == Optimize::kRam;
    return {
        for_ram ? "compiled_for_ram" : "compiled",
        for_ram ? "Compiled for RAM" : "Compiled for speed",
        fmt::format("midge compile {}{} --target {} -o net{}", file_argument(request_.model_path),
                    request_.shape_flags, request_.target->name, for_ram ? " --optimize ram" : ""),
        program.arena_bytes, estimate_compiled_flash(program)};
  }

  bool fits_ram(const Needs& needs) const {
    return !request_.ram || needs.arena_bytes <= *request_.ram;
  }
  bool fits_flash(const Needs& needs) const {
    return !request_.flash || needs.estimated_flash_bytes <= *request_.flash;
  }

  void check_limits() {
    const Needs& interpreter = report_.needs[0];
    if (!fits_ram(interpreter)) {
      report_excess(
          "ram",
          fmt::format("The interpreter needs an arena of {} bytes, and --ram allows {}. "
                      "The peak is at {}.",
                      grouped(interpreter.arena_bytes), grouped(*request_.ram), report_.peak),
          "Use a smaller input or fewer channels there, and int8 if it is float.");
    }
    if (!fits_flash(interpreter)) {
      report_excess("flash",
                    fmt::format("The model's {} bytes and the interpreter take an estimated {} of "
                                "flash, and --flash allows {}.",
                                grouped(model_.size()), grouped(interpreter.estimated_flash_bytes),
                                grouped(*request_.flash)),
                    "Use fewer weights, and int8 if they are float. 'midge inspect' lists them.");
    }
  }

  void report_excess(const char* kind, const std::string& cause, const char* last_resort) {
    for (const Needs& needs : report_.needs) {
      if (!fits_ram(needs) || !fits_flash(needs)) continue;
      add({{Severity::kProblem, kind, cause + " Compiled code fits:", {needs.command}}});
      return;
    }
    const char* compiled =
        report_.needs.size() > 1 ? " Compiled code is not within the limits either." : "";
    add({{Severity::kProblem, kind, fmt::format("{}{} {}", cause, compiled, last_resort)}});
  }

  Bytes model_;
  const CheckRequest& request_;
  std::vector<NeededOperator> operators_;
  const Npu* compiled_for_;
  SourceCheck source_;
  CheckReport report_;
};

}  // namespace

size_t CheckReport::count(Severity severity) const {
  return std::count_if(findings.begin(), findings.end(),
                       [severity](const Finding& finding) { return finding.severity == severity; });
}

CheckReport check_model(Bytes model, const CheckRequest& request) {
  return Checker(model, request).run();
}

}  // namespace midge::host
