// Gives a model to the compiler or to one of the reports, for any target.
#include <array>

#include "compiler/compiler.h"
#include "diff/diff.h"
#include "extract/caller.h"
#include "extract/headers.h"
#include "inputs/input.h"
#include "midge/kernels/core/cpu.h"
#include "midge/operators.h"
#include "program/lower.h"
#include "reports/check/check.h"
#include "reports/embed.h"
#include "reports/inspect/page.h"
#include "targets.h"

namespace midge::fuzz {
namespace {

// Folding a larger model's constants is slow, and rightly so.
constexpr size_t kMostCompiledArenaBytes = 1 << 20;

class Trial {
 public:
  explicit Trial(std::string_view file) : model_(bytes_of(file)), random_(choices_for(file)) {
    options_.loop_limit = 4;
  }

  void run() {
    static constexpr void (Trial::*kJobs[])() = {&Trial::compile,         &Trial::compile_and_run,
                                                 &Trial::compile_and_run, &Trial::compile_and_run,
                                                 &Trial::compile_and_run, &Trial::check,
                                                 &Trial::inspect,         &Trial::embed,
                                                 &Trial::extract,         &Trial::diff,
                                                 &Trial::compile_listener};
    if (!is_too_large()) (this->*kJobs[random_() % std::size(kJobs)])();
  }

 private:
  bool is_too_large() const {
    static audit::Blob arena(kMostCompiledArenaBytes);
    return Interpreter().load(model_, all_operators(), {arena.data(), arena.size()}) ==
           Status::kArenaTooSmall;
  }

  const host::Target& any_target() {
    return host::all_targets()[random_() % host::all_targets().size()];
  }

  host::CompileOptions any_goal(IsaSet isas) {
    host::CompileOptions options;
    options.isas = isas;
    options.load = options_;
    options.optimize = static_cast<host::Optimize>(random_() % 3);
    if (random_() % 8 == 0) options.ram = random_() % 4096;
    return options;
  }

  void compile() { host::compile(model_, any_goal(any_target().isas)); }

  void compile_listener() {
    if (host::lower(model_, IsaSet(), options_).inputs.empty()) return;
    host::InputOptions sound;
    sound.frontend =
        *host::find_frontend(std::array{"micro_speech", "mlperf_kws", "arm_kws"}[random_() % 3]);
    sound.frontend->width = 1 + static_cast<int>(random_() % 4);  // So that many inputs fit.
    sound.hop = 10;
    host::CompileOptions options = any_goal(any_target().isas);
    options.quantized_io = random_() % 2 == 0;
    options.listener.emplace().frontend_for = [&](const host::End& end) {
      const host::ProgramTensor& input = end.in_model;
      const host::Dims dims(input.shape.begin(), input.shape.end());
      return host::frontend_for_code({"", input.type, dims, {}, input.scale, input.zero_point}, end,
                                     sound);
    };
    host::compile(model_, options);
  }

  // With the portable kernels, no pass may change a result.
  void compile_and_run() {
    const bool is_portable = random_() % 2 == 0;
    const host::Program compiled =
        host::compile_to_program(model_, any_goal(is_portable ? IsaSet() : native_isas()));
    const host::Program plain = host::lower(model_, IsaSet(), options_);
    if (!is_quick(plain) || !is_quick(compiled)) return;
    audit::Trial trial;
    trial.inputs = draw_inputs(plain, random_);
    const audit::Results results = audit::execute(compiled, trial.inputs);
    if (!is_portable) return;
    trial.expected = audit::execute(plain, trial.inputs);
    // A step that fails may be one whose result is never used, which the compiler drops.
    if (trial.expected.back().empty()) return;
    for (const host::ProgramTensor& output : plain.outputs)
      trial.output_types.push_back(output.type);
    audit::require_expected(trial, results, "compiled code");
  }

  void check() {
    host::CheckRequest request;
    request.target = &any_target();
    request.ram = random_() % 8192;
    request.flash = random_() % 65536;
    if (random_() % 2 == 0) request.npu = host::kNpus[random_() % host::kNpus.size()];
    host::check_model(model_, request);
  }

  void inspect() {
    const host::Target& target = any_target();
    host::model_page(host::lower(model_, target.isas), "model", target.name, model_.size(),
                     host::Purpose::kInterpreter);
  }

  void embed() {
    const host::Api api = random_() % 2 == 0 ? host::Api::kNative : host::Api::kTflm;
    host::embed_model(model_, "model", api, &any_target());
  }

  void extract() {
    if (!is_quick(host::lower(model_, IsaSet()))) return;
    const host::Network network = host::extract_network(model_, options_, {});
    const host::Names names("model", false);
    host::data_headers(network, names, true);
    if (network.problems.empty()) host::caller_files(network, names);
  }

  void diff() {
    const host::Program program = host::lower(model_, IsaSet());
    for (const host::ProgramLayer& layer : program.layers) {
      if (layer.name == "WHILE") return;  // A job has no limit on loops but the default.
    }
    host::Job job;
    job.model.assign(model_.begin(), model_.end());
    host::Job portable = job;
    portable.kernels = Kernels::kPortable;
    if (is_quick(program)) host::diff_runs(job, portable, std::nullopt);
  }

  host::Bytes model_;
  std::minstd_rand random_;
  Options options_;
};

}  // namespace

void fuzz_compile(std::string_view file) { Trial(file).run(); }

}  // namespace midge::fuzz
