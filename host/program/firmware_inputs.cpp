#include "program/firmware_inputs.h"

#include <fmt/core.h>

#include "base/text.h"
#include "program/listener.h"

namespace midge::host {
namespace {

const Camera* camera_of(const Program& program, size_t input) {
  return program.streams(input) && program.stream->camera ? &*program.stream->camera : nullptr;
}

std::string describe(const FrontendProgram& frontend) {
  const auto milliseconds = [&](size_t samples) {
    return 1000.0 * static_cast<double>(samples) / frontend.sample_rate;
  };
  return fmt::format(
      "Feed 16-bit sound at {} Hz, and the {} fills it with {} of {:.4g} ms, one every {:.4g} ms.",
      frontend.sample_rate, frontend.name, counted(frontend.framing.frames, "frame"),
      milliseconds(frontend.framing.length), milliseconds(frontend.framing.hop));
}

}  // namespace

std::vector<std::string> duties_for_input(const Program& program, size_t input) {
  if (const Camera* camera = camera_of(program, input)) {
    return {fmt::format("Feed it as {} rows of {} pixels, from the top.", program.stream->rows,
                        camera->width),
            camera->describe()};
  }
  std::vector<std::string> duties = duties_for_input(program.input_end(input));
  if (program.streams(input)) {
    duties.push_back(fmt::format("Feed its values in order, as {} rows of {} bytes.",
                                 program.stream->rows, program.stream->row_bytes));
  }
  if (listens_to(program, input))
    duties.insert(duties.begin(), describe(program.listener->frontend));
  return duties;
}

std::vector<uint8_t> supplied_for(const Program& program, size_t input, const void* model_values) {
  const std::vector<uint8_t> tensor = program.input_end(input).to_code(model_values);
  const Camera* camera = camera_of(program, input);
  return camera != nullptr ? camera->pixels_for(tensor) : tensor;
}

std::vector<uint8_t> model_values_of(const Program& program, size_t input,
                                     const std::vector<uint8_t>& supplied) {
  const Camera* camera = camera_of(program, input);
  const std::vector<uint8_t> tensor = camera != nullptr ? camera->tensor_of(supplied) : supplied;
  return program.input_end(input).to_model(tensor.data());
}

}  // namespace midge::host
