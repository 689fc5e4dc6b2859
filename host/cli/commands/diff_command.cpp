#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "cli/flags/input_flags.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/signature_choice.h"
#include "cli/flags/state_flag.h"
#include "cli/json.h"
#include "cli/progress_bar.h"
#include "cli/table.h"
#include "diff/diff.h"
#include "formats/model_file.h"
#include "runner/input_shapes.h"

namespace midge::host {
namespace {

std::string percent(double fraction) {
  return fraction < 1 ? fmt::format("{:.3g}%", 100 * fraction)
                      : fmt::format("{:.0f}%", 100 * fraction);
}

std::string verdict(const DiffReport& report) {
  const TensorDiff* first = report.first_difference();
  if (first == nullptr) {
    return report.outputs_agree()
               ? "The runs are identical."
               : "The outputs differ, but no layer that both have does when its result is kept.";
  }
  const TensorDiff& worst = *report.largest_rise();
  return fmt::format(
      "The runs first differ at layer {} ({}){}.\nThe error rises most at layer {} ({}), to {}.",
      first->in_a, printable(first->operation),
      report.outputs_agree() ? ", though the outputs agree" : "", worst.in_a,
      printable(worst.operation), percent(worst.difference.relative));
}

void print_text(const DiffReport& report, const std::vector<std::string>& notes) {
  std::vector<TableRow> rows = {
      {"A", "B", "operator", "shape", "differing", "of", "largest error", "relative error"}};
  for (const auto* tensors : {&report.layers, &report.outputs}) {
    for (const TensorDiff& tensor : *tensors) {
      const Difference& difference = tensor.difference;
      const bool differs = difference.differing != 0;
      rows.push_back(
          {tensor.in_a, tensor.in_b, tensor.operation.empty() ? "output" : tensor.operation,
           dims_text(tensor.shape), grouped(difference.differing), grouped(difference.count),
           differs ? fmt::format("{:.3g}", difference.largest) : "",
           differs ? percent(difference.relative) : ""});
    }
  }
  fmt::print("{}\n\n{}\n", verdict(report), format_table(">><<>>>>", rows));
  for (const std::string& note : notes) fmt::print("{}\n", printable(note));
}

Json to_json(const TensorDiff& tensor) {
  Json json = {{"a", tensor.in_a}, {"b", tensor.in_b}};
  if (!tensor.operation.empty()) json["operator"] = tensor.operation;
  json["shape"] = tensor.shape;
  json["count"] = tensor.difference.count;
  json["differing"] = tensor.difference.differing;
  json["largest_error"] = tensor.difference.largest;
  json["relative_error"] = tensor.difference.relative;
  return json;
}

Json to_json(const DiffReport& report, const std::vector<std::string>& notes) {
  const TensorDiff* first = report.first_difference();
  Json json = {{"identical", first == nullptr && report.outputs_agree()},
               {"first_difference", first != nullptr ? to_json(*first) : Json()},
               {"invocations", report.invocations},
               {"notes", notes},
               {"layers", Json::array()}};
  for (const TensorDiff& layer : report.layers) json["layers"].push_back(to_json(layer));
  for (const TensorDiff& output : report.outputs) json["outputs"].push_back(to_json(output));
  return json;
}

DiffReport diff_with_progress(const Job& a, const Job& b, std::optional<Batch> inputs) {
  const ProgressBar status("Running on " + b.target->name, 1);
  return diff_runs(a, b, std::move(inputs));
}

// Gives B the shapes of A's inputs. Two conversions of one model may list them in different orders,
// so the names pair them where they can.
void state_shapes_of(const Job& a, Job& b) {
  const std::vector<TensorInfo> of_a = declared_inputs(a);
  const std::vector<TensorInfo> of_b = declared_inputs(b);
  if (of_a.size() != of_b.size()) return;  // diff_runs() explains that.
  std::vector<Dims> shapes;
  for (size_t i = 0; i < of_b.size(); ++i) {
    const auto is_namesake = [&](const TensorInfo& input) { return input.name == of_b[i].name; };
    const bool is_named = std::count_if(of_a.begin(), of_a.end(), is_namesake) == 1;
    shapes.push_back(is_named ? std::find_if(of_a.begin(), of_a.end(), is_namesake)->dims
                              : of_a[i].dims);
  }
  state_input_shapes(b, shapes);
}

class DiffCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = job_flags_.options();
    options[0].usage = "A";
    options[0].help = "The model to compare with. It runs on the host, with the portable kernels";
    options.insert(
        options.begin() + 1,
        {"B", &other_, "Another version of it, by default A. It runs as the options say"});
    input_flags_.add_options(options);
    options.push_back(state_flag_.option());
    options.emplace_back("--json", &json_, "Print the report as JSON");
    return {"diff",
            "Find the first layer where two runs, or two versions of a model, differ",
            options,
            {"midge diff float.tflite int8.tflite -i sample.npy",
             "midge diff model.tflite --target cortex-m4 --compiled", "midge diff model.tflite"}};
  }

  int run() override {
    Job b = job_flags_.job(!input_flags_.empty());
    if (b.compilation && b.compilation->pixels) {
      throw UsageError(
          "diff gives both runs the same values, which pixels cannot always hold; leave out "
          "--pixels");
    }
    Job a;
    a.model = b.model;
    a.kernels = Kernels::kPortable;
    a.signature = b.signature;
    a.has_stated_shapes = b.has_stated_shapes;
    if (!other_.empty()) {
      b.model = without_refused_signatures(read_model(other_), b.signature);
      if (a.has_stated_shapes) state_shapes_of(a, b);
    }

    std::vector<std::string> notes = {
        fmt::format("A ran on host, {}.", describe_engine(a)),
        fmt::format("B ran on {}{}, {}.", !b.target->is_host() ? "an emulated " : "",
                    b.target->name, describe_engine(b))};
    std::optional<Batch> inputs;
    if (input_flags_.empty()) {
      notes.emplace_back("The inputs were noise. For the errors on real data, give some with -i.");
    } else {
      Feed feed = input_flags_.nonempty_feed(a);
      state_flag_.apply_to(a, feed);
      notes.insert(notes.end(), feed.notes.begin(), feed.notes.end());
      if (!feed.state_note.empty()) notes.push_back(feed.state_note);
      inputs = std::move(feed.batch);
    }

    const DiffReport report = diff_with_progress(a, b, std::move(inputs));
    if (report.unpaired_results != 0) {
      notes.push_back(fmt::format("B has nothing to compare with {} of A.",
                                  counted(report.unpaired_results, "result")));
    }
    json_ ? print_json(to_json(report, notes)) : print_text(report, notes);
    return kExitSuccess;
  }

 private:
  JobFlags job_flags_;
  InputFlags input_flags_;
  StateFlag state_flag_;
  std::string other_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace midge::host
