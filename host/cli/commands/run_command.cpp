#include <fmt/core.h>

#include "cli/command.h"
#include "cli/flags/detector_flags.h"
#include "cli/flags/input_flags.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/session_flags.h"
#include "cli/flags/state_flag.h"
#include "cli/progress_bar.h"
#include "cli/run_report.h"
#include "formats/generated_file.h"
#include "formats/npy.h"
#include "runner/outline.h"
#include "runner/pixel_loss.h"

namespace midge::host {
namespace {

Results run_with_progress(const Job& job, const Outline& outline, const Batch& batch) {
  ProgressBar bar("Running on " + job.target->name, batch.requests.size());
  return make_engine(job, outline, Metering::kOff)->run(batch, [&] { bar.advance(); });
}

void write_arrays(const Path& folder, const std::vector<OutputValues>& outputs, Feed& feed) {
  std::map<std::string, std::string> files;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const OutputValues& output = outputs[i];
    if (output.is_regular()) {
      files[fmt::format("output_{}.npy", i)] =
          format_npy(feed.is_sequence ? output.stacked() : output.at(0));
      continue;
    }
    // No one array has the shape of these, and padding would look like data.
    files[fmt::format("output_{}_rows.npy", i)] = format_npy(output.all_rows());
    files[fmt::format("output_{}_counts.npy", i)] = format_npy(output.row_counts());
    feed.notes.insert(
        feed.notes.begin(),
        fmt::format(
            "output {0}: the invocations gave different numbers of rows, so output_{0}_rows.npy "
            "has them all, and output_{0}_counts.npy how many each gave",
            i));
  }
  write_outputs(Maker::kRun, folder, files, feed.paths);
}

class RunCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = job_flags_.options();
    input_flags_.add_options(options);
    options.push_back(state_flag_.option());
    session_flags_.add_options(options);
    detector_flags_.add_options(options);
    options.insert(options.end(),
                   {labels_option(&labels_),
                    {"-o,--output DIR", &folder_, "Also write each output as DIR/output_K.npy"},
                    {"--json", &json_, "Print every value, as JSON"}});
    return {"run",
            "Run a model, here or on an emulated chip",
            options,
            {"midge run model.tflite -i cat.jpg --labels labels.txt",
             "midge run detector.tflite -i street.jpg --draw boxes.png",
             "midge run model.h -i input.npy -o results --target cortex-m4",
             "midge run keywords.tflite -i yes.wav --preprocessor features.tflite",
             "midge run model_edgetpu.tflite -i cat.jpg --delegate libedgetpu.so.1"}};
  }

  int run() override {
    Job job = job_flags_.job(!input_flags_.empty());
    session_flags_.apply_to(job);
    const DetectorOptions detector_options = detector_flags_.detector_options();
    InputOptions reading;
    reading.splits_batches = !detector_options.head.empty();
    Feed feed = input_flags_.feed(job, reading);
    state_flag_.apply_to(job);
    const Outline outline = outline_of(job);
    note_pixel_loss(outline, feed);
    const std::string state = state_flag_.apply_to(job, feed);
    check_outputs_fit(outline.outputs, feed.batch.requests.size());
    if (!folder_.empty()) check_outputs(Maker::kRun, folder_, feed.paths);
    const LabelFile label_file = LabelFile::read(labels_);
    const std::optional<Detector> detector =
        Detector::of(job, outline, detector_options, label_file);
    detector_flags_.check_applies(detector, feed);
    const std::vector<ClassNames> labels = detector
                                               ? std::vector<ClassNames>(outline.outputs.size())
                                               : name_classes(job, outline.outputs, label_file);

    const Results results = run_with_progress(job, outline, feed.batch);
    if (!folder_.empty()) write_arrays(folder_, results.outputs, feed);
    if (detector) detector_flags_.draw(*detector, results.outputs, feed);
    const RunReport report{feed, results.outputs, labels, detector, outline.placement, state};
    json_ ? report.print_json() : report.print_text();
    return kExitSuccess;
  }

 private:
  JobFlags job_flags_;
  InputFlags input_flags_;
  StateFlag state_flag_;
  SessionFlags session_flags_;
  DetectorFlags detector_flags_;
  std::string labels_;
  std::string folder_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace midge::host
