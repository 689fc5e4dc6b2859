#include "runner/feed.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "formats/file_kind.h"
#include "midge/error.h"
#include "runner/input_shapes.h"
#include "runner/local_engine.h"
#include "runner/outline.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxInvocations = 1'000'000;
constexpr int kDeepestFolder = 8;  // Links can make a circle.

void add_requests(Batch& batch, size_t count) {
  const size_t first = batch.requests.size();
  if (first + count > kMaxInvocations) {
    throw Error(fmt::format("the inputs come to more than {} invocations; run fewer at a time",
                            grouped(kMaxInvocations)));
  }
  for (size_t i = 0; i < count; ++i) batch.requests.push_back({first + i, i == 0 && first != 0});
}

Error wrong_count(const std::vector<TensorInfo>& tensors, size_t given) {
  std::string list;
  for (const TensorInfo& tensor : tensors) {
    list += fmt::format("\n  {}: {}", printable(tensor.name), tensor.describe());
  }
  return Error(fmt::format("the model takes {}, and -i gave {}{}{}",
                           counted(tensors.size(), "input"), given,
                           tensors.empty() ? "" : ". Give a file for each, in this order:", list));
}

// What a first input's file says about its invocations, which must be the feed's last.
void describe_requests(const Input& input, Feed& feed) {
  feed.pictures.resize(feed.pictures.size() + input.invocations(), input.picture);
  feed.truth.insert(feed.truth.end(), input.truth.begin(), input.truth.end());
}

void append(Array& all, const Array& more) {
  all.dims[0] += more.dims[0];
  all.bytes.insert(all.bytes.end(), more.bytes.begin(), more.bytes.end());
}

// Only an array has a shape of its own. Any other file is made to fit its input.
Input read_for(const Job& job, const Path& path, TensorInfo tensor, const InputOptions& options) {
  if (options.splits_batches && tensor.open_axes.size() > 1) tensor.open_axes[0] = false;
  if (tensor.needs_shape && identify(read_file(path)).use != Use::kArray) require_known_shapes(job);
  Input input = read_input(path, tensor, options);
  if (job.has_stated_shapes && input.shape() != tensor.dims) {
    throw Error(fmt::format("{} holds values of the shape {}, but --shape gave {}", path.string(),
                            dims_text(input.shape()), dims_text(tensor.dims)));
  }
  return input;
}

Feed read_files(const Job& job, const std::vector<Path>& paths,
                const std::vector<TensorInfo>& tensors, const InputOptions& options) {
  Feed feed;
  feed.paths = paths;
  size_t invocations = 1;
  bool has_extra_axis = true;
  for (size_t i = 0; i < paths.size(); ++i) {
    Input input = read_for(job, paths[i], tensors[i], options);
    if (i > 0 && input.invocations() != invocations) {
      throw Error(fmt::format("{} has values for {}, but {} has them for {}; give each as many",
                              paths[0].string(), counted(invocations, "invocation"),
                              paths[i].string(), input.invocations()));
    }
    invocations = input.invocations();
    if (i == 0) {
      add_requests(feed.batch, invocations);
      describe_requests(input, feed);
    }
    feed.has_stored_values |= input.was_stored;
    feed.is_sequence |= input.is_sequence;
    has_extra_axis &= input.has_extra_axis;
    if (!input.notes.empty()) {
      feed.notes.push_back(fmt::format("input {}: {}", i, fmt::join(input.notes, "; ")));
    }
    feed.batch.inputs.push_back(std::move(input.values));
    if (input.sound) feed.sounds[i] = std::move(*input.sound);
  }
  if (paths.empty()) add_requests(feed.batch, invocations);
  feed.is_time_step.assign(invocations, has_extra_axis);
  return feed;
}

// A folder of inputs also holds labels, thumbnails and notes, so here the name decides.
std::set<Path> list_inputs(const Path& folder, bool in_subfolders,
                           std::vector<std::string>& notes) {
  const std::set<std::string> extensions = {".bin", ".bmp", ".csv", ".flac", ".jpeg", ".jpg",
                                            ".npy", ".ogg", ".png", ".raw",  ".tsv",  ".wav"};
  std::set<Path> inputs;
  std::set<std::string> others;
  const auto links = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, links), end; entry != end; ++entry) {
    const Path& path = entry->path();
    const std::string name = path.filename().string();
    const bool is_hidden = name[0] == '.' || name == "__MACOSX";
    const bool is_entered =
        in_subfolders && entry->is_directory() && !is_hidden && entry.depth() < kDeepestFolder;
    if (!is_entered) entry.disable_recursion_pending();
    if (is_hidden || is_entered) continue;
    if (!entry->is_directory() && (entry.depth() > 0) == in_subfolders &&
        extensions.count(lower_case(path.extension().string())) != 0) {
      inputs.insert(path);
    } else {
      others.insert(path.lexically_relative(folder).generic_string());
    }
  }
  if (inputs.empty()) {
    throw Error(fmt::format("{} has no {}file that ends in {}{}", folder.string(),
                            in_subfolders ? "subfolder with a " : "", fmt::join(extensions, ", "),
                            in_subfolders ? ". Give each class a subfolder, or add --truth." : ""));
  }
  if (!others.empty()) {
    notes.push_back(
        fmt::format("not inputs, by their names: {}{}", *others.begin(),
                    others.size() > 1 ? fmt::format(" and {} more", others.size() - 1) : ""));
  }
  return inputs;
}

Feed read_folder(const Job& job, const Path& folder, const TensorInfo& tensor,
                 const InputOptions& options, const std::function<void(size_t)>& on_file) {
  Feed feed;
  feed.is_sequence = true;
  const std::set<Path> paths = list_inputs(folder, options.reads_subfolders, feed.notes);
  feed.paths.assign(paths.begin(), paths.end());
  std::set<std::vector<std::string>> notes_seen;
  for (const Path& path : paths) {
    Input input = read_for(job, path, tensor, options);
    const std::string name = path.lexically_relative(folder).generic_string();
    add_requests(feed.batch, input.invocations());
    describe_requests(input, feed);
    feed.has_stored_values |= input.was_stored;
    feed.files.resize(feed.batch.requests.size(), name);
    feed.is_time_step.resize(feed.batch.requests.size(), input.has_extra_axis);
    if (!input.notes.empty() && notes_seen.insert(input.notes).second) {
      feed.notes.push_back(fmt::format("{}: {}", name, fmt::join(input.notes, "; ")));
    }
    on_file(paths.size());
    if (feed.batch.inputs.empty()) {
      feed.batch.inputs.push_back(std::move(input.values));
      if (input.sound) feed.sounds[0] = std::move(*input.sound);
      continue;
    }
    Array& all = feed.batch.inputs[0];
    if (input.shape() != Dims(all.dims.begin() + 1, all.dims.end())) {
      throw Error(fmt::format("{} is not of the same shape as {}; run them apart", printable(name),
                              printable(paths.begin()->filename().string())));
    }
    append(all, input.values);
    if (input.sound) append(feed.sounds[0], *input.sound);
  }
  return feed;
}

// Returns what was changed, for a message.
std::string adopt_shapes(Job& job, const Batch& batch, const std::vector<TensorInfo>& tensors) {
  std::string changes;
  std::vector<Dims> samples;
  bool is_batched = false;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Dims shape(batch.inputs[i].dims.begin() + 1, batch.inputs[i].dims.end());
    samples.push_back(shape);
    if (shape == tensors[i].dims) continue;
    if (tensors[i].dims.size() > 1 && shape.size() > 1 && tensors[i].open_axes[0] && shape[0] > 1) {
      samples.back()[0] = 1;
      is_batched = true;
    }
    job.input_shapes[static_cast<int>(i)].assign(shape.begin(), shape.end());
    changes += fmt::format("\nInput {} was given as {}, where the model has {}.", i,
                           dims_text(shape), dims_text(tensors[i].dims));
  }
  // The converter leaves a batch open even if a recurrent layer has state for only one sample.
  if (is_batched) changes += "\nTo run the samples one at a time, add" + shape_flags(samples) + ".";
  return changes;
}

}  // namespace

Feed read_feed(Job& job, const std::vector<Path>& paths, const InputOptions& options,
               const std::function<void(size_t)>& on_file) {
  std::vector<TensorInfo> tensors;
  Feed feed;
  try {
    tensors = declared_inputs(job);
    if (paths.size() != tensors.size()) throw wrong_count(tensors, paths.size());
    feed = paths.size() == 1 && fs::is_directory(paths[0])
               ? read_folder(job, paths[0], tensors[0], options, on_file)
               : read_files(job, paths, tensors, options);
  } catch (const Error&) {
    // No input would help a model that cannot run, so that is said first. One with open sizes often
    // cannot run at the file's placeholders, which proves nothing.
    if (std::none_of(tensors.begin(), tensors.end(), std::mem_fn(&TensorInfo::needs_shape))) {
      check_loads(job);
    }
    throw;
  }
  if (const std::string changes = adopt_shapes(job, feed.batch, tensors); !changes.empty()) {
    try {
      check_loads(job);
    } catch (const Error& error) {
      throw Error(std::string(trim(error.what())) + changes);
    }
  }
  return feed;
}

Preprocessor load_preprocessor(std::vector<uint8_t> model) {
  Job job;
  job.model = std::move(model);
  Outline outline;
  try {
    for (const TensorInfo& input : declared_inputs(job)) {
      if (!input.needs_shape) continue;
      throw Error("the length of a frame is left open. Convert it with a fixed one.");
    }
    outline = outline_of(job);
  } catch (const Error& error) {
    throw Error(std::string("in the preprocessor: ") + error.what());
  }
  if (outline.inputs.size() != 1 || outline.outputs.size() != 1 || outline.outputs[0].is_bounded) {
    throw Error(
        "a preprocessor has one input, a frame of sound, and one output of a fixed size, its "
        "features");
  }
  return {outline.inputs[0], outline.outputs[0], [job = std::move(job)](Array frames) {
            Batch batch;
            add_requests(batch, frames.dims[0]);
            batch.inputs.push_back(std::move(frames));
            return LocalEngine(job).run(batch, nullptr).outputs[0].stacked();
          }};
}

}  // namespace midge::host
