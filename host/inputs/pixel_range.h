// Which real values stand for black and white: a picture's file cannot say, and many models do not.
#pragma once

#include <string>
#include <vector>

#include "inputs/input.h"

namespace midge::host {

// Those of (pixel / 255 - mean) / deviation, with the statistics of ImageNet that torchvision uses.
std::vector<Range> imagenet_ranges();

struct PixelRanges {
  std::vector<Range> channels;
  std::string note;  // For the report.
};

// From the options, else the model's metadata, else the input's quantisation. Throws Error, naming
// --range, if none of them tells.
PixelRanges choose_pixel_ranges(const TensorInfo& tensor, size_t channels,
                                const InputOptions& options);

}  // namespace midge::host
