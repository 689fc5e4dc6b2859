#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "inputs/decoders/picture.h"
#include "inputs/input.h"
#include "inputs/pixel_range.h"
#include "inputs/resize.h"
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

}  // namespace

Input picture_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options) {
  const Layout layout = picture_layout(tensor);
  Picture picture = decode_picture(file, layout.channels);
  std::string note = fmt::format("{}x{} picture read as {}", picture.width, picture.height,
                                 layout.channels == 1 ? "grey" : "RGB");
  if (picture.was_transparent) note += " over white";
  const PixelRanges ranges = choose_pixel_ranges(tensor, layout.channels, options);
  // Made unsigned for the resize. The input's whole range undoes that.
  if (options.raw_pixels && tensor.type == Type::kInt8) {
    for (uint8_t& pixel : picture.pixels) pixel ^= 0x80;
  }
  if (picture.width != layout.width || picture.height != layout.height) {
    picture = resize(picture, layout.width, layout.height);
    note += fmt::format(", resized to {}x{}", layout.width, layout.height);
  }

  const bool whole_numbers = is_integer(tensor.type) && !tensor.quantised();
  const size_t channels = layout.channels;
  const size_t area = picture.pixels.size() / channels;
  std::vector<double> reals(picture.pixels.size());
  for (size_t i = 0; i < reals.size(); ++i) {
    const auto [low, high] = ranges.channels[i % channels];
    const double real = low + (high - low) * picture.pixels[i] / 255;
    reals[layout.channels_first ? i % channels * area + i / channels : i] =
        whole_numbers ? std::round(real) : real;
  }
  std::vector<std::string> notes = {note + ", " + ranges.note};
  Array values = quantise(Array::of_reals(reals, tensor.dims), tensor, notes);
  return cut_into_invocations(std::move(values), tensor, std::move(notes));
}

}  // namespace midge::host
