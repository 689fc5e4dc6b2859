#include "reports/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "compiler/compiler.h"
#include "midge/error.h"
#include "midge/kernels/control/control_flow.h"
#include "midge/loader/requirement.h"
#include "program/instructions/cost_model.h"
#include "reports/arena_map.h"
#include "reports/check/costs.h"
#include "reports/check/layer_warnings.h"
#include "reports/check/source_check.h"

namespace midge::host {
namespace {

bool can_list_operators(Bytes bytes) {
  const File file = file_of(bytes);
  const Model model(file);
  Requirements all(model);
  all.next();  // Each call visits every operator.
  return !file.damaged;
}

bool has_loops(const Program& program) {
  std::set<int> passed;
  for (const ProgramStep& step : program.steps) {
    if (step.is<Label>()) passed.insert(step.label);
    if (step.is<Jump>() && passed.count(step.label) != 0) return true;
  }
  return false;
}

// One way of running the model.
struct Way {
  Needs needs;
  Program program;
  std::optional<Optimize> goal;  // Absent for the interpreter.
};

class Checker {
 public:
  Checker(Bytes model, const CheckRequest& request)
      : model_(model),
        request_(request),
        operators_(needed_operators(model, request.load)),
        compiled_for_(compiled_for(model)) {
    for (const std::string& path : request.sources) source_.read(path);
  }

  CheckReport run() {
    const std::optional<Program> program = load();
    if (request_.npu != nullptr || compiled_for_ != nullptr) check_npu();
    // Compiling for an NPU changes every figure, and makes the CPU's share of the work unknown.
    if (program && (!report_.npu || report_.npu->is_compiled())) {
      measure(*program);
      request_.compilation ? check_compiled_limits() : check_limits();
      for (const Way& way : ways_) report_.needs.push_back(way.needs);
    }
    if (program && !report_.npu) add(warn_of_slow_layers(*program));
    if (!request_.signature_note.empty())
      add({{Severity::kWarning, "refused_signature", request_.signature_note}});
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
      return lower_for_api(model_, *request_.target, api(), request_.load);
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
    } else if (&npu == &kEdgeTpu && request_.target->is_microcontroller()) {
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

  void measure(Program program) {
    note_peak(program);
    const Needs needs = {"interpreter", api() == Api::kTflm ? "TFLM API" : "Interpreter",
                         program.arena_bytes,
                         estimate_interpreter_flash(model_, operators_, *request_.target, api())};
    add_way({needs, std::move(program), std::nullopt});
    // Generated code takes no delegate.
    if (request_.compilation || compiled_for_ == &kEdgeTpu) return;
    CompileOptions options;
    add_compiled("compiled", "Compiled", options);
    // The search for the smallest arena is the one slow part, so it waits until it is needed.
    if (!fits_ram(ways_[0]) && !fits_ram(ways_[1])) {
      options.optimize = Optimize::kRam;
      add_compiled("compiled_for_ram", "Compiled for RAM", options);
    }
  }

  void note_peak(const Program& program) {
    const ArenaMap map = map_arena(program);
    report_.peak = map.peak_title();
    report_.peak_bytes = map.moments[map.peak].live_bytes;
  }

  void add_compiled(const char* key, const char* title, CompileOptions options) {
    options.isas = request_.target->isas;
    options.load = request_.load;
    Program program = compile_to_program(model_, options);
    const Needs needs = {key, title, program.arena_bytes,
                         estimate_compiled_flash(program, *request_.target)};
    add_way({needs, std::move(program), options.optimize});
  }

  void add_way(Way way) {
    const CostModel costs(request_.target->isas,
                          way.goal ? Purpose::kCompiler : Purpose::kInterpreter);
    if (request_.target->is_microcontroller() && !report_.npu) {
      way.needs.instructions = costs.instructions(way.program);
      way.needs.has_loops = has_loops(way.program);
    }
    if (request_.megahertz) way.needs.estimate_time(*request_.target, *request_.megahertz);
    ways_.push_back(std::move(way));
  }

  // Adds the code that `midge compile` makes of the same flags, or if it would refuse --ram, the
  // smallest. Returns false if there is neither.
  bool add_requested_code() {
    CompileOptions options = *request_.compilation;
    options.ram = request_.ram;
    for (;; options.optimize = Optimize::kRam, options.ram.reset()) {
      try {
        add_compiled("compiled", "Compiled", options);
        return true;
      } catch (const Error& error) {
        if (options.ram) continue;
        add({{Severity::kProblem, "compile", error.what()}});
        return false;
      }
    }
  }

  void check_compiled_limits() {
    if (!add_requested_code()) return;
    const Way& way = ways_.back();
    note_peak(way.program);
    if (!fits_ram(way)) {
      add({{Severity::kProblem, "ram",
            fmt::format("Compiled code needs an arena of at least {} bytes, and {}. {}",
                        grouped(way.needs.arena_bytes), ram_limit(),
                        advise_on_arena(way.program, *request_.ram))}});
    }
    const FlashEstimate& flash = way.needs.flash;
    if (exceeds_flash(way)) {
      add({{Severity::kProblem, "flash",
            fmt::format("Compiled code takes an estimated {} bytes of flash, and {}. {}",
                        grouped(flash.bytes()), flash_limit(),
                        advise_on_flash(model_, way.program, flash, /*is_compiled=*/true))}});
    } else if (!fits_flash(way)) {
      Finding finding = {Severity::kUnknown, kTooClose, fmt::format("{} bytes.", flash_limit())};
      ask_to_measure(way, finding);
      add({finding});
    }
  }

  // `flags` go between those that choose the model and the chip, and those that choose the code.
  std::string command(const char* name, const char* flags, const Way& way) const {
    return fmt::format("midge {} {}{} --target {}{}{}", name, file_argument(request_.model_path),
                       request_.shape_flags, request_.target->name, flags,
                       way.goal == Optimize::kRam ? " --optimize ram" : "");
  }

  std::string ram_limit() const {
    return fmt::format("{} allows {}", request_.ram_name, grouped(*request_.ram));
  }
  std::string flash_limit() const {
    return fmt::format("{} allows {}", request_.flash_name, grouped(*request_.flash));
  }

  bool fits_ram(const Way& way) const {
    return !request_.ram || way.needs.arena_bytes <= *request_.ram;
  }
  bool fits_flash(const Way& way) const {
    return !request_.flash || way.needs.flash.most() <= *request_.flash;
  }
  bool exceeds_flash(const Way& way) const {
    return request_.flash && way.needs.flash.least() > *request_.flash;
  }

  void check_limits() {
    const Way& interpreter = ways_[0];
    const FlashEstimate& flash = interpreter.needs.flash;
    if (!fits_ram(interpreter)) {
      Finding finding = {Severity::kProblem, "ram",
                         fmt::format("The interpreter needs an arena of {} bytes, and {}. {}",
                                     grouped(interpreter.needs.arena_bytes), ram_limit(),
                                     explain_interpreter_arena(interpreter.program))};
      if (!offer_compiled(finding)) finding.text += ' ' + last_resort_for_ram();
      add({finding});
    }
    if (exceeds_flash(interpreter)) {
      Finding finding = {
          Severity::kProblem, "flash",
          fmt::format("The model and the interpreter take an estimated {} bytes of flash, and "
                      "{}. {}",
                      grouped(flash.bytes()), flash_limit(),
                      explain_interpreter_flash(model_, interpreter.program, flash))};
      if (!offer_compiled(finding)) finding.text += ' ' + last_resort_for_flash();
      add({finding});
    } else if (!fits_flash(interpreter)) {
      Finding finding = {Severity::kUnknown, kTooClose, fmt::format("{} bytes.", flash_limit())};
      ask_to_measure(interpreter, finding);
      if (const Way* sure = first_that_fits()) {
        finding.text.back() = ',';
        finding.text += " or use compiled code, which fits:";
        finding.lines.push_back(command("compile", " -o net", *sure));
      }
      add({finding});
    }
  }

  const Way* first_that_fits() const {
    for (const Way& way : ways_) {
      if (fits_ram(way) && fits_flash(way)) return &way;
    }
    return nullptr;
  }

  // Ends the finding with compiled code that fits or may fit, and returns whether there is any.
  bool offer_compiled(Finding& finding) const {
    if (const Way* sure = first_that_fits()) {
      finding.text += " Compiled code fits:";
      finding.lines.push_back(command("compile", " -o net", *sure));
      return true;
    }
    for (const Way& way : ways_) {
      if (!fits_ram(way) || exceeds_flash(way)) continue;
      ask_to_measure(way, finding);
      return true;
    }
    return false;
  }

  void ask_to_measure(const Way& way, Finding& finding) const {
    finding.text +=
        fmt::format(" {} takes between {} and {} bytes of flash, which is too close to call.",
                    way.goal ? "Compiled code" : "With the interpreter, the model",
                    grouped(way.needs.flash.least()), grouped(way.needs.flash.most()));
    // `midge bench` builds firmware for a chip, with the native API and no accelerator.
    if (request_.target->is_host() || report_.npu || (!way.goal && api() == Api::kTflm)) {
      finding.text += " Measure it by building your firmware.";
    } else if (request_.compilation) {
      finding.text += " Measure it with 'midge bench' and the same flags, but for --flash.";
    } else {
      finding.text += " Measure it:";
      finding.lines.push_back(command("bench", way.goal ? " --compiled" : "", way));
    }
  }

  template <class Size>
  const Way& least(Size size) const {
    return *std::min_element(ways_.begin(), ways_.end(), [&](const Way& a, const Way& b) {
      return size(a.needs) < size(b.needs);
    });
  }

  std::string last_resort_for_ram() const {
    const Way& way = least([](const Needs& needs) { return needs.arena_bytes; });
    const std::string arena = grouped(way.needs.arena_bytes);
    if (fits_ram(way)) {
      return fmt::format("Compiled code needs only {} bytes, but exceeds the flash.", arena);
    }
    return (way.goal ? fmt::format("Compiled code still needs {} bytes. ", arena) : "") +
           advise_on_arena(way.program, *request_.ram);
  }

  std::string last_resort_for_flash() const {
    const Way& way = least([](const Needs& needs) { return needs.flash.bytes(); });
    const std::string flash = grouped(way.needs.flash.bytes());
    if (!exceeds_flash(way)) {
      return fmt::format("Compiled code takes only about {} bytes, but exceeds the RAM.", flash);
    }
    return (way.goal ? fmt::format("Compiled code still takes about {} bytes. ", flash) : "") +
           advise_on_flash(model_, way.program, way.needs.flash, way.goal.has_value());
  }

  Bytes model_;
  const CheckRequest& request_;
  std::vector<NeededOperator> operators_;
  const Npu* compiled_for_;
  SourceCheck source_;
  std::vector<Way> ways_;  // In the order of CheckReport::needs.
  CheckReport report_;
};

}  // namespace

void Needs::estimate_time(const Target& target, double megahertz) {
  if (!instructions) return;
  Effort effort = {*instructions};
  effort.is_least = has_loops;
  time = host::estimate_time(target.timing, megahertz, effort);
}

size_t CheckReport::count(Severity severity) const {
  return std::count_if(findings.begin(), findings.end(),
                       [severity](const Finding& finding) { return finding.severity == severity; });
}

CheckReport check_model(Bytes model, const CheckRequest& request) {
  return Checker(model, request).run();
}

}  // namespace midge::host
