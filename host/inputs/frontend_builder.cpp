#include "inputs/frontend_builder.h"

#include <utility>

#include "midge/kernels/elementwise/cast.h"
#include "midge/kernels/elementwise/quantize.h"
#include "midge/kernels/signal/listening.h"

namespace midge::host {

FrontendBuilder::FrontendBuilder(const Framing& framing, const FeatureForm& form) : form_(form) {
  frontend_.framing = framing;
  frontend_.samples = state<int16_t>(framing.length);
}

ProgramMemory FrontendBuilder::stored(const ProgramMemory& reals) {
  switch (form_.type) {
    case Type::kInt8:
      return mapped(reals, Quantize<int8_t>{form_.scale, form_.zero_point});
    case Type::kUint8:
      return mapped(reals, Quantize<uint8_t>{form_.scale, form_.zero_point});
    case Type::kInt16:
      return mapped(reals, Quantize<int16_t>{form_.scale, form_.zero_point});
    case Type::kFloat16:
      return mapped(reals, Cast<PlainFormat<float>, HalfFormat>());
    case Type::kFloat64:
      return mapped(reals, Cast<PlainFormat<float>, PlainFormat<double>>());
    default:
      return reals;
  }
}

ProgramMemory FrontendBuilder::widened(const ProgramMemory& integers) {
  using From = PlainFormat<uint16_t>;
  if (type_bits(form_.type) == 32) return mapped(integers, Cast<From, PlainFormat<int32_t>>());
  if (type_bits(form_.type) == 64) return mapped(integers, Cast<From, PlainFormat<int64_t>>());
  return integers;
}

FrontendBuilder::Ring FrontendBuilder::keep(const ProgramMemory& frame) {
  const size_t frames = frontend_.framing.frames;
  const Ring ring = {state<uint8_t>(frames * frame.bytes), state<int32_t>(1)};
  add<KeepFrame>({static_cast<int32_t>(frames), static_cast<int32_t>(frame.bytes)}, frame,
                 ring.frames, ring.oldest);
  frontend_.frame_steps = frontend_.program.steps.size();
  return ring;
}

FrontendProgram FrontendBuilder::finish(const Ring& features) {
  const auto frames = static_cast<int32_t>(frontend_.framing.frames);
  const auto bytes = static_cast<int32_t>(element_bytes(form_.type));
  const int32_t width = static_cast<int32_t>(features.frames.bytes) / frames / bytes;
  ProgramTensor& output = frontend_.program.outputs.emplace_back();
  output.memory = buffer<uint8_t>(features.frames.bytes);
  add<ReadFrames>({frames, width, bytes, form_.by_columns}, features.frames, features.oldest,
                  output.memory);
  return std::move(frontend_);
}

}  // namespace midge::host
