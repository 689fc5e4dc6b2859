#include "compiler/stream/stream_input.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/passes/passes.h"
#include "compiler/queries/elementwise_step.h"
#include "compiler/queries/uses.h"
#include "compiler/stream/refusal.h"

namespace midge::host {
namespace {

// Each row takes a step here and two entries of a table in flash.
constexpr int32_t kMostRows = 16384;
constexpr Layer kOfNoLayer = {0, Step::kNoLayer};

// The input's buffer, and those that element-wise steps such as a QUANTIZE make from it. If one of
// those were whole, so would the picture be.
std::vector<int> find_pictures(const Program& program, const ProgramMemory& input) {
  const Uses uses(program);
  std::vector<int> pictures = {input.id};
  for (const ProgramStep& step : program.steps) {
    if (!is_elementwise(step) || !reads_any(step, pictures)) continue;
    const ProgramMemory& result = step.operands[first_output(step)];
    if (uses.producer(result) && !uses.is_output(result)) pictures.push_back(result.id);
  }
  return pictures;
}

// The first window that slides over the picture says what its rows are, whatever shape the input
// has. A sequence, which is a picture of one row, is turned on its side.
std::optional<int32_t> rows_of_window(Program& program, const std::vector<int>& pictures) {
  for (ProgramStep& step : program.steps) {
    if (step.kernel->reflection->window_of == nullptr || !reads_any(step, pictures)) continue;
    const Window& window = step.kernel->reflection->window_of(step.raw_params());
    if (window.y.input == 1 && window.x.input > 1) turn_rows_into_columns(program);
    if (window.y.input > 1) return window.y.input;
  }
  return std::nullopt;
}

// The first axis that is longer than 1, unless it is the last.
std::optional<int32_t> rows_of_shape(const std::vector<int32_t>& shape) {
  for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
    if (shape[axis] > 1) return shape[axis];
  }
  return std::nullopt;
}

void check_can_arrive_in_rows(const Program& program, size_t index) {
  const ProgramTensor& input = program.inputs[index];
  const Uses uses(program);
  if (uses.is_output(input.memory))
    throw cannot_stream(index, "it is also an output, or a part of one, so all of it must be kept");
  const auto shares_buffer = [&](const ProgramTensor& other) {
    return &other != &input && other.memory.id == input.memory.id;
  };
  if (!uses.writers(input.memory).empty() ||
      std::any_of(program.inputs.begin(), program.inputs.end(), shares_buffer)) {
    throw cannot_stream(index, "the model writes to its memory too");
  }
  if (uses.readers(input.memory).empty() || input.bytes == 0)
    throw cannot_stream(index, "nothing reads it");
  if (input.shape.size() == 4 && input.shape[0] > 1) {
    throw cannot_stream(index, fmt::format("it is a batch of {} pictures", input.shape[0]),
                        "Give it a batch of 1 with --shape");
  }
}

Camera make_camera(const End& end, size_t index, PixelFormat format, PictureInput picture) {
  const bool is_moved = end.moved_axis != End::kNoAxis;
  if (picture.channels > 1 && picture.channels_first != is_moved) {
    throw cannot_stream(index, "its first layer takes the colours one whole plane after another",
                        "Convert the model with its channels last");
  }
  const int bits = type_bits(end.in_code.type);
  if (bits < 8 || bits > 32) {
    throw cannot_stream(index, fmt::format("--pixels makes no {}", type_name(end.in_code.type)),
                        "Leave out --pixels");
  }
  End shades = end;
  shades.moved_axis = End::kNoAxis;
  shades.in_model.bytes = static_cast<uint32_t>(picture.values.size());
  return {format,
          picture.width,
          picture.channels,
          end.in_code.type,
          shades.to_code(picture.values.data()),
          std::move(picture.range)};
}

ProgramStep pixel_step(Program& program, const Camera& camera, const ProgramMemory& frame,
                       const ProgramMemory& tensor) {
  std::vector<uint8_t> table = camera.values;
  const auto second = table.begin() + static_cast<ptrdiff_t>(table.size()) / camera.channels;
  const bool is_shared = std::equal(second, table.end(), table.begin());
  if (is_shared) table.erase(second, table.end());
  const ProgramMemory values = program.add_constant(table);
  return visit_pixel(camera.format, [&](auto pixel) {
    const auto in_words_like = [&](auto word) {
      return ProgramStep::of<TakePixels<decltype(pixel), decltype(word)>>(
          {camera.width, camera.channels, is_shared ? 0 : Camera::kShades}, {frame, values, tensor},
          kOfNoLayer);
    };
    const int bits = type_bits(camera.type);
    return bits == 8    ? in_words_like(uint8_t{})
           : bits == 16 ? in_words_like(uint16_t{})
                        : in_words_like(uint32_t{});
  });
}

}  // namespace

size_t input_to_stream(const Program& program) {
  if (program.inputs.empty()) throw Error("The model has no input. Leave out --stream-input.");
  const auto has_fewer = [](const ProgramTensor& a, const ProgramTensor& b) {
    return uint64_t{a.bytes} * type_bits(b.type) < uint64_t{b.bytes} * type_bits(a.type);
  };
  return std::max_element(program.inputs.begin(), program.inputs.end(), has_fewer) -
         program.inputs.begin();
}

void stream_input(Program& program, const std::optional<PixelOptions>& pixels) {
  ProgramStream stream;
  stream.input = input_to_stream(program);
  check_can_arrive_in_rows(program, stream.input);
  const End end = program.input_end(stream.input);
  const ProgramMemory tensor = program.inputs[stream.input].memory;
  stream.pictures = find_pictures(program, tensor);

  std::optional<int32_t> rows = rows_of_window(program, stream.pictures);
  if (pixels) {
    PictureInput picture = pixels->describe(stream.input, end.in_model);
    rows = picture.height;
    stream.camera = make_camera(end, stream.input, pixels->format, std::move(picture));
  }
  if (!rows) rows = rows_of_shape(end.in_code.shape);
  if (!rows || *rows < 2 || *rows > kMostRows || tensor.bytes % *rows != 0) {
    throw cannot_stream(stream.input,
                        fmt::format("its shape, [{}], does not divide into 2 to {} rows",
                                    fmt::join(end.in_code.shape, ", "), kMostRows));
  }
  stream.rows = *rows;
  stream.row_bytes =
      stream.camera ? stream.camera->width * stream.camera->pixel_bytes() : tensor.bytes / *rows;
  stream.rows_fed = program.add_state(sizeof(uint32_t), 0);

  const ProgramMemory frame = {Storage::kFrame, -1, 0, stream.row_bytes * stream.rows};
  program.steps.insert(
      program.steps.begin(),
      stream.camera ? pixel_step(program, *stream.camera, frame, tensor)
                    : ProgramStep::of<TakeRow>({stream.row_bytes}, {frame, tensor}, kOfNoLayer));
  program.inputs[stream.input].memory = frame;
  program.stream = std::move(stream);
}

void take_rows_singly(Program& program) {
  const uint32_t row_bytes = program.stream->row_bytes;
  const uint32_t line_bytes = program.inputs[program.stream->input].bytes / program.stream->rows;
  std::vector<ProgramStep> steps;
  uint32_t taken = 0;
  for (ProgramStep& step : program.steps) {
    if (!takes_rows(step)) {
      steps.push_back(std::move(step));
      continue;
    }
    const ProgramMemory band = step.operands.back();
    for (uint32_t offset = 0; offset < band.bytes; offset += line_bytes) {
      step.operands.front() = {Storage::kFrame, -1, row_bytes * taken++, row_bytes};
      step.operands.back() = {band.storage, band.id, band.offset + offset, line_bytes};
      steps.push_back(step);
    }
  }
  program.steps = std::move(steps);
}

}  // namespace midge::host
