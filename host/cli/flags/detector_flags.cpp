#include "cli/flags/detector_flags.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/values.h"
#include "formats/generated_file.h"
#include "midge/error.h"
#include "results/drawing.h"
#include "results/picture_file.h"

namespace midge::host {
namespace {

bool is_png(const std::string& name) { return ends_with(lower_case(name), ".png"); }

bool is_jpeg(const std::string& name) {
  return ends_with(lower_case(name), ".jpg") || ends_with(lower_case(name), ".jpeg");
}

}  // namespace

void DetectorFlags::add_options(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {Option("--decode HEAD", &head_, "Detectors: read the outputs as boxes, from this head")
           .one_of(head_names()),
       {"--anchors W,H,...", &anchors_, "Detectors: the sizes of yolov3's anchors, in pixels"},
       {"--threshold SCORE", &threshold_,
        "Detectors: the least score to show, by default 0.25 for YOLO and 0.5 for the others"},
       {"--draw FILE", &drawing_, "Detectors: write the picture with its boxes, as PNG or JPEG"}});
}

DetectorOptions DetectorFlags::detector_options() const {
  if (!drawing_.empty() && !is_png(drawing_) && !is_jpeg(drawing_)) {
    throw UsageError("--draw: give a name that ends in .png or .jpg");
  }
  if (!anchors_.empty() && head_ != "yolov3") throw UsageError("--anchors is for --decode yolov3");
  DetectorOptions options;
  options.head = head_;
  if (!threshold_.empty()) options.threshold = parse_number("--threshold", threshold_, 0, 1);
  for (const std::string& size : split_at_commas(anchors_)) {
    options.anchors.push_back(parse_number("--anchors", size, 0.01, 1e5));
  }
  return options;
}

void DetectorFlags::check_applies(const std::optional<Detector>& detector, const Feed& feed) const {
  if (!detector && !(drawing_.empty() && threshold_.empty())) {
    throw Error(fmt::format(
        "{} is for detectors, and the model does not end in TFLite_Detection_PostProcess. Add "
        "--decode with its head: {}.",
        drawing_.empty() ? "--threshold" : "--draw", fmt::join(head_names(), ", ")));
  }
  if (drawing_.empty()) return;
  if (feed.pictures.size() != 1 || feed.pictures[0].width == 0) {
    throw Error("--draw needs one picture to draw on; give -i a PNG, JPEG or BMP file");
  }
  if (std::filesystem::exists(Path(drawing_)) &&
      std::filesystem::equivalent(Path(drawing_), feed.paths[0])) {
    throw Error(fmt::format("{} is the input; give --draw another name", drawing_));
  }
  check_output(Maker::kRun, drawing_);
}

void DetectorFlags::draw(const Detector& detector, const std::vector<OutputValues>& outputs,
                         const Feed& feed) const {
  if (drawing_.empty()) return;
  const Picture drawn = draw_detections(decode_picture(read_file(feed.paths[0]), 3), detector,
                                        detector.detect(outputs, 0));
  const auto format = is_png(drawing_) ? format_png : format_jpeg;
  write_output(Maker::kRun, drawing_, format(drawn, mark_of(Maker::kRun)));
}

}  // namespace midge::host
