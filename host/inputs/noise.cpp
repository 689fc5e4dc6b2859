#include "inputs/noise.h"

#include <random>

#include "inputs/input.h"
#include "program/frontend_program.h"

namespace midge::host {

std::vector<Array> noise_for(const std::vector<TensorInfo>& inputs) {
  // The standard fixes this generator's output, but not that of its distributions.
  std::mt19937 random;
  std::vector<Array> samples;
  for (const TensorInfo& tensor : inputs) {
    Array& sample = samples.emplace_back(tensor.zeros(1));
    if (tensor.quantised() || (is_integer(tensor.type) && element_bytes(tensor.type) == 1)) {
      for (uint8_t& byte : sample.bytes) byte = static_cast<uint8_t>(random());
    } else if (!is_integer(tensor.type)) {
      for (size_t i = 0; i < sample.component_count(); ++i) {
        sample.set_component(i, static_cast<double>(random() % 2001) / 1000 - 1);
      }
    }
  }
  return samples;
}

Array noise_to_hear(const Framing& framing) {
  std::mt19937 random;
  std::vector<float> samples(framing.first_samples());
  for (float& sample : samples) sample = static_cast<float>(random() % 2001) / 10000 - 0.1F;
  return sound_records(samples, framing, 1);
}

}  // namespace midge::host
