#include "eval/task.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

constexpr size_t kMostClassNumbers = 65536;

bool is_class(double value, size_t classes) {
  return value >= 0 && value < static_cast<double>(classes) && value == std::floor(value);
}

template <class Names>
std::string listed(const Names& names) {
  constexpr size_t kMostListed = 12;
  std::vector<std::string> shown;
  for (auto name = names.begin(); name != names.end() && shown.size() < kMostListed; ++name) {
    shown.push_back(printable(*name));
  }
  if (names.size() > kMostListed) shown.emplace_back("...");
  return fmt::to_string(fmt::join(shown, ", "));
}

// A folder's name often differs from its label in case, or has an underscore for a space.
std::string plain(const std::string& name) {
  std::string letters = lower_case(name);
  std::replace(letters.begin(), letters.end(), '_', ' ');
  return std::string(trim(letters));
}

size_t place_among(const ClassNames& labels, const std::string& name, const Truth& truth) {
  std::vector<size_t> exact;
  std::vector<size_t> alike;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == name) exact.push_back(i);
    if (plain(labels[i]) == plain(name)) alike.push_back(i);
  }
  const std::vector<size_t>& places = exact.empty() ? alike : exact;
  if (places.size() == 1) return places[0];
  throw Error(
      fmt::format("{} has the class '{}', which is {} the labels: {}. Rename it, or give "
                  "--labels a file that has it once.",
                  truth.source, printable(name),
                  places.empty() ? "not among" : "more than once among", listed(labels)));
}

// Keras, PyTorch and scikit-learn all number classes in the order of their names.
ClassNames names_in_order(const std::set<std::string>& names, size_t classes, const Truth& truth) {
  ClassNames sorted(names.begin(), names.end());
  const auto is_digits = [](const std::string& name) {
    return name.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto is_longer = [](const auto& a, const auto& b) { return a.size() > b.size(); };
  const bool has_two_orders =
      std::all_of(sorted.begin(), sorted.end(), is_digits) &&
      std::adjacent_find(sorted.begin(), sorted.end(), is_longer) != sorted.end();
  if (sorted.size() == classes && !has_two_orders) return sorted;
  throw Error(fmt::format(
      "{} has the classes {}, and {}. Give --labels the model's classes in order, one to a line.",
      truth.source, listed(sorted),
      sorted.size() == classes
          ? "their order as numbers is not their order as text"
          : fmt::format("midge cannot tell which of the model's {} they are", classes)));
}

void number_names(const Truth& truth, size_t classes, Task& task) {
  const std::set<std::string> names(truth.names.begin(), truth.names.end());
  task.has_sorted_names = task.names.empty();
  if (task.has_sorted_names) task.names = names_in_order(names, classes, truth);
  std::map<std::string, size_t> numbers;
  for (const std::string& name : names) numbers[name] = place_among(task.names, name, truth);
  for (const std::string& name : truth.names) task.classes.push_back(numbers[name]);
}

std::vector<size_t> as_classes(const Truth& truth, size_t classes) {
  for (const double number : truth.numbers) {
    if (is_class(number, classes)) continue;
    const bool counts_from_one = number == static_cast<double>(classes);
    throw Error(fmt::format("{} has {}, and the model's classes are 0 to {}{}", truth.source,
                            number, classes - 1,
                            counts_from_one ? ". If it counts from 1, subtract 1 from each." : ""));
  }
  return {truth.numbers.begin(), truth.numbers.end()};
}

// Empty unless each row has one 1, and zeros otherwise.
std::vector<size_t> from_one_hot(const std::vector<double>& numbers, size_t classes) {
  std::vector<size_t> ones;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] == 0) continue;
    if (numbers[i] != 1 || i / classes != ones.size()) return {};
    ones.push_back(i % classes);
  }
  return ones.size() * classes == numbers.size() ? ones : std::vector<size_t>();
}

// For an output that is a class itself, and so does not show how many there are.
size_t count_class_numbers(const Truth& truth, const Predictions& predictions) {
  double highest = 0;
  for (const double number : truth.numbers) highest = std::max(highest, number);
  for (const double number : predictions.values) highest = std::max(highest, number);
  const std::set<std::string> names(truth.names.begin(), truth.names.end());
  return std::max(names.size(),
                  static_cast<size_t>(std::min<double>(highest + 1, kMostClassNumbers)));
}

void check_counts_agree(const Truth& truth, const Predictions& predictions, size_t answers) {
  const Dims& dims = predictions.output.dims;
  const size_t batch = dims.size() > 1 ? dims[0] : 1;
  if (truth.samples != predictions.samples && truth.samples != predictions.samples * batch) {
    throw Error(fmt::format("the inputs come to {}, but {} has {}",
                            counted(predictions.samples * batch, "sample"), truth.source,
                            grouped(truth.samples)));
  }
  const size_t entries = truth.numbers.size() + truth.names.size();
  if (entries == answers || truth.numbers.size() == predictions.values.size()) return;
  throw Error(fmt::format(
      "{} has {} for each sample, and the model gives {}. Give either its class, or a value for "
      "each of the model's. --truth FILE:COLUMN takes one column of a table.",
      truth.source, counted(entries / truth.samples, "value"), predictions.output.describe()));
}

// The length of the output's axis of classes.
size_t scores_for_each_answer(const TensorInfo& output) {
  const bool is_column = output.dims.size() == 2 && output.dims[1] == 1;  // A batch of one score.
  const size_t count = is_column ? 0 : class_count(output);
  return count != 0 ? count : output.dims.back();
}

}  // namespace

Task find_task(const Truth& truth, const Predictions& predictions, const LabelFile& labels) {
  const TensorInfo& output = predictions.output;
  const size_t values = predictions.values.size();
  const bool is_whole =
      (is_integer(output.type) || output.type == Type::kBool) && !output.quantised();
  const size_t axis = scores_for_each_answer(output);
  const std::vector<size_t> ones =
      axis > 1 ? from_one_hot(truth.numbers, axis) : std::vector<size_t>();
  const size_t entries = truth.numbers.size() + truth.names.size();
  const size_t scores = is_whole && entries == values && ones.empty() ? 1 : axis;
  check_counts_agree(truth, predictions, values / scores);

  Task task;
  task.samples = truth.samples;
  size_t classes = scores;
  const auto is_yes_or_no = [](double number) { return is_class(number, 2); };
  if (scores > 1) {
    if (entries == values) task.classes = ones;
    if (entries != values || !task.classes.empty()) task.kind = Task::Kind::kBestScore;
  } else if (is_whole) {
    task.kind = Task::Kind::kClassNumber;
    classes = labels.names.empty() ? count_class_numbers(truth, predictions) : labels.names.size();
  } else if (std::all_of(truth.numbers.begin(), truth.numbers.end(), is_yes_or_no)) {
    task.kind = Task::Kind::kYesOrNo;
    classes = 2;
  }
  if (task.is_regression()) {
    task.values = truth.numbers;
    return task;
  }

  if (labels.names.size() == classes) task.names = labels.names;
  if (task.names.empty() && !labels.path.empty()) {
    labels.refuse(fmt::format("the model has {} classes.", classes), {classes});
  }
  if (!truth.names.empty()) number_names(truth, classes, task);
  if (task.classes.empty()) task.classes = as_classes(truth, classes);
  task.names.resize(classes);
  for (size_t i = 0; i < classes; ++i) {
    if (task.names[i].empty()) task.names[i] = std::to_string(i);
  }
  return task;
}

std::vector<size_t> predicted_classes(const Task& task, const Predictions& predictions,
                                      std::optional<double> threshold) {
  const std::vector<double>& values = predictions.values;
  const size_t scores = values.size() / task.classes.size();
  std::vector<size_t> classes;
  for (const double* value = values.data(); classes.size() < task.classes.size(); value += scores) {
    if (task.kind == Task::Kind::kBestScore) {
      classes.push_back(std::max_element(value, value + scores) - value);
    } else if (task.kind == Task::Kind::kClassNumber) {
      if (!is_class(*value, task.names.size())) {
        throw Error(
            fmt::format("the model gave the class {}, and there are only {}. Give --labels "
                        "a line for each.",
                        *value, task.names.size()));
      }
      classes.push_back(static_cast<size_t>(*value));
    } else if (threshold || (*value >= 0 && *value <= 1)) {
      classes.push_back(*value > threshold.value_or(0.5) ? 1 : 0);
    } else {
      throw Error(
          fmt::format("the model gave {:.4g}, which is no probability. Give --threshold "
                      "the score above which it means yes, such as 0 for a logit.",
                      *value));
    }
  }
  return classes;
}

}  // namespace midge::host
