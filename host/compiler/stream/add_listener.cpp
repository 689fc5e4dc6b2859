#include "compiler/stream/add_listener.h"

#include <stdexcept>
#include <utility>

#include "compiler/memory/plan.h"
#include "compiler/passes/passes.h"
#include "load/state_use.h"
#include "midge/error.h"
#include "midge/operators.h"
#include "program/listener.h"
#include "program/plan_check.h"

namespace midge::host {
namespace {

// As `midge run` decides it for the invocations of one recording.
ModelState choose_model_state(const Program& program, Bytes model, const Options& load,
                              const ListenerOptions& options) {
  const StateUse use =
      program.states.empty() ? StateUse::kNone : state_use(model, all_operators(), load);
  if (use == StateUse::kNone) return ModelState::kNone;
  if (use == StateUse::kUnclear && !options.resets_state && options.must_know_state) {
    throw Error(
        "The model keeps state, and its layers do not tell whether it takes a stream or whole "
        "sequences. Add --state carry if each decision continues the last, or --state reset if "
        "they are independent.");
  }
  return options.resets_state.value_or(use == StateUse::kWholeSequences) ? ModelState::kReset
                                                                         : ModelState::kCarried;
}

ProgramMemory add_counter(Program& program, size_t start) {
  return program.add_state(sizeof(int32_t), static_cast<uint32_t>(start));
}

// Gives the listener the steps of `planned`, which is its front end's program.
void move_into(Program& program, const Program& planned, Listener& listener) {
  const auto first_constant = static_cast<int>(program.constants.size());
  const auto first_state = static_cast<int>(program.states.size());
  for (const auto& constant : planned.constants) program.add_constant(*constant);
  for (const StatePiece& piece : planned.states) program.add_state(piece.bytes, piece.pattern);
  listener.scratch = program.add_buffer(planned.arena_bytes - state_offsets(planned).back());

  const auto moved = [&](ProgramMemory memory) {
    if (memory == planned.outputs[0].memory) return program.inputs[listener.input].memory;
    if (memory.is_buffer()) {
      memory.offset += planned.buffers[memory.id].offset;
      memory.id = listener.scratch.id;
    } else if (!memory.is_absent()) {
      memory.id += memory.is_constant() ? first_constant : first_state;
    }
    return memory;
  };
  listener.samples = moved(listener.frontend.samples);
  for (ProgramStep step : planned.steps) {
    for (ProgramMemory& memory : step.operands) memory = moved(memory);
    const bool is_for_a_frame = listener.frame_steps.size() < listener.frontend.frame_steps;
    (is_for_a_frame ? listener.frame_steps : listener.input_steps).push_back(std::move(step));
  }
}

}  // namespace

void add_listener(Program& program, Bytes model, const Options& load, IsaSet isas,
                  const ListenerOptions& options) {
  Listener listener;
  listener.input = options.input;
  listener.frontend = options.frontend_for(program.input_end(options.input));
  listener.model_state = choose_model_state(program, model, load, options);
  listener.period = add_counter(program, listener.frontend.framing.frames);
  listener.frames_left = add_counter(program, listener.frontend.framing.frames);
  listener.held = add_counter(program, 0);

  Program planned = listener.frontend.program;
  choose_kernels(planned, isas);
  plan_memory(planned);
  if (const auto fault = find_plan_fault(planned))
    throw std::logic_error("the front end's memory plan failed its check: " + *fault);
  move_into(program, planned, listener);
  program.listener = std::make_shared<const Listener>(std::move(listener));
}

}  // namespace midge::host
