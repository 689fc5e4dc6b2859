// The front end that --frontend puts into generated code, as a part of the model's program.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "program/frontend_program.h"
#include "program/program.h"

namespace midge::host {

// What a decision, which is an invocation on the latest frames, does with the model's own state.
enum class ModelState : uint8_t { kNone, kCarried, kReset };

struct Listener {
  size_t input = 0;  // The one that it fills.
  FrontendProgram frontend;
  ModelState model_state = ModelState::kNone;

  // The front end's steps, with their kernels chosen and their operands in the model's program.
  std::vector<ProgramStep> frame_steps;
  std::vector<ProgramStep> input_steps;
  ProgramMemory scratch;  // A buffer that is alive only while the inputs are written.

  // Its state follows the model's, and starts with these in order. The first three are int32s.
  ProgramMemory period;       // The frames from one decision to the next.
  ProgramMemory frames_left;  // Until the next decision.
  ProgramMemory held;         // As FrameCutter counts them.
  ProgramMemory samples;
};

// The program's steps, and then those of its listener, if it has one.
inline std::vector<const ProgramStep*> steps_in_code(const Program& program) {
  std::vector<const ProgramStep*> all;
  const auto add = [&](const std::vector<ProgramStep>& steps) {
    for (const ProgramStep& step : steps) all.push_back(&step);
  };
  add(program.steps);
  if (program.listener) {
    add(program.listener->frame_steps);
    add(program.listener->input_steps);
  }
  return all;
}

inline bool listens_to(const Program& program, size_t input) {
  return program.listener && program.listener->input == input;
}

// The host's tools give their firmware the sound of each invocation as so many int16s: a 1 if it
// starts a recording or else a 0, then the samples that it adds, and then any padding.
inline size_t sound_record_length(const Framing& framing) {
  return 1 + std::max(framing.first_samples(), framing.later_samples());
}

}  // namespace midge::host
