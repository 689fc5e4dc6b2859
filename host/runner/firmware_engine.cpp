#include "runner/firmware_engine.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "midge/base/memory.h"
#include "midge/error.h"
#include "program/listener.h"
#include "runner/firmware.h"
#include "runner/firmware/job.h"
#include "runner/transcript.h"

namespace midge::host {
namespace {

Executable build(const Job& job, const Outline& outline, Metering metering) {
  Firmware firmware(outline, "firmware/run_main.cpp");
  firmware.add_engine(job, metering);
  return firmware.build(*job.target);
}

// Within a recording, a reset would also lose the front end's sound. Generated code then resets the
// model's state by itself.
bool continues_sound(const Batch& batch, const Program& program, const Request& request) {
  if (!program.listener) return false;
  const Array& records = batch.inputs[program.listener->input];
  return records.component(request.sample * records.dims[1]) == 0;
}

std::string pack_requests(const Batch& batch, const Outline& outline) {
  std::string file;
  for (const Request& request : batch.requests) {
    const bool resets = request.reset_first && !continues_sound(batch, outline.program, request);
    file +=
        static_cast<char>((resets ? job::kResetFirst : 0) | (request.by_layer ? job::kByLayer : 0));
    file += pack_inputs(outline, batch, request.sample);
  }
  return file;
}

std::vector<OutputValues> unpack_outputs(std::string_view file, const Outline& outline,
                                         size_t requests) {
  std::vector<OutputValues> outputs;
  outputs.reserve(outline.outputs.size());
  for (const TensorInfo& tensor : outline.outputs) outputs.emplace_back(tensor, requests);
  for (size_t request = 0; request < requests; ++request) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      const End end = outline.program.output_end(i);
      const size_t bytes = end.in_code.bytes;
      if (file.size() < bytes + sizeof(int32_t)) {
        throw Error("the outputs were cut short; is the disk full?");
      }
      outputs[i].add(end.to_model(file.data()).data(),
                     load_unaligned<int32_t>(file.data() + bytes));
      file.remove_prefix(bytes + sizeof(int32_t));
    }
  }
  return outputs;
}

Error failure(const Transcript& transcript, const Target& target) {
  const Transcript::Report* arena = transcript.find("arena");
  if (arena != nullptr && arena->numbers.at(0) > arena->numbers.at(1)) {
    return Error(fmt::format(
        "the model needs an arena of {} bytes, and the emulated {} board has {} left beside the "
        "weights. It can still run with --target host.",
        grouped(arena->numbers[0]), target.name, grouped(arena->numbers[1])));
  }
  return Error(fmt::format("on {}: {}", target.name, trim(transcript.messages())));
}

void read_costs(const Transcript& transcript, Results& results) {
  LayerClock clock;
  uint64_t overhead = 0;
  uint64_t last_cost = 0;
  for (const Transcript::Report& report : transcript.reports()) {
    if (report.key == "invoke") {
      results.costs.push_back(transcript.cost(report));
    } else if (report.key == "calibrated") {
      overhead = last_cost;
      clock = {};
    } else if (report.key == "layers") {
      results.layer_costs.push_back(clock.costs());
    } else if (report.key == "begin" || report.key == "end") {
      last_cost = transcript.cost(report);
      const uint64_t cost = last_cost - std::min(last_cost, overhead);
      if (report.key == "begin") clock.begin({report.numbers[0], report.numbers[1]}, cost);
      if (report.key == "end") clock.end(cost);
    }
  }
}

}  // namespace

FirmwareEngine::FirmwareEngine(const Job& job, const Outline& outline, Metering metering)
    : outline_(outline),
      metered_(metering == Metering::kOn),
      firmware_(build(job, outline, metering)) {}

Results FirmwareEngine::run(const Batch& batch, const Progress& progress) {
  const size_t requests = batch.requests.size();
  write_file(firmware_.folder() / "inputs.bin", pack_requests(batch, outline_));
  const auto on_report = [&](const Transcript::Report& report) {
    if (progress && (report.key == "invoke" || report.key == "layers")) progress();
  };
  const Transcript transcript(firmware_, time_limit(outline_, requests), metered_, on_report);
  if (!transcript.succeeded()) throw failure(transcript, firmware_.target());

  Results results;
  results.outputs =
      unpack_outputs(read_file(firmware_.folder() / "outputs.bin"), outline_, requests);
  results.arena_bytes = transcript.find("arena")->numbers.at(0);
  if (metered_) read_costs(transcript, results);
  return results;
}

}  // namespace midge::host
