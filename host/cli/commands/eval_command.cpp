#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "cli/command.h"
#include "cli/flags/input_flags.h"
#include "cli/flags/job_flags.h"
#include "cli/flags/session_flags.h"
#include "cli/flags/state_flag.h"
#include "cli/json.h"
#include "cli/progress_bar.h"
#include "cli/run_report.h"
#include "cli/table.h"
#include "cli/values.h"
#include "eval/page.h"
#include "formats/generated_file.h"
#include "midge/error.h"
#include "results/packed_labels.h"
#include "runner/pixel_loss.h"

namespace midge::host {
namespace {

// In the order of the enumeration.
const std::vector<std::string> kPerFileNames = {"each", "max", "mean", "last"};

// The first column is text, and the others are numbers.
std::string table_text(const Rows& rows, std::string_view indent = "") {
  return format_table('<' + std::string(rows[0].size() - 1, '>'), rows, indent);
}

Rows matrix_rows(const Task& task, const ModelScore& model) {
  Rows rows = {task.names};
  rows[0].insert(rows[0].begin(), "truth \\ predicted");
  for (size_t truth = 0; truth < task.names.size(); ++truth) {
    TableRow& row = rows.emplace_back(1, task.names[truth]);
    for (size_t i = 0; i < task.names.size(); ++i) row.push_back(grouped(model.count(truth, i)));
  }
  return rows;
}

std::string to_text(const Evaluation& evaluation) {
  const Task& task = evaluation.task;
  std::string text = fmt::format("{}{}\n\n{}", notes_text(evaluation.notes), evaluation.summary(),
                                 table_text(overview_rows(evaluation)));
  if (task.is_regression()) return text;
  for (const ModelScore& model : evaluation.models) {
    const Rows confusion = task.names.size() <= kMostClassesInMatrix ? matrix_rows(task, model)
                                                                     : mistake_rows(task, model);
    text += fmt::format("\n{}\n{}\n{}", printable(model.name),
                        table_text(class_rows(task, model), "  "), table_text(confusion, "  "));
  }
  return text;
}

Json classes_json(const Task& task, const ModelScore& model) {
  constexpr size_t kMostInWholeMatrix = 2048;
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json json = {{"name", model.name},
               {"accuracy", model.accuracy()},
               {"right", model.right},
               {"changed", model.changed},
               {"became_wrong", model.became_wrong},
               {"became_right", model.became_right},
               {"confusion", nullptr}};
  const size_t classes = task.names.size();
  for (size_t truth = 0; truth < classes; ++truth) {
    const ClassScore& score = model.classes[truth];
    json["classes"].push_back({{"label", task.names[truth]},
                               {"samples", score.samples},
                               {"precision", or_null(score.precision())},
                               {"recall", or_null(score.recall())}});
    if (classes > kMostInWholeMatrix) continue;
    Json& row = json["confusion"][truth];
    for (size_t i = 0; i < classes; ++i) row.push_back(model.count(truth, i));
  }
  return json;
}

Json regression_json(const ModelScore& model) {
  return {{"name", model.name},
          {"mean_absolute_error", model.mean_absolute_error},
          {"root_mean_square_error", model.root_mean_square_error},
          {"largest_error", model.largest_error},
          {"largest_change", model.largest_change}};
}

Json to_json(const Evaluation& evaluation) {
  const Task& task = evaluation.task;
  Json json = {{"task", task.is_regression() ? "regression" : "classification"},
               {"samples", task.samples},
               {"notes", evaluation.notes}};
  for (const ModelScore& model : evaluation.models) {
    json["models"].push_back(task.is_regression() ? regression_json(model)
                                                  : classes_json(task, model));
  }
  json["text"] = to_text(evaluation);
  return json;
}

// What --truth names: a file, a file's column, a column of the input, or nothing.
struct TruthPlace {
  std::string path;
  std::string column;

  static TruthPlace of(const std::string& text) {
    if (std::filesystem::exists(Path(text))) return {text, ""};
    const size_t colon = text.rfind(':');
    if (colon != std::string::npos && std::filesystem::exists(Path(text.substr(0, colon)))) {
      return {text.substr(0, colon), text.substr(colon + 1)};
    }
    const bool is_like_path = Path(text).has_extension() || Path(text).has_parent_path();
    return is_like_path ? TruthPlace{text, ""} : TruthPlace{"", text};
  }

  Truth read(const Predictions& predictions) const {
    if (path.empty() && column.empty()) return truth_in_folders(predictions.files);
    if (path.empty()) {
      if (!predictions.truth.empty()) return truth_in_cells(predictions.truth);
      throw Error(fmt::format("--truth: '{}' is no file, and the input is no table", column));
    }
    const std::string file = read_file(path);
    try {
      Truth truth = parse_truth(file, column, predictions.files, predictions.samples);
      truth.source = path;
      return truth;
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", path, error.what()));
    }
  }
};

// One model's pass over the samples.
struct Trial {
  Predictions predictions;
  ClassNames packed_labels;
  std::vector<TensorInfo> inputs;
  bool has_stored_values = false;
};

// A quantised tensor's own integers mean other real values to any other tensor.
void check_same_meaning(const Trial& first, const Trial& other) {
  const auto is_alike = [](const TensorInfo& a, const TensorInfo& b) {
    return std::tie(a.type, a.scale, a.zero_point) == std::tie(b.type, b.scale, b.zero_point);
  };
  if ((first.has_stored_values || other.has_stored_values) &&
      !std::equal(first.inputs.begin(), first.inputs.end(), other.inputs.begin(), is_alike)) {
    throw Error(
        "the samples are one model's stored integers, which mean something else to another. Save "
        "their real values as floats.");
  }
}

class EvalCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = job_flags_.options();
    options[0] =
        Option("MODEL", &models_, "One model, or several to compare with the first").required();
    input_flags_.add_options(options);
    options.insert(
        options.end(),
        {{"--truth FILE", &truth_,
          "The right answers: a .npy array, a table, FILE:COLUMN, or a column of the input. "
          "Without it, the input is a folder with a subfolder for each class"},
         labels_option(&labels_),
         {"--output-index K", &output_, "The output to score, if the model has several"},
         {"--threshold SCORE", &threshold_,
          "For a model with one score: above what it means yes, by default 0.5"},
         Option("--per-file HOW", &per_file_, "What to score of a file that gives several answers")
             .one_of(kPerFileNames),
         state_flag_.option()});
    session_flags_.add_options(options);
    options.insert(options.end(), {{"--html FILE", &page_, "Also write the report with plots"},
                                   {"--json", &json_, "Print the report as JSON"}});
    return {
        "eval",
        "Score one or more models on samples whose answers are known",
        options,
        {"midge eval model.tflite -i pictures --labels labels.txt",
         "midge eval float.tflite int8.tflite -i samples.npy --truth truth.npy --html eval.html",
         "midge eval model.tflite -i log.csv --truth gesture"}};
  }

  int run() override {
    if (input_flags_.empty() || (truth_.empty() && !input_flags_.is_folder())) {
      throw UsageError(
          "eval needs -i with the samples and --truth with their answers, or -i with a folder that "
          "has a subfolder for each class");
    }
    std::optional<double> threshold;
    if (!threshold_.empty()) threshold = parse_number("--threshold", threshold_, -1e30, 1e30);
    if (!page_.empty()) check_output(Maker::kEval, page_);
    const TruthPlace truth = TruthPlace::of(truth_);
    LabelFile labels = LabelFile::read(labels_);

    Evaluation evaluation;
    Trial first;
    for (const std::string& model : models_) {
      Trial trial = try_model(model, truth);
      if (evaluation.models.empty()) {
        if (labels.path.empty()) labels.names = trial.packed_labels;
        evaluation.task = find_task(truth.read(trial.predictions), trial.predictions, labels);
        first = {{}, {}, trial.inputs, trial.has_stored_values};
      }
      check_same_meaning(first, trial);
      for (const std::string& note : trial.predictions.notes) {
        evaluation.notes.push_back(models_.size() > 1 ? fmt::format("{}, {}", model, note) : note);
      }
      evaluation.add_model(model, std::move(trial.predictions), threshold);
    }
    if (!page_.empty()) write_output(Maker::kEval, page_, evaluation_page(evaluation));
    json_ ? print_json(to_json(evaluation)) : fmt::print("{}", to_text(evaluation));
    return kExitSuccess;
  }

 private:
  size_t output_index(const std::vector<TensorInfo>& outputs) const {
    const size_t index =
        output_.empty() ? 0 : parse_whole_number("--output-index", output_, 0, 9999);
    if (index < outputs.size() && (outputs.size() == 1 || !output_.empty())) return index;
    std::string list;
    for (size_t i = 0; i < outputs.size(); ++i) {
      list += fmt::format("\n  {}  {}: {}", i, printable(outputs[i].name), outputs[i].describe());
    }
    throw Error(fmt::format("the model has {}. Give --output-index the one to score:{}",
                            counted(outputs.size(), "output"), list));
  }

  std::optional<PerFile> per_file() const {
    if (per_file_.empty()) return std::nullopt;
    return static_cast<PerFile>(std::find(kPerFileNames.begin(), kPerFileNames.end(), per_file_) -
                                kPerFileNames.begin());
  }

  Trial run_model(const std::string& model, const TruthPlace& truth) {
    job_flags_.set_model(model);
    Job job = job_flags_.job(true);
    session_flags_.apply_to(job);
    InputOptions reading;
    reading.splits_batches = true;
    reading.reads_subfolders = truth_.empty();
    if (truth.path.empty()) reading.truth_column = truth.column;
    Feed feed = input_flags_.nonempty_feed(job, reading);
    state_flag_.apply_to(job);
    const Outline outline = outline_of(job);
    note_pixel_loss(outline, feed);
    const bool carries_state = state_flag_.apply_to(job, feed) == "carry";
    const size_t output = output_index(outline.outputs);
    const PerFile how = choose_per_file(outline.outputs[output], feed, carries_state, per_file());
    check_outputs_fit(outline.outputs, feed.batch.requests.size());

    ProgressBar bar("Scoring " + printable(model), feed.batch.requests.size());
    const Results results =
        make_engine(job, outline, Metering::kOff)->run(feed.batch, [&] { bar.advance(); });
    Predictions predictions = collect_predictions(results.outputs[output], feed, how);
    if (!feed.state_note.empty()) predictions.notes.push_back(feed.state_note);
    predictions.notes.insert(predictions.notes.end(), feed.notes.begin(), feed.notes.end());
    return {std::move(predictions), packed_labels(job, output), outline.inputs,
            feed.has_stored_values};
  }

  // With several models, an error has to say whose it is.
  Trial try_model(const std::string& model, const TruthPlace& truth) {
    try {
      return run_model(model, truth);
    } catch (const Error& error) {
      if (models_.size() == 1) throw;
      throw Error(fmt::format("for {}: {}", model, error.what()));
    }
  }

  JobFlags job_flags_;
  InputFlags input_flags_;
  StateFlag state_flag_;
  SessionFlags session_flags_;
  std::vector<std::string> models_;
  std::string truth_;
  std::string labels_;
  std::string output_;
  std::string threshold_;
  std::string per_file_;
  std::string page_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> eval_command() { return std::make_unique<EvalCommand>(); }

}  // namespace midge::host
