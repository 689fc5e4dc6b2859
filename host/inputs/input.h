#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "formats/array.h"
#include "inputs/decoders/picture.h"
#include "inputs/frontend.h"
#include "inputs/tensor_info.h"

namespace midge::host {

struct Range {
  double low = 0;
  double high = 0;
};

// What a file cannot say about itself.
struct InputOptions {
  // The real values of black and white, for all channels or for each.
  std::vector<Range> pixel_ranges;
  bool raw_pixels = false;  // Instead: the pixels' bytes are an 8-bit tensor's own.
  std::vector<std::string> columns;
  std::optional<int> sample_rate;
  std::optional<double> hop;                 // Milliseconds of a recording, or rows of a table.
  std::optional<Preprocessor> preprocessor;  // At most one of these two.
  std::optional<Frontend> frontend;
  bool several_files = false;  // Then an option may be meant for another of them.
  bool keeps_sound = false;    // For compiled code, which makes the frontend's features itself.

  bool splits_batches = false;    // Samples run one at a time, even if the file's batch is open.
  bool reads_subfolders = false;  // A folder's inputs lie in its subfolders.
  std::string truth_column;       // A table's column that has the answers, and is no input.
};

// A file's contents, ready for one tensor.
struct Input {
  Array values;  // Of the tensor's type. The first axis counts invocations.
  bool is_sequence = false;
  std::vector<std::string> notes;  // What was done to it.
  bool has_extra_axis = false;     // An array of the tensor's own axes and one more: steps in time.
  bool was_stored = false;         // The file had a quantised tensor's own integers.
  PictureSize picture = {};        // Before any resizing. 0 by 0 for any other file.
  // For each invocation: what the truth column has in its rows, or "" if they differ.
  std::vector<std::string> truth = {};
  std::optional<Array> sound = {};  // With keeps_sound, the sound_records() behind the features.

  size_t invocations() const { return values.dims[0]; }
  // The tensor's own, unless an array asked for another.
  Dims shape() const { return {values.dims.begin() + 1, values.dims.end()}; }
};

// Throws Error, naming the file, if it cannot be used.
Input read_input(const Path& path, const TensorInfo& tensor, const InputOptions& options);

// One for each kind of file.
Input array_input(Array array, const TensorInfo& tensor);
Input audio_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options);
Input picture_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options);
Input table_input(std::string_view file, const TensorInfo& tensor, const InputOptions& options);

// Samples from -1 to 1, as a row for each invocation in the form that sound_record_length() gives.
Array sound_records(const std::vector<float>& samples, const Framing& framing, size_t invocations);

// The options' frontend, which is not the waveform, as audio_input() would use it for `tensor`.
FrontendProgram frontend_for_code(const TensorInfo& tensor, const End& end,
                                  const InputOptions& options);

// Stores real values as the tensor does, in the same shape. Clamping is added to `notes`.
Array quantise(const Array& reals, const TensorInfo& tensor, std::vector<std::string>& notes);

// Values of the tensor's type, enough for a whole number of invocations, as an Input.
Input cut_into_invocations(Array values, const TensorInfo& tensor, std::vector<std::string> notes);

}  // namespace midge::host
