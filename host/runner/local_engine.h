#pragma once

#include <utility>

#include "runner/engine.h"
#include "runner/timed_session.h"

namespace midge::host {

// Runs a job with the interpreter, in this process.
class LocalEngine final : public Engine {
 public:
  explicit LocalEngine(const Job& job) : loaded_(job) {}
  explicit LocalEngine(TimedSession loaded) : loaded_(std::move(loaded)) {}

  Results run(const Batch& batch, const Progress& progress) override;

 private:
  void invoke(const Request& request, Results& results);

  TimedSession loaded_;
};

}  // namespace midge::host
