#include "compiler/memory/traffic.h"

#include <algorithm>
#include <numeric>

#include "midge/kernels/core/window.h"
#include "program/listener.h"

namespace midge::host {
namespace {

// The bytes of all the windows of a step, which overlap unless their stride is large. Nothing for a
// step that has no window.
uint64_t bytes_in_windows(ProgramStep step) {
  if (step.kernel->reflection->window_of == nullptr) return 0;
  const Window& window = step.kernel->reflection->window_of(step.raw_params());
  const uint64_t pixels = uint64_t{1} * window.batches * window.y.input * window.x.input;
  if (pixels == 0) return 0;
  return step.operands[0].bytes / pixels * window.taps() * window.output_pixels();
}

}  // namespace

Traffic estimate_traffic(const Program& program) {
  Traffic traffic = {std::vector<uint64_t>(program.buffers.size())};
  const auto add = [&](const ProgramMemory& memory, uint64_t bytes) {
    if (memory.is_buffer()) traffic.buffers[memory.id] += bytes;
    if (memory.storage == Storage::kState) traffic.state += bytes;
  };
  for (const auto* ends : {&program.inputs, &program.outputs}) {
    for (const ProgramTensor& end : *ends) add(end.memory, end.bytes);
  }
  for (const ProgramStep& step : program.steps) {
    const uint64_t in_windows = bytes_in_windows(step);
    const size_t output = first_output(step);
    for (size_t i = 0; i < step.operands.size(); ++i) {
      const ProgramMemory& memory = step.operands[i];
      // A kernel that has scratch copies each window into it, and reads it from there.
      const uint64_t times = i == 0 ? 1 : i > output ? 2 : 0;
      add(memory, std::max<uint64_t>(memory.bytes, times * in_windows));
    }
  }
  if (program.listener) {
    const Listener& listener = *program.listener;
    for (const ProgramStep& step : listener.frame_steps) {
      for (const ProgramMemory& memory : step.operands) {
        if (memory.is_buffer()) add(memory, listener.frontend.framing.frames * memory.bytes);
      }
    }
  }
  return traffic;
}

std::vector<double> traffic_shares(const Program& program) {
  const Traffic traffic = estimate_traffic(program);
  std::vector<double> shares(program.regions.size());
  if (shares.empty()) return shares;
  for (size_t id = 0; id < program.buffers.size(); ++id) {
    shares[program.region_at(program.buffers[id].offset)] +=
        static_cast<double>(traffic.buffers[id]);
  }
  for (size_t i = 0; i < shares.size(); ++i) {
    if (program.regions[i].state_bytes != 0) shares[i] += static_cast<double>(traffic.state);
  }
  const double total = std::max(std::accumulate(shares.begin(), shares.end(), 0.0), 1.0);
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace midge::host
