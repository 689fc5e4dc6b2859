#include "cli/flags/frontend_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/values.h"
#include "inputs/decoders/recording.h"
#include "inputs/row_order.h"
#include "midge/error.h"
#include "runner/input_shapes.h"

namespace midge::host {
namespace {

Frontend parse_frontend(const std::string& text) {
  if (const Frontend* preset = find_frontend(text)) return *preset;
  const std::vector<std::string> parts = split_at_commas(text);
  const auto is_whole = [](const std::string& part) {
    return !part.empty() && part.find_first_not_of("0123456789") == std::string::npos;
  };
  if (parts.size() > 2 || !std::all_of(parts.begin(), parts.end(), is_whole)) {
    throw UsageError(
        fmt::format("--frontend: '{}' is none of these:{}", printable(text), frontend_choices()));
  }
  Frontend frontend = kAnyMicroFrontend;
  frontend.width = parse_whole_number("--frontend's channels", parts[0], 1, 256);
  if (parts.size() == 2) {
    frontend.window_milliseconds = parse_whole_number("--frontend's window", parts[1], 5, 128);
  }
  return frontend;
}

// The one input that frames of features fit. If none does, the first, whose refusal then says why.
size_t evident_input(const std::vector<TensorInfo>& inputs, const Frontend& frontend) {
  std::vector<size_t> fitting;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (row_order(inputs[i], frontend.width)) fitting.push_back(i);
  }
  if (fitting.size() <= 1) return fitting.empty() ? 0 : fitting[0];
  std::string list;
  for (const size_t i : fitting)
    list += fmt::format("\n  {}: {}, {}", i, printable(inputs[i].name), inputs[i].describe());
  throw Error("the features would fit several inputs. Give --audio-input the number of theirs:" +
              list);
}

}  // namespace

void FrontendFlags::add_options(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {
          {"--frontend NAME", &frontend_,
           "Recordings: what the model takes, if it does not show that. One of " +
               frontend_names() +
               ", or CHANNELS[,MS] for TFLM's micro frontend. Compiled code then makes the "
               "features itself"},
          {"--sample-rate HZ", &sample_rate_,
           "Recordings: the rate that the model expects. By default its metadata's, or 16000"},
          {"--hop N", &hop_,
           "The milliseconds from one frame of a recording to the next, or the rows from one "
           "window of a table to the next"},
      });
}

Option FrontendFlags::input_option() {
  return {"--audio-input K", &input_,
          "The input that compiled code's --frontend fills, if its features would fit several"};
}

void FrontendFlags::add_options_for_code(std::vector<Option>& options) {
  options.insert(options.end(),
                 {
                     {"--frontend NAME", &frontend_,
                      "Take sound, and make the model's features from it. One of " +
                          frontend_names(/*with_waveform=*/false) +
                          ", or CHANNELS[,MS] for TFLM's micro frontend"},
                     {"--sample-rate HZ", &sample_rate_,
                      "The rate of that sound. By default the metadata's, or 16000"},
                     {"--hop MS", &hop_, "The milliseconds from one frame of it to the next"},
                     input_option(),
                 });
}

void FrontendFlags::apply_to(InputOptions& options) const {
  if (!sample_rate_.empty()) {
    options.sample_rate =
        parse_whole_number("--sample-rate", sample_rate_, kMinSampleRate, kMaxSampleRate);
  }
  if (!hop_.empty()) options.hop = parse_number("--hop", hop_, 0.01, 60000);
  if (is_given()) options.frontend = parse_frontend(frontend_);
}

void FrontendFlags::apply_to(Job& job, std::optional<size_t> heard) const {
  InputOptions options;
  apply_to(options);
  if (!job.compilation || !options.frontend || options.frontend->features == Features::kWaveform)
    return;
  if (job.compilation->stream_input)
    throw UsageError("--frontend and --stream-input both feed the model: give only one");
  const std::vector<TensorInfo> inputs = declared_inputs(job);
  if (inputs.empty()) throw Error("the model has no input. Leave out --frontend.");
  if (!heard && !input_.empty())
    heard = parse_whole_number("--audio-input", input_, 0, static_cast<int>(inputs.size()) - 1);
  ListenerOptions& listener = job.compilation->listener.emplace();
  listener.input = heard ? *heard : evident_input(inputs, *options.frontend);
  listener.frontend_for = [declared = inputs[listener.input], options](const End& end) {
    TensorInfo tensor = declared;
    tensor.dims.assign(end.in_model.shape.begin(), end.in_model.shape.end());
    return frontend_for_code(tensor, end, options);
  };
}

void FrontendFlags::apply_to_code(Job& job) const {
  for (const auto& [flag, text] :
       {std::pair("--sample-rate", &sample_rate_), std::pair("--hop", &hop_),
        std::pair("--audio-input", &input_)}) {
    if (!text->empty() && !is_given())
      throw UsageError(fmt::format("{} is for a front end; add --frontend", flag));
  }
  if (!is_given()) return;
  if (!job.compilation) throw UsageError("--frontend is for compiled code; add --compiled");
  apply_to(job);
  if (!job.compilation->listener) {
    throw UsageError(
        "a model that takes the waveform needs no front end, since the samples go straight into "
        "its input; leave out --frontend");
  }
}

}  // namespace midge::host
