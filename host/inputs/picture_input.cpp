#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "inputs/input.h"
#include "inputs/resize.h"
#include "io/picture.h"
#include "midge/error.h"

namespace midge::host {
namespace {

struct Layout {
  int height;
  int width;
  int channels;
  bool channels_first = false;
};

Layout picture_layout(const TensorInfo& tensor) {
  std::vector<int> dims(tensor.dims.begin(), tensor.dims.end());
  if (dims.size() > 1 && dims[0] == 1) dims.erase(dims.begin());
  const auto is_channels = [](int size) { return size == 1 || size == 3; };
  if (dims.size() == 3 && is_channels(dims[2])) return {dims[0], dims[1], dims[2]};
  if (dims.size() == 3 && is_channels(dims[0])) return {dims[1], dims[2], dims[0], true};
  if (dims.size() == 2) return {dims[0], dims[1], 1};
  if (dims.size() == 1) {  // A flattened square. No size is both a square and three times one.
    for (const int channels : {1, 3}) {
      const auto side = static_cast<int>(std::sqrt(dims[0] / channels));
      if (side * side * channels == dims[0]) return {side, side, channels};
    }
  }
  throw Error(
      fmt::format("this is a picture, but the model takes {}, which is not the shape of one grey "
                  "or RGB picture",
                  tensor.describe()));
}

// Calibration fits a quantised input's range to the pictures. A float input gives no such clue.
Range default_range(const TensorInfo& tensor) {
  if (tensor.quantised() || (is_integer(tensor.type) && element_bytes(tensor.type) == 1)) {
    return {tensor.lowest(), tensor.highest()};
  }
  return {0, is_integer(tensor.type) ? 255.0 : 1.0};
}

// An int8 camera frame that is saved as a picture wraps from white to black where it should pass
// smoothly through grey. Line art jumps so too, but has little grey.
bool seems_signed(const Picture& picture) {
  size_t greys = 0;
  size_t wraps = 0;
  size_t smooth_crossings = 0;
  for (size_t i = picture.channels; i < picture.pixels.size(); ++i) {
    const int pixel = picture.pixels[i];
    const int left = picture.pixels[i - picture.channels];
    if (pixel >= 16 && pixel < 240) ++greys;
    const bool starts_row = i / picture.channels % picture.width == 0;
    if (starts_row || (pixel < 128) == (left < 128)) continue;
    if (std::abs(pixel - left) > 224) ++wraps;
    if (std::abs(pixel - left) < 32) ++smooth_crossings;
  }
  return greys > picture.pixels.size() / 2 && wraps > 4 * smooth_crossings + picture.height / 2;
}

}  // namespace

Input picture_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options) {
  const Layout layout = picture_layout(tensor);
  Picture picture = decode_picture(file, layout.channels);
  std::string note = fmt::format("{}x{} picture read as {}", picture.width, picture.height,
                                 layout.channels == 1 ? "grey" : "RGB");
  if (picture.was_transparent) note += " over white";
  const bool is_int8 = tensor.type == Type::kInt8;
  const bool has_input_size = picture.width == layout.width && picture.height == layout.height;
  const bool suspect =
      is_int8 && !options.raw_pixels && !options.pixel_range && seems_signed(picture);
  // With the input's own size too, it can hardly be anything but a dump of that input.
  const bool raw = options.raw_pixels || (suspect && has_input_size);
  if (raw && !is_int8 && tensor.type != Type::kUint8) {
    throw Error(fmt::format("--range raw is for 8-bit inputs, and this is {}", tensor.describe()));
  }
  if (raw && is_int8) {  // Unsigned for the resize. The default range undoes it.
    for (uint8_t& pixel : picture.pixels) pixel ^= 0x80;
  }
  if (!has_input_size) {
    picture = resize(picture, layout.width, layout.height);
    note += fmt::format(", resized to {}x{}", layout.width, layout.height);
  }

  const auto [low, high] = options.pixel_range.value_or(default_range(tensor));
  note +=
      raw ? ", bytes unchanged" : fmt::format(", black to white as {:.3g} to {:.3g}", low, high);
  if (!options.pixel_range && !raw && !tensor.quantised()) note += " (--range changes that)";
  const bool whole_numbers = is_integer(tensor.type) && !tensor.quantised();
  const size_t channels = layout.channels;
  const size_t area = picture.pixels.size() / channels;
  std::vector<double> reals(picture.pixels.size());
  for (size_t i = 0; i < reals.size(); ++i) {
    const double real = low + (high - low) * picture.pixels[i] / 255;
    reals[layout.channels_first ? i % channels * area + i / channels : i] =
        whole_numbers ? std::round(real) : real;
  }
  std::vector<std::string> notes = {note};
  if (suspect) {
    notes.push_back(
        raw ? fmt::format("it looks like a saved int8 frame (--range raw reads every picture so, "
                          "and --range {:.3g},{:.3g} none)",
                          low, high)
            : "it seems to hold int8 values already: if so, add --range raw");
  }
  Array values = quantise(Array::of_reals(reals, tensor.dims), tensor, notes);
  return cut_into_invocations(std::move(values), tensor, std::move(notes));
}

}  // namespace midge::host
