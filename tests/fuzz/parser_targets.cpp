// The readers of everything but a model's own bytes.

#include <cmath>
#include <fstream>

#include "eval/evaluation.h"
#include "formats/c_array.h"
#include "formats/file_kind.h"
#include "formats/labels.h"
#include "formats/model_file.h"
#include "formats/npy.h"
#include "inputs/decoders/exif.h"
#include "inputs/decoders/picture.h"
#include "inputs/input.h"
#include "inputs/model_metadata.h"
#include "inputs/pixel_range.h"
#include "midge/model/flex_attributes.h"
#include "midge/model/flexbuffer.h"
#include "reports/check/source_check.h"
#include "runner/emulator/cycle_model.h"
#include "runner/emulator/trace_counter.h"
#include "targets.h"
#include "tensorflow/lite/micro/flatbuffer_utils.h"

namespace midge::fuzz {
namespace {

using audit::require;

std::string on_disk(std::string_view file) {
  static const host::TemporaryFolder folder;
  const host::Path path = folder.path() / "file";
  std::ofstream(path, std::ios::binary) << file;
  return path.string();
}

host::TensorInfo any_tensor(std::minstd_rand& random, const std::vector<host::Dims>& shapes) {
  constexpr Type kTypes[] = {Type::kFloat32, Type::kInt8, Type::kUint8, Type::kInt16, Type::kInt32};
  host::TensorInfo tensor;
  tensor.type = kTypes[random() % std::size(kTypes)];
  tensor.dims = shapes[random() % shapes.size()];
  tensor.open_axes.assign(tensor.dims.size(), random() % 4 == 0);
  if (random() % 2 == 0) tensor.scale = 1.0F / 128;
  return tensor;
}

void require_whole(const host::Input& input, const host::TensorInfo& tensor) {
  const host::Array& values = input.values;
  require(values.type == tensor.type &&
              values.bytes.size() == values.count() * host::element_bytes(values.type),
          "an input does not hold what its shape and the tensor's type say");
}

}  // namespace

void fuzz_c_array(std::string_view file) {
  for (const host::CArray& array : host::find_c_arrays(file))
    require(array.bytes.size() <= file.size(), "an array has more bytes than its source");
  host::read_model(on_disk(file));
}

void fuzz_csv(std::string_view file) {
  std::minstd_rand random = choices_for(file);
  const host::TensorInfo tensor = any_tensor(random, {{1}, {1, 3}, {1, 2, 3}, {1, 3, 2}, {1, 6}});
  host::InputOptions options;
  if (random() % 4 == 0) options.columns = {"x", "2-1"};
  if (random() % 4 == 0) options.hop = 1 + random() % 3;
  require_whole(host::table_input(file, tensor, options), tensor);
}

void fuzz_exif(std::string_view file) { host::exif_orientation(file); }

void fuzz_flex_attributes(std::string_view file) {
  const FlexAttributes attributes({bytes_of(file).data(), static_cast<uint32_t>(file.size())});
  for (const char* name : {"", "T", "a", "ksize"}) {
    attributes.integer(name);
    attributes.flag(name);
    attributes.type(name);
    require(!attributes.text_is(name, "SAME") || !attributes.text_is(name, "SAME_"),
            "a string is two different ones");
    int32_t values[3];
    require(static_cast<size_t>(attributes.integers(name, values)) <= file.size(),
            "a list has more values than bytes");
  }
}

void fuzz_flexbuffer(std::string_view file) {
  const host::Bytes bytes = bytes_of(file);
  const CustomOptions options({bytes.data(), static_cast<uint32_t>(bytes.size())});
  for (const char* key : {"", "a", "b", "count"}) {
    options.integer(key);
    options.real(key);
  }
  const tflite::FlexbufferWrapper wrapper(bytes.data(), bytes.size());
  require(wrapper.size() <= file.size(), "a map has more values than bytes");
  for (size_t i = 0; i <= wrapper.size(); ++i) {
    wrapper.ElementAsInt32(i);
    wrapper.ElementAsFloat(i);
  }
}

void fuzz_labels(std::string_view file) {
  for (const std::string& label : host::read_labels(on_disk(file)))
    require(label.find_first_of("\r\n") == std::string::npos, "a label has two lines");
}

void fuzz_metadata(std::string_view file) {
  std::minstd_rand random = choices_for(file);
  host::TensorInfo tensor = any_tensor(random, {{1, 2, 2, 3}, {1, 2, 2, 1}});
  tensor.metadata = host::parse_input_metadata(bytes_of(file).data(), file.size(), 0,
                                               static_cast<int32_t>(random() % 2));
  require(
      host::parse_label_file_name(bytes_of(file).data(), file.size(), 0, 0).size() <= file.size(),
      "a name is longer than its file");
  const size_t channels = tensor.dims.back();
  const host::PixelRanges ranges = host::choose_pixel_ranges(tensor, channels, {});
  require(ranges.channels.size() == channels, "a channel has no range");
  for (const auto [low, high] : ranges.channels)
    require(std::isfinite(low) && std::isfinite(high), "a range has no end");
}

void fuzz_npy(std::string_view file) {
  const host::Array array = host::parse_npy(file);
  const host::Array again = host::parse_npy(host::format_npy(array));
  require(again.type == array.type && again.dims == array.dims && again.bytes == array.bytes,
          "an array changes when it is written and read");
  std::minstd_rand random = choices_for(file);
  const host::TensorInfo tensor = any_tensor(random, {{}, {0}, {3}, {1, 6}, {2, 3}, {1, 2, 3}});
  require_whole(host::array_input(array, tensor), tensor);
}

void fuzz_picture(std::string_view file) {
  if (host::identify(file).use != host::Use::kPicture) return;
  const auto [width, height] = host::measure_picture(file);
  const int64_t pixels = int64_t{width} * height;
  if (pixels > 4096 && pixels <= host::kMaxPicturePixels) return;  // Only slow.
  std::minstd_rand random = choices_for(file);
  const host::TensorInfo tensor = any_tensor(random, {{1, 4, 3, 3}, {1, 4, 4, 1}, {1, 3, 4, 5}});
  host::InputOptions options;
  options.pixel_ranges = {{0, 1}};
  require_whole(host::picture_input(file, tensor, options), tensor);
}

void fuzz_recording(std::string_view file) {
  std::minstd_rand random = choices_for(file);
  const host::TensorInfo tensor = any_tensor(random, {{1, 160}, {1, 320, 1}});
  host::InputOptions options;
  options.frontend = *host::find_frontend("waveform");
  options.sample_rate = host::kSpeechSampleRate;
  require_whole(host::audio_input(file, tensor, options), tensor);
}

void fuzz_sketch(std::string_view file) {
  host::SourceCheck source;
  source.read(on_disk(file));
  source.compare({{"CONV_2D", "conv_2d", "conv_2d_int8", ""}, {"GELU", "gelu", "gelu_int8", ""}});
}

void fuzz_trace(std::string_view file) {
  host::CycleModel(file).read(file);
  host::TraceCounter counter;
  counter.read(file.substr(0, file.size() / 2));
  counter.read(file.substr(file.size() / 2));
  require(counter.at(0) <= counter.at(1), "the count of instructions falls");
}

void fuzz_truth(std::string_view file) {
  std::minstd_rand random = choices_for(file);
  host::Predictions predictions;
  predictions.output = any_tensor(random, {{1}, {1, 2}, {1, 3}, {2, 1}, {1, 2, 2}});
  predictions.samples = 3;
  predictions.values.assign(predictions.samples * predictions.output.count(), 1);
  if (random() % 2 == 0) predictions.files = {"a.png", "b.png", "c.png"};
  constexpr const char* kColumns[] = {"", "", "1", "label"};
  const host::Truth truth = host::parse_truth(file, kColumns[random() % std::size(kColumns)],
                                              predictions.files, predictions.samples);
  host::Evaluation evaluation;
  evaluation.task = host::find_task(truth, predictions, {});
  evaluation.add_model("model", predictions, std::nullopt);
  require(evaluation.models[0].accuracy() <= 1, "more than all are right");
}

}  // namespace midge::fuzz
