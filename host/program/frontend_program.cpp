#include "program/frontend_program.h"

#include <cstring>

namespace midge::host {
namespace {

// A program's steps, with a place of its own in one block for each of their memories.
class Machine {
 public:
  explicit Machine(const Program& program) : program_(program) {
    for (const auto& constant : program.constants) {
      const uint32_t start = reserve(constants_, constant->size());
      std::copy(constant->begin(), constant->end(), &block_[start]);
    }
    for (const StatePiece& piece : program.states) reserve(states_, piece.bytes);
    for (const ProgramBuffer& buffer : program.buffers) reserve(buffers_, buffer.bytes);
    for (const ProgramStep& step : program.steps) {
      std::vector<Ref>& refs = operands_.emplace_back();
      for (const ProgramMemory& memory : step.operands)
        refs.push_back(memory.is_absent() ? Ref() : Ref(Region::kBuffer, offset_of(memory)));
    }
  }

  uint8_t* address(const ProgramMemory& memory) { return &block_[offset_of(memory)]; }

  void run(size_t begin, size_t end) {
    const AddressMap addresses = {{nullptr, nullptr, nullptr, block_.data()}};
    for (size_t at = begin; at < end; ++at) {
      const ProgramStep& step = program_.steps[at];
      step.kernel->run(step.raw_params(), addresses, operands_[at].data());
    }
  }

 private:
  uint32_t reserve(std::vector<uint32_t>& starts, size_t bytes) {
    starts.push_back(static_cast<uint32_t>(block_.size()));
    block_.resize(block_.size() + round_up(bytes, alignof(uint64_t)));
    return starts.back();
  }

  uint32_t offset_of(const ProgramMemory& memory) const {
    const auto& starts = memory.is_constant() ? constants_
                         : memory.is_buffer() ? buffers_
                                              : states_;
    return starts[memory.id] + memory.offset;
  }

  const Program& program_;
  std::vector<uint8_t> block_;
  std::vector<uint32_t> constants_;
  std::vector<uint32_t> states_;
  std::vector<uint32_t> buffers_;
  std::vector<std::vector<Ref>> operands_;  // For each step.
};

}  // namespace

std::vector<uint8_t> FrontendProgram::run(const std::vector<int16_t>& pcm,
                                          size_t invocations) const {
  Machine machine(program);
  const ProgramMemory& output = program.outputs[0].memory;
  const uint8_t* features = machine.address(output);
  std::vector<uint8_t> all;
  for (size_t frame = 0; frame < invocations * framing.frames;) {
    std::memcpy(machine.address(samples), &pcm[frame * framing.hop], samples.bytes);
    machine.run(0, frame_steps);
    if (++frame % framing.frames != 0) continue;
    machine.run(frame_steps, program.steps.size());
    all.insert(all.end(), features, features + output.bytes);
  }
  return all;
}

}  // namespace midge::host
