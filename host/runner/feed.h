#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "inputs/input.h"
#include "runner/engine.h"
#include "runner/job.h"

namespace midge::host {

// The invocations that a user's files come to.
struct Feed {
  Batch batch;
  bool is_sequence = false;           // Whether the outputs get a leading axis.
  std::vector<Path> paths;            // Each file that was read.
  std::vector<std::string> files;     // For a folder: where each request came from.
  std::vector<bool> is_time_step;     // For each request: it is from an array with the extra axis.
  std::vector<std::string> notes;     // What was done to the files.
  std::vector<PictureSize> pictures;  // For each request: as Input has it, for the first input.
  std::vector<std::string> truth;     // The same, but empty without a truth column.
  bool has_stored_values = false;     // Some file had a quantised tensor's own integers.
  std::string state_note;             // What choose_state() decided, and why.
  std::map<size_t, Array> sounds;     // As Input has it, by the inputs that have any.
};

// Reads a file for each input, or each file of a folder as a run of its own, and gives the job any
// shapes that they ask for. Calls `on_file` after each file of a folder, with their number.
Feed read_feed(Job& job, const std::vector<Path>& paths, const InputOptions& options,
               const std::function<void(size_t)>& on_file);

// It runs on the host, whatever the job's target is.
Preprocessor load_preprocessor(std::vector<uint8_t> model);

}  // namespace midge::host
