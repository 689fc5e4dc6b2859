// Whether a model will run on a target and fit, worked out without building anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compiler.h"
#include "load/interop.h"
#include "reports/check/finding.h"
#include "reports/check/flash_estimate.h"
#include "reports/check/npu_check.h"
#include "targets/board.h"

namespace midge::host {

inline constexpr const char* kTooClose = "too_close";

struct CheckRequest {
  const Target* target = nullptr;
  std::optional<uint64_t> ram;  // For the arena.
  std::optional<uint64_t> flash;
  const Board* board = nullptr;  // For the report. The other fields have its figures.
  std::optional<double> megahertz;
  std::string ram_name = "--ram";  // What set each limit.
  std::string flash_name = "--flash";
  std::vector<std::string> sources;  // The paths of the firmware's files.
  const Npu* npu = nullptr;
  Options load;  // Its kernels and signature apply.
  // If set, the verdict is of this code. The fields above take the place of `isas`, `load`, `ram`.
  std::optional<CompileOptions> compilation;
  std::string model_path;      // For the commands that the report advises.
  std::string shape_flags;     // Those commands need these too, such as " --shape 1,96,96,1".
  std::string signature_note;  // A warning to pass on, if some of the signatures cannot run.
};

// What one way of running the model takes.
struct Needs {
  std::string key;    // For scripts: "interpreter", "compiled" or "compiled_for_ram".
  std::string title;  // For people.
  uint64_t arena_bytes = 0;
  FlashEstimate flash;
  // An estimate for one invocation. There is none for a desktop, a Linux board or an accelerator.
  std::optional<uint64_t> instructions = std::nullopt;
  bool has_loops = false;  // Each counts as one turn, so `instructions` is only the least.
  std::optional<Milliseconds> time = std::nullopt;  // With a clock.

  void estimate_time(const Target& target, double megahertz);
};

struct CheckReport {
  std::vector<Needs> needs;  // The interpreter's first. Empty if the model is not the one to run.
  std::string peak;          // Where the judged buffers need the most, and how much.
  uint64_t peak_bytes = 0;
  std::optional<NpuReport> npu;  // If one was asked about, or the model needs one.
  Findings findings;             // The most severe first.

  size_t count(Severity severity) const;
  bool passed() const { return count(Severity::kWarning) == findings.size(); }
};

// Unless the request is for compiled code, the limits are held against the interpreter, and
// compiled code is offered where that would fit. A limit that lies within the error of an estimate
// gives a finding of the kind kTooClose. Throws Error if the model's file is damaged or a source
// cannot be read.
CheckReport check_model(Bytes model, const CheckRequest& request);

}  // namespace midge::host
