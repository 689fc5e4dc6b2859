#include "runner/measurement.h"

#include <algorithm>
#include <utility>

#include "midge/error.h"
#include "runner/engine.h"
#include "runner/firmware.h"
#include "runner/firmware/job.h"
#include "runner/transcript.h"

namespace midge::host {
namespace {

uint64_t median(std::vector<uint64_t> values) {
  const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

Measurement time_on_host(Engine& engine, Batch batch) {
  constexpr uint64_t kNanosecondsToSpend = 250'000'000;
  constexpr uint64_t kFewest = 3;
  constexpr uint64_t kMost = 201;
  batch.requests = {Request()};
  const uint64_t first = std::max<uint64_t>(engine.run(batch, nullptr).costs.at(0), 1);
  const size_t count = std::clamp(kNanosecondsToSpend / first, kFewest, kMost);
  // A CPU takes some milliseconds to come up to speed, so the first invocations do not count.
  const size_t warming = std::min(kNanosecondsToSpend / 4 / first, 25 * kMost);
  batch.requests.assign(warming + count, Request());
  batch.requests.resize(warming + 2 * count, {0, false, true});
  Results results = engine.run(batch, nullptr);
  results.costs.erase(results.costs.begin(),
                      results.costs.begin() + static_cast<ptrdiff_t>(warming));

  std::map<LayerKey, std::vector<uint64_t>> times;
  for (const LayerCosts& invocation : results.layer_costs) {
    for (const auto& [layer, time] : invocation) times[layer].push_back(time);
  }
  Measurement measurement{median(results.costs), {}, count, results.arena_bytes, std::nullopt};
  measurement.load_nanoseconds = results.load_nanoseconds;
  measurement.first_nanoseconds = first;
  for (const auto& [layer, samples] : times) measurement.layer_costs[layer] = median(samples);
  return measurement;
}

// Firmware with a hook and messages tells the layers' costs and the arena's size. The totals then
// come from firmware with neither, as a product would be built.
Measurement count_on_board(const Job& job, const Outline& outline, Engine& engine, Batch batch) {
  batch.requests = {{0, false, true}};
  const Results results = engine.run(batch, nullptr);

  const std::string inputs = pack_inputs(outline, batch, 0);
  Firmware with_model(outline, "firmware/measure_main.cpp");
  Firmware without_model = with_model;
  with_model.add_engine(job, Metering::kOff);
  with_model.add_measurement(inputs, results.arena_bytes);
  without_model.add_no_engine();
  without_model.add_measurement(inputs, 0);

  const Executable firmware = with_model.build(*job.target);
  const Transcript transcript(firmware, time_limit(outline, 1), true);
  if (!transcript.succeeded()) {
    throw Error(
        "the model ran in a large arena, but not in one of the size that it asked for. "
        "This is a bug in midge.\n" +
        transcript.messages());
  }
  const auto cost = [&](const char* key) {
    return transcript.cost(*transcript.find(key)) - transcript.cost(*transcript.find("idle"));
  };
  const SectionSizes with = firmware.sizes();
  const SectionSizes without = without_model.build(*job.target).sizes();

  Footprint footprint;
  footprint.load_instructions = cost("load");
  footprint.stack_bytes = transcript.find("stack")->numbers.at(0);
  if (footprint.stack_bytes >= job::kPaintedStackBytes) {
    throw Error("the model used more stack than can be measured. This is a bug in midge.");
  }
  footprint.ram_bytes = with.data + with.bss - without.data - without.bss + footprint.stack_bytes;
  footprint.flash_bytes = with.text + with.data - without.text - without.data;
  // The trace that the model follows is some hundred times slower than a plain run.
  constexpr uint64_t kMostTraced = 250'000'000;
  if (job.target->timing.per_modelled_cycle && cost("load") + cost("invoke") <= kMostTraced) {
    footprint.modelled_cycles = firmware.modelled_cycles(time_limit(outline, 10));
  }
  if (Path(firmware.compiler().gcc).has_parent_path()) footprint.compiler = firmware.compiler().gcc;
  footprint.firmware = read_file(firmware.path());
  return {cost("invoke"), results.layer_costs.at(0), 1, results.arena_bytes, std::move(footprint)};
}

}  // namespace

Measurement measure(const Job& job, const Outline& outline, std::vector<Array> inputs) {
  const std::unique_ptr<Engine> engine = make_engine(job, outline, Metering::kOn);
  Batch batch;
  batch.inputs = std::move(inputs);
  Measurement measured = !job.target->is_host()
                             ? count_on_board(job, outline, *engine, std::move(batch))
                             : time_on_host(*engine, std::move(batch));
  measured.arena_bytes += fast_arena_bytes(job, outline);
  return measured;
}

}  // namespace midge::host
