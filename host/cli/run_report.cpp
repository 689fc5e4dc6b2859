#include "cli/run_report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/text.h"
#include "cli/json.h"
#include "cli/placement_json.h"
#include "cli/table.h"

namespace midge::host {
namespace {

constexpr size_t kTopClasses = 5;
constexpr size_t kMostInTable = 16;
constexpr size_t kMostInLine = 6;

// One output of one invocation. A complex element counts as two values.
class Values {
 public:
  Values(const RunReport& report, size_t output, size_t invocation)
      : tensor_(report.outputs[output].tensor()),
        array_(report.outputs[output].at(invocation)),
        labels_(report.labels[output]),
        size_(array_.component_count()) {}

  const TensorInfo& tensor() const { return tensor_; }
  size_t size() const { return size_; }
  int64_t rows() const { return array_.dims[tensor_.row_axis]; }  // Of a bounded output.
  bool labelled() const { return !labels_.empty(); }
  // A labelled output has a list of scores for each sample of its batch.
  size_t samples() const { return labelled() ? size_ / labels_.size() : 1; }
  size_t class_of(size_t index) const { return index % (size_ / samples()); }
  std::string label(size_t index) const { return labelled() ? labels_[class_of(index)] : ""; }
  double real(size_t index) const { return tensor_.real(array_.component(index)); }

  Json stored(size_t index) const {
    if (tensor_.type == Type::kInt64) return wide<int64_t>(index);
    if (tensor_.type == Type::kUint64) return wide<uint64_t>(index);
    const double value = array_.component(index);
    if (tensor_.type == Type::kBool) return value != 0;
    return is_integer(tensor_.type) ? Json(static_cast<int64_t>(value)) : Json(value);
  }

  std::string text(size_t index) const {
    if (tensor_.quantised()) return fmt::format("{:.4g}", real(index));
    const Json value = stored(index);
    return value.is_number_float() ? fmt::format("{:.6g}", real(index)) : value.dump();
  }

  // The indices of a sample's largest values, in order.
  std::vector<size_t> top(size_t count, size_t sample = 0) const {
    const auto rank = [&](size_t i) {
      return std::pair(std::isnan(real(i)) ? HUGE_VAL : -real(i), i);
    };
    std::vector<size_t> indices(size_ / samples());
    std::iota(indices.begin(), indices.end(), sample * indices.size());
    const auto end = indices.begin() + static_cast<ptrdiff_t>(std::min(count, indices.size()));
    std::partial_sort(indices.begin(), end, indices.end(),
                      [&](size_t a, size_t b) { return rank(a) < rank(b); });
    return {indices.begin(), end};
  }

  std::vector<size_t> first(size_t count) const {
    std::vector<size_t> indices(std::min(count, size_));
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }

 private:
  // A double cannot hold these exactly.
  template <class T>
  T wide(size_t index) const {
    T value = 0;
    std::memcpy(&value, &array_.bytes[index * sizeof value], sizeof value);
    return value;
  }

  const TensorInfo& tensor_;
  Array array_;
  const std::vector<std::string>& labels_;
  size_t size_;
};

void print_heading(size_t output, const TensorInfo& tensor) {
  fmt::print("output {}: {}, {}\n", output, printable(tensor.name), tensor.describe());
}

void print_batch(const Values& values) {
  std::vector<TableRow> rows = {{"sample", "index", "label", "value"}};
  for (size_t sample = 0; sample < values.samples(); ++sample) {
    const size_t best = values.top(1, sample)[0];
    rows.push_back({std::to_string(sample), std::to_string(values.class_of(best)),
                    values.label(best), values.text(best)});
  }
  fmt::print("{}", format_table(">><>", rows, "  "));
}

void print_table(const Values& values) {
  if (values.samples() > 1) return print_batch(values);
  if (values.tensor().is_bounded) fmt::print("  {}\n", counted(values.rows(), "row"));
  const bool quantised = values.tensor().quantised();
  const bool labelled = values.labelled();
  const bool ranked =
      labelled || (values.size() > kMostInTable && class_count(values.tensor()) != 0);
  const std::vector<size_t> shown = ranked ? values.top(kTopClasses) : values.first(kMostInTable);
  if (shown.empty()) return;
  std::vector<TableRow> rows = {
      {"index", labelled ? "label" : "", "value", quantised ? "raw" : ""}};
  for (const size_t i : shown) {
    rows.push_back({std::to_string(i), values.label(i), values.text(i),
                    quantised ? values.stored(i).dump() : ""});
  }
  fmt::print("{}", format_table("><>>", rows, "  "));
  if (shown.size() < values.size() && !labelled) {
    fmt::print("  The {} {} of {}; -o and --json give them all.\n", ranked ? "largest" : "first",
               shown.size(), grouped(values.size()));
  }
}

std::string summary(const Values& values) {
  if (values.labelled()) {
    std::vector<std::string> texts;
    for (size_t sample = 0; sample < std::min(values.samples(), kMostInLine); ++sample) {
      const size_t best = values.top(1, sample)[0];
      texts.push_back(fmt::format("{} {}", values.label(best), values.text(best)));
    }
    if (values.samples() > kMostInLine) texts.emplace_back("...");
    return fmt::to_string(fmt::join(texts, ", "));
  }
  if (values.size() > kMostInLine && class_count(values.tensor()) != 0) {
    const size_t best = values.top(1)[0];
    return fmt::format("largest at {}: {}", best, values.text(best));
  }
  std::vector<std::string> texts;
  if (values.tensor().is_bounded) {
    texts.push_back(counted(values.rows(), "row") + (values.size() != 0 ? ":" : ""));
  }
  for (const size_t i : values.first(kMostInLine)) texts.push_back(values.text(i));
  if (values.size() > kMostInLine) texts.emplace_back("...");
  return fmt::to_string(fmt::join(texts, " "));
}

Json to_json(const Values& values) {
  Json output = {{"raw", Json::array()}, {"values", Json::array()}};
  if (values.tensor().is_bounded) output["rows"] = values.rows();
  for (size_t i = 0; i < values.size(); ++i) {
    output["raw"].push_back(values.stored(i));
    output["values"].push_back(values.tensor().quantised() ? Json(values.real(i))
                                                           : values.stored(i));
  }
  if (!values.labelled()) return output;
  for (size_t sample = 0; sample < values.samples(); ++sample) {
    Json& top = values.samples() > 1 ? output["top_by_sample"][sample] : output["top"];
    for (const size_t i : values.top(kTopClasses, sample)) {
      top.push_back(
          {{"index", values.class_of(i)}, {"label", values.label(i)}, {"value", values.real(i)}});
    }
  }
  return output;
}

// In pixels if the input was a picture, and otherwise in fractions of it.
TableRow box_cells(const Box& box, const PictureSize& picture) {
  const auto cell = [](double part, int all) {
    return all != 0 ? fmt::format("{:.0f}", part * all) : fmt::format("{:.3f}", part);
  };
  return {cell(box.left, picture.width), cell(box.top, picture.height),
          cell(box.right, picture.width), cell(box.bottom, picture.height)};
}

std::string detections_text(const RunReport& report, const Detector& detector) {
  const Feed& feed = report.feed;
  const size_t invocations = feed.batch.requests.size();
  const char* place = !feed.files.empty() ? "file" : invocations > 1 ? "step" : "";
  std::vector<TableRow> rows = {{place, "label", "score", "left", "top", "right", "bottom"}};
  size_t count = 0;
  for (size_t step = 0; step < invocations; ++step) {
    const std::string name = !feed.files.empty() ? feed.files[step]
                             : invocations > 1   ? std::to_string(step)
                                                 : "";
    const Detections found = detector.detect(report.outputs, step);
    count += found.size();
    if (found.empty()) rows.push_back({name, "nothing"});
    for (const Detection& detection : found) {
      TableRow row = box_cells(detection.box, feed.pictures[step]);
      row.insert(row.begin(),
                 {name, detector.name(detection), fmt::format("{:.2f}", detection.score)});
      rows.push_back(row);
    }
  }
  return fmt::format("{} with a score of {:g} or more (see --threshold)\n{}",
                     counted(count, "object"), detector.threshold(),
                     count != 0 ? format_table("<<>>>>>", rows, "  ") : "");
}

Json detections_json(const RunReport& report, const Detector& detector, size_t step) {
  Json list = Json::array();
  for (const Detection& detection : detector.detect(report.outputs, step)) {
    const auto [left, top, right, bottom] = detection.box;
    list.push_back({{"index", detection.index},
                    {"label", detector.label(detection)},
                    {"score", detection.score},
                    {"box", {{"left", left}, {"top", top}, {"right", right}, {"bottom", bottom}}}});
  }
  return list;
}

}  // namespace

std::string notes_text(const std::vector<std::string>& notes) {
  constexpr size_t kMostNotes = 5;
  std::string text;
  for (size_t i = 0; i < std::min(notes.size(), kMostNotes); ++i)
    text += printable(notes[i]) + '\n';
  if (notes.size() <= kMostNotes) return text;
  return text + fmt::format("--json has {}.\n", counted(notes.size() - kMostNotes, "more note"));
}

void RunReport::print_text() const {
  // This can fail, and half a report would pass for a result.
  const std::string detections = detector ? detections_text(*this, *detector) : "";
  if (placement) fmt::print("{}\n", placement->text());
  fmt::print("{}", notes_text(feed.notes));
  if (!feed.state_note.empty()) fmt::print("{}\n", feed.state_note);
  if (detector) return fmt::print("{}", detections);

  const size_t invocations = feed.batch.requests.size();
  const bool single = invocations == 1 && feed.files.empty();
  TableRow heading = {feed.files.empty() ? "step" : "file"};
  for (size_t output = 0; output < outputs.size(); ++output) {
    print_heading(output, outputs[output].tensor());
    if (single) print_table(Values(*this, output, 0));
    heading.push_back(fmt::format("output {}", output));
  }
  if (single) return;

  std::vector<TableRow> rows = {heading};
  for (size_t step = 0; step < invocations; ++step) {
    rows.push_back({feed.files.empty() ? std::to_string(step) : feed.files[step]});
    for (size_t output = 0; output < outputs.size(); ++output) {
      rows.back().push_back(summary(Values(*this, output, step)));
    }
  }
  fmt::print("{}", format_table(std::string(heading.size(), '<'), rows, "  "));
}

void RunReport::print_json() const {
  Json report = {{"notes", feed.notes}, {"outputs", Json::array()}, {"invocations", Json::array()}};
  for (const OutputValues& output : outputs) {
    const TensorInfo& tensor = output.tensor();
    report["outputs"].push_back({{"name", tensor.name},
                                 {"type", type_name(tensor.type)},
                                 {"shape", tensor.dims},
                                 {"bounded", tensor.is_bounded},
                                 {"scale", tensor.scale},
                                 {"zero_point", tensor.zero_point}});
    if (tensor.is_bounded) report["outputs"].back()["row_axis"] = tensor.row_axis;
  }
  for (size_t step = 0; step < feed.batch.requests.size(); ++step) {
    Json invocation;
    if (!feed.files.empty()) invocation["file"] = feed.files[step];
    Json& list = invocation["outputs"] = Json::array();
    for (size_t output = 0; output < outputs.size(); ++output) {
      list.push_back(to_json(Values(*this, output, step)));
    }
    if (detector) invocation["detections"] = detections_json(*this, *detector, step);
    report["invocations"].push_back(std::move(invocation));
  }
  if (!state.empty()) report["state"] = state;
  if (placement) report["placement"] = placement_json(*placement);
  host::print_json(report);
}

}  // namespace midge::host
