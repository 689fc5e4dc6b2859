#include "compiler/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "compiler/emit/emit.h"
#include "compiler/emit/self_test.h"
#include "compiler/fusion/search.h"
#include "compiler/memory/plan.h"
#include "compiler/memory/schedule.h"
#include "compiler/passes/passes.h"
#include "compiler/stream/first_steps.h"
#include "midge/error.h"
#include "program/lower.h"
#include "program/plan_check.h"

namespace midge::host {
namespace {

IsaSet isas_of(const CompileOptions& options) {
  return options.load.kernels == Kernels::kPortable ? IsaSet() : options.isas;
}

Program planned_in_order(Program program, IsaSet isas) {
  if (program.stream) bring_picture_steps_forward(program);
  choose_kernels(program, isas);
  plan_memory(program);
  return program;
}

Program tuned_and_planned(Program unplanned, IsaSet isas) {
  Program program = planned_in_order(std::move(unplanned), isas);
  if (std::optional<Program> reordered = ordered_for_low_peak(program)) {
    if (program.stream) bring_picture_steps_forward(*reordered);
    plan_memory(*reordered);
    if (reordered->arena_bytes < program.arena_bytes) return std::move(*reordered);
  }
  return program;
}

// Fuses `program`, which is still on its portable kernels and of which `fastest` is the plan.
Program fused(Program program, Program fastest, IsaSet isas, const CostModel& costs,
              const FusionGoal& goal) {
  Program best = fuse(std::move(fastest), isas, costs, goal);
  if (!goal.is_met_by(best) && turn_rows_into_columns(program)) {
    Program turned = fuse(tuned_and_planned(std::move(program), isas), isas, costs, goal);
    if (goal.prefers(turned, best, costs)) return turned;
  }
  return best;
}

// The same for a limit, where any time may be spent. Repeating steps for every gate shows how small
// the arena can be, and the gates of tensors that fit in that may then do without.
Program fused_within(const Program& program, const Program& fastest, IsaSet isas,
                     const CostModel& costs, uint64_t limit) {
  const FusionGoal goal = FusionGoal::within(limit);
  Program best = fused(program, fastest, isas, costs, goal);
  if (goal.is_met_by(best)) return best;
  size_t last_count = 0;
  for (const uint64_t halves : {0, 1, 2}) {
    Program repeated = program;
    const uint64_t arena = std::max<uint64_t>(best.arena_bytes, limit);
    const size_t count = repeat_steps_before_gates(repeated, halves * arena / 2);
    if (count == 0) break;
    if (std::exchange(last_count, count) == count) continue;
    // To save a few bytes, another order might put a gate's steps among the repeated ones.
    Program planned = fused(repeated, planned_in_order(repeated, isas), isas, costs, goal);
    if (goal.prefers(planned, best, costs)) best = std::move(planned);
  }
  return best;
}

Program fit_in_ram(const Program& program, const CompileOptions& options) {
  const IsaSet isas = isas_of(options);
  const CostModel costs(options.isas, Purpose::kCompiler);
  const Program fastest = tuned_and_planned(program, isas);
  // Without a chip's rates, the time that fusing costs is not known. A limit that any plan meets
  // gives the fastest, which has a pipeline only for a stream.
  const bool is_balanced = options.optimize == Optimize::kBalanced && costs.is_for_a_chip();
  Program best = fused(program, fastest, isas, costs,
                       is_balanced ? FusionGoal::nearly_as_fast_as(costs.instructions(fastest))
                                   : FusionGoal::within(kMaxBytes));
  if (options.optimize == Optimize::kRam) {
    best = fused_within(program, fastest, isas, costs, 0);
  } else if (options.ram && best.arena_bytes > *options.ram) {
    best = fused_within(program, fastest, isas, costs, *options.ram);
  }
  if (options.ram && best.arena_bytes > *options.ram) {
    throw Error(fmt::format(
        "The model does not fit in {0} bytes: its smallest plan needs an arena of {1} bytes. Allow "
        "that with --ram {1}, or use a smaller input or fewer channels.",
        *options.ram, best.arena_bytes));
  }
  return best;
}

// If the plan that was asked for is too large for the regions, smaller and slower ones are tried.
Program fit_in_regions(const Program& program, CompileOptions options) {
  if (uses_npu(program)) {
    throw Error(
        "The Ethos-U cannot reach every memory, and vela has already placed its tensors. Leave out "
        "--region, and choose with vela's --memory-mode.");
  }
  Program planned = fit_in_ram(program, options);
  plan_in_regions(planned, options.regions);
  if (!planned.regions.back().fits() && options.optimize != Optimize::kRam) {
    options.optimize = Optimize::kRam;
    planned = fit_in_ram(program, options);
    plan_in_regions(planned, options.regions);
  }
  const ProgramRegion& last = planned.regions.back();
  if (last.fits()) return planned;
  throw Error(fmt::format(
      "The model does not fit in its regions: its smallest plan leaves {1} bytes for {0}, which "
      "has {2}. Allow that with --region {0}={1}, or add a --region for another memory.",
      last.name, last.bytes(), last.limit));
}

}  // namespace

Program compile_to_program(Bytes model, const CompileOptions& options) {
  check_regions(options.regions);
  Program program = lower(model, isas_of(options), options.load, Purpose::kCompiler);
  remove_dead_steps(program);
  if (options.quantized_io) drop_conversions_at_ends(program, model);
  // A table makes the values from pixels, and can as well make the converted ones.
  if (options.pixels) drop_conversions_of_input(program, model, input_to_stream(program));
  fold_block_shuffles_into_dilation(program);
  fold_padding_into_windows(program);
  tabulate_elementwise_chains(program);
  remove_dead_steps(program);
  turn_one_channel_depthwise_into_conv(program);
  remove_idle_channels(program);
  remove_unread_rows(program);
  if (options.stream_input) stream_input(program, options.pixels);
  if (options.listener)
    add_listener(program, model, options.load, isas_of(options), *options.listener);
  program =
      options.regions.empty() ? fit_in_ram(program, options) : fit_in_regions(program, options);
  if (program.stream) take_rows_singly(program);
  if (const auto fault = find_plan_fault(program)) {
    throw std::logic_error("the memory plan failed its check: " + *fault);
  }
  return program;
}

CompiledModel compile(Bytes model, const CompileOptions& options) {
  check_name(options.name);
  CompiledModel compiled = {compile_to_program(model, options), {}};
  compiled.files = emit_folder(compiled.program, options.name);
  if (options.with_self_test) {
    add_self_test(compiled.program, options.name,
                  print_self_test(model, compiled.program, options.load, options.name),
                  compiled.files);
  }
  return compiled;
}

}  // namespace midge::host
