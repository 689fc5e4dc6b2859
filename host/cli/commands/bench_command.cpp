#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "cli/code_report.h"
#include "cli/command.h"
#include "cli/flags/input_flags.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/session_flags.h"
#include "cli/json.h"
#include "cli/placement_json.h"
#include "cli/progress_bar.h"
#include "cli/table.h"
#include "formats/generated_file.h"
#include "inputs/noise.h"
#include "program/listener.h"
#include "reports/layers.h"
#include "runner/measurement.h"

namespace midge::host {
namespace {

struct BenchReport {
  const Job& job;
  const Outline& outline;
  Measurement measured;
  std::optional<double> megahertz;

  bool emulated() const { return !job.target->is_host(); }

  // The model is of a Cortex-M4. For other cores it is only a step towards the time.
  std::optional<uint64_t> cycles() const {
    return job.target->name == "cortex-m4" ? measured.footprint->modelled_cycles : std::nullopt;
  }

  Milliseconds time() const {
    const Effort effort = {measured.cost, measured.footprint->modelled_cycles, /*is_counted=*/true};
    return estimate_time(job.target->timing, *megahertz, effort);
  }

  std::string cost_text(uint64_t cost) const {
    return emulated() ? grouped(cost) : fmt::format("{:.1f}", static_cast<double>(cost) / 1000);
  }

  // The part of the time that the plugin took. Unlike MACs, it is known for compiled code too.
  double accelerated_time_share() const {
    double all = 0;
    double accelerated = 0;
    for (const LayerPlacement& layer : outline.placement->layers) {
      const auto timed = measured.layer_costs.find({layer.subgraph, layer.index});
      if (timed == measured.layer_costs.end()) continue;
      all += static_cast<double>(timed->second);
      if (layer.partition >= 0) accelerated += static_cast<double>(timed->second);
    }
    return accelerated / std::max(all, 1.0);
  }

  // What the layers leave of the inference, which is all but the calls between them.
  uint64_t frontend_cost() const {
    uint64_t left = measured.cost;
    for (const auto& [layer, cost] : measured.layer_costs) left -= std::min(left, cost);
    return left;
  }

  std::string work_text() const {
    const auto is_hidden = [](const LayerPlacement& layer) { return !layer.macs; };
    const bool hides_some =
        outline.placement &&
        std::any_of(outline.placement->layers.begin(), outline.placement->layers.end(), is_hidden);
    return hides_some ? "" : fmt::format(", for {} MACs", grouped(outline.macs));
  }
};

std::string layer_table(const BenchReport& report) {
  std::vector<TableRow> rows = {{"layer", "operator", "output", "MACs",
                                 report.emulated() ? "instructions" : "microseconds", "share",
                                 report.emulated() ? "per MAC" : "", "kernel"}};
  for (const auto& [key, cost] : report.measured.layer_costs) {
    const auto [subgraph, index] = key;
    const ProgramLayer& layer = report.outline.layers.at(key);
    const std::vector<int32_t> shape = layer.output_shape();
    // The MACs are of one pass, and a layer of another subgraph may take many.
    const bool has_rate = report.emulated() && layer.macs != 0 && subgraph == 0;
    const double per_mac =
        static_cast<double>(cost) / std::max(static_cast<double>(layer.macs), 1.0);
    rows.push_back({layer_number({subgraph, index}), layer.name,
                    dims_text({shape.begin(), shape.end()}),
                    layer.macs != 0 ? grouped(layer.macs) : "", report.cost_text(cost),
                    fmt::format("{:.1f}%", 100 * report.measured.share(cost)),
                    has_rate ? fmt::format("{:.2f}", per_mac) : "",
                    fmt::to_string(fmt::join(layer.kernels, " + "))});
  }
  return format_table("><<>>>><", rows);
}

std::string to_text(const BenchReport& report) {
  const Measurement& measured = report.measured;
  const Target& target = *report.job.target;
  std::vector<TableRow> totals = {
      {"Inference", report.cost_text(measured.cost),
       (report.emulated() ? "instructions" : "microseconds") + report.work_text()}};
  if (const auto& listener = report.outline.program.listener) {
    totals.push_back({"Front end", report.cost_text(report.frontend_cost()),
                      "of those, for " + counted(listener->frontend.framing.frames, "frame")});
  }
  if (const std::optional<Footprint>& footprint = measured.footprint) {
    const uint64_t objects = footprint->ram_bytes - footprint->stack_bytes - measured.arena_bytes;
    if (const std::optional<uint64_t> cycles = report.cycles()) {
      totals.push_back({"Cycles", grouped(*cycles), "modelled, with no wait states"});
    }
    if (report.megahertz) {
      totals.push_back({"Time", report.time().text(),
                        fmt::format("ms at {:g} MHz, an estimate", *report.megahertz)});
    }
    totals.push_back({"Load", grouped(footprint->load_instructions), "instructions"});
    totals.push_back({"RAM", grouped(footprint->ram_bytes),
                      fmt::format("bytes: {} of arena, {} of stack and {} of objects",
                                  grouped(measured.arena_bytes), grouped(footprint->stack_bytes),
                                  grouped(objects))});
    totals.push_back({"Flash", grouped(footprint->flash_bytes), "bytes, the model included"});
  } else {
    totals.push_back({"Arena", grouped(measured.arena_bytes), "bytes"});
  }
  std::string placement;
  if (report.outline.placement) {
    placement = report.outline.placement->text() + "\n";
    totals.push_back({"Accelerated", fmt::format("{:.1f}%", 100 * report.accelerated_time_share()),
                      "of the time"});
  }
  const std::string text = fmt::format(
      "{}, {}\n\n{}{}\n{}{}\n", target.name, describe_engine(report.job), placement,
      layer_table(report), format_table("<><", totals), describe_regions(report.outline.program));
  if (report.emulated()) {
    const std::string& compiler = measured.footprint->compiler;
    return text + (compiler.empty() ? "" : "Built with " + printable(compiler) + ".\n") +
           fmt::format(
               "Emulator figures (QEMU {}). A chip takes more cycles than instructions,\n"
               "depending on its pipeline, caches and flash wait states.\n",
               target.board().name);
  }
  return text + fmt::format("Times are the medians of {} invocations on this machine.\n",
                            measured.invocations);
}

Json to_json(const BenchReport& report) {
  const Measurement& measured = report.measured;
  const char* unit = report.emulated() ? "instructions" : "nanoseconds";
  Json json = {{"target", report.job.target->name}, {"engine", describe_engine(report.job)},
               {"emulated", report.emulated()},     {unit, measured.cost},
               {"macs", report.outline.macs},       {"arena_bytes", measured.arena_bytes}};
  if (const std::optional<Footprint>& footprint = measured.footprint) {
    if (const std::optional<uint64_t> cycles = report.cycles()) json["modelled_cycles"] = *cycles;
    if (report.megahertz) json["milliseconds"] = milliseconds_json(report.time());
    json["load_instructions"] = footprint->load_instructions;
    json["stack_bytes"] = footprint->stack_bytes;
    json["ram_bytes"] = footprint->ram_bytes;
    json["flash_bytes"] = footprint->flash_bytes;
  }
  if (report.outline.program.listener)
    json[std::string("frontend_") + unit] = report.frontend_cost();
  if (measured.load_nanoseconds != 0) {
    json["load_nanoseconds"] = measured.load_nanoseconds;
    json["first_nanoseconds"] = measured.first_nanoseconds;
  }
  if (report.outline.placement) {
    json["placement"] = placement_json(*report.outline.placement);
    json["placement"]["accelerated_time_share"] = report.accelerated_time_share();
  }
  add_regions(report.outline.program, json);
  Json& layers = json["layers"] = Json::array();
  for (const auto& [key, cost] : measured.layer_costs) {
    const ProgramLayer& layer = report.outline.layers.at(key);
    layers.push_back({{"subgraph", key.first},
                      {"index", key.second},
                      {"operator", layer.name},
                      {"output_shape", layer.output_shape()},
                      {"kernels", layer.kernels},
                      {"macs", layer.macs},
                      {unit, cost},
                      {"share", report.measured.share(cost)}});
  }
  json["text"] = to_text(report);
  return json;
}

std::vector<Array> noise_as_inputs(const Outline& outline) {
  std::vector<Array> inputs = noise_for(outline.inputs);
  if (const auto& listener = outline.program.listener)
    inputs[listener->input] = noise_to_hear(listener->frontend.framing);
  return inputs;
}

Measurement measure_with_progress(const Job& job, const Outline& outline,
                                  std::vector<Array> inputs) {
  const ProgressBar status("Measuring on " + job.target->name, 1);
  return measure(job, outline, std::move(inputs));
}

class BenchCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = job_flags_.options();
    options.push_back(job_flags_.target_flags().clock_option());
    input_flags_.add_options(options);
    options.push_back(input_flags_.frontend_flags().input_option());
    session_flags_.add_options(options);
    options.insert(options.end(),
                   {{"--firmware FILE", &firmware_, "Keep the ELF file that was measured"},
                    {"--json", &json_, "Print the report as JSON"}});
    return {"bench",
            "Measure each layer's time or instructions, and a chip's RAM and flash",
            options,
            {"midge bench model.tflite", "midge bench model.tflite --target cortex-m4",
             "midge bench model.tflite --target cortex-m55 --compiled --optimize ram"}};
  }

  int run() override {
    const std::optional<double> megahertz = job_flags_.target_flags().megahertz();
    Job job = job_flags_.job(!input_flags_.empty());
    session_flags_.apply_to(job);
    if (!firmware_.empty() && job.target->is_host()) {
      throw UsageError("--firmware needs a chip to build for, such as --target cortex-m4");
    }
    if (!firmware_.empty()) check_output(Maker::kBench, firmware_);
    input_flags_.range_flag().apply_to(job);
    std::vector<Array> inputs;
    if (input_flags_.empty()) {
      input_flags_.frontend_flags().apply_to(job);
    } else {
      inputs = input_flags_.nonempty_feed(job).batch.inputs;
    }
    const Outline outline = outline_of(job);
    if (input_flags_.empty()) inputs = noise_as_inputs(outline);
    const BenchReport report{job, outline, measure_with_progress(job, outline, std::move(inputs)),
                             megahertz};
    if (!firmware_.empty()) {
      // An ELF file says where its parts are, so its readers never look at what follows them.
      write_output(Maker::kBench, firmware_,
                   report.measured.footprint->firmware + mark_of(Maker::kBench));
    }
    json_ ? print_json(to_json(report)) : fmt::print("{}", to_text(report));
    return kExitSuccess;
  }

 private:
  JobFlags job_flags_;
  InputFlags input_flags_;
  SessionFlags session_flags_;
  std::string firmware_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace midge::host
