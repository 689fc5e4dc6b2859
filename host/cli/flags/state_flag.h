#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "runner/state_choice.h"

namespace midge::host {

// --state, for the commands that run many samples.
class StateFlag {
 public:
  Option option() {
    return Option("--state KIND", &text_,
                  "Whether each sample starts from the last one's state. By default it does, "
                  "unless the model takes a whole sequence at once")
        .one_of({"carry", "reset"});
  }

  bool is_given() const { return !text_.empty(); }

  // Tells the front end in the job's code, if there is one, since that runs the model by itself.
  void apply_to(Job& job) const {
    if (!job.compilation || !job.compilation->listener) return;
    job.compilation->listener->must_know_state = true;
    if (is_given()) job.compilation->listener->resets_state = text_ == "reset";
  }

  // Returns the flag's word for what is done, or "" if the choice makes no difference.
  std::string apply_to(const Job& job, Feed& feed) const {
    std::optional<State> asked;
    if (is_given()) asked = text_ == "carry" ? State::kCarry : State::kReset;
    const std::optional<State> chosen = choose_state(job, asked, feed);
    if (!chosen) return "";
    return chosen == State::kCarry ? "carry" : "reset";
  }

 private:
  std::string text_;
};

}  // namespace midge::host
