// Not stb_image_resize, whose first version aborts on sizes as plain as 7x2.
#include "inputs/resize.h"

#include <algorithm>
#include <cmath>

namespace midge::host {
namespace {

using Pixels = std::vector<uint8_t>;

// Changes the middle axis of `source`, which is [any, before, inner], to `after`.
Pixels stretch(const Pixels& source, int64_t before, int64_t after, int64_t inner) {
  const double step = static_cast<double>(before) / static_cast<double>(after);
  const double reach = std::max(step, 1.0);
  Pixels result;
  result.reserve(source.size() / before * after);
  std::vector<double> sums(inner);
  for (auto line = source.begin(); line != source.end(); line += before * inner) {
    for (int64_t to = 0; to < after; ++to) {
      const double centre = (static_cast<double>(to) + 0.5) * step - 0.5;
      const auto first = std::max<int64_t>(std::llround(std::ceil(centre - reach)), 0);
      const auto last = std::min<int64_t>(std::llround(std::floor(centre + reach)), before - 1);
      std::fill(sums.begin(), sums.end(), 0);
      double total = 0;
      for (int64_t from = first; from <= last; ++from) {
        const double weight = reach - std::abs(static_cast<double>(from) - centre);
        total += weight;
        for (int64_t i = 0; i < inner; ++i) sums[i] += weight * line[from * inner + i];
      }
      for (const double sum : sums)
        result.push_back(static_cast<uint8_t>(std::lround(sum / total)));
    }
  }
  return result;
}

}  // namespace

Picture resize(const Picture& picture, int width, int height) {
  const int64_t channels = picture.channels;
  const auto across = [&](const Pixels& pixels) {
    return stretch(pixels, picture.width, width, channels);
  };
  const auto down = [&](const Pixels& pixels, int row_width) {
    return stretch(pixels, picture.height, height, row_width * channels);
  };
  // The order with the smaller picture in between, which is never larger than both ends.
  const bool across_first = int64_t{width} * picture.height <= int64_t{picture.width} * height;
  return {width, height, picture.channels,
          across_first ? down(across(picture.pixels), width)
                       : across(down(picture.pixels, picture.width))};
}

}  // namespace midge::host
