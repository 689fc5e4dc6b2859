// A front end, which turns sound into a model's input, as a program of its own. The host runs its
// steps on a recording, and the compiler prints the same steps.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "program/program.h"

namespace midge::host {

// How sound is cut into frames. Each invocation of the model takes `frames` of them.
struct Framing {
  size_t length = 0;  // These two are in samples.
  size_t hop = 0;
  size_t frames = 0;

  // The samples that the first invocation needs, and those that each later one adds.
  size_t first_samples() const { return length + (frames - 1) * hop; }
  size_t later_samples() const { return frames * hop; }
};

struct FrontendProgram {
  std::string name;  // For people, such as "micro frontend".
  int sample_rate = 0;
  Framing framing;
  // Its steps are on their portable kernels. It has no inputs, its one output is the features of an
  // invocation, and all its state starts as zeros.
  Program program;
  ProgramMemory samples;   // The state that holds a frame of PCM when the steps start.
  size_t frame_steps = 0;  // So many run for each frame, and the rest for each invocation.

  // The output for each of `invocations`, one after another. `pcm` holds all their frames.
  std::vector<uint8_t> run(const std::vector<int16_t>& pcm, size_t invocations) const;
};

}  // namespace midge::host
