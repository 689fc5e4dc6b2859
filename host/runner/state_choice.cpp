#include "runner/state_choice.h"

#include <algorithm>
#include <string>

#include "load/state_use.h"
#include "midge/error.h"
#include "midge/operators.h"

namespace midge::host {
namespace {

// The feed comes with a reset at the start of each file, and nowhere else.
void reset_between_samples(StateUse use, Feed& feed) {
  for (size_t i = 1; i < feed.batch.requests.size(); ++i) {
    Request& request = feed.batch.requests[i];
    if (request.reset_first || feed.is_time_step[i] || use == StateUse::kStreaming) continue;
    if (use == StateUse::kUnclear) {
      throw Error(
          "the model keeps state, and its layers do not tell whether it takes a stream or whole "
          "sequences. Add --state carry if each sample continues the last, or --state reset if "
          "they are independent.");
    }
    request.reset_first = true;
  }
}

std::string explain(State state, StateUse use, bool is_folder) {
  if (state == State::kReset) {
    return std::string(use == StateUse::kWholeSequences
                           ? "since the model takes a whole sequence at once"
                           : "since each is a file of its own") +
           " (--state carry would carry it)";
  }
  return std::string(use == StateUse::kStreaming ? "since the model streams"
                                                 : "along the array's extra leading axis") +
         (is_folder ? ", but reset for each file" : "") + " (--state reset would reset it)";
}

}  // namespace

std::optional<State> choose_state(const Job& job, std::optional<State> asked, Feed& feed) {
  std::vector<Request>& requests = feed.batch.requests;
  if (requests.size() < 2) return std::nullopt;
  if (asked) {
    for (Request& request : requests) request.reset_first = asked == State::kReset;
  }
  const StateUse use = state_use(job.model_bytes(), all_operators(), LoadOptions(job).get());
  if (use == StateUse::kNone) return std::nullopt;
  if (!asked) reset_between_samples(use, feed);

  const auto is_fresh = [](const Request& request) { return request.reset_first; };
  const State state =
      std::all_of(requests.begin() + 1, requests.end(), is_fresh) ? State::kReset : State::kCarry;
  const std::string done = state == State::kReset ? "state: reset for each sample, "
                                                  : "state: carried from sample to sample, ";
  feed.state_note = done + (asked ? "as --state asks" : explain(state, use, !feed.files.empty()));
  return state;
}

}  // namespace midge::host
