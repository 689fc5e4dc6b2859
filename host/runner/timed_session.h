#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "midge/session.h"
#include "runner/job.h"

namespace midge::host {

class Stopwatch {
 public:
  void restart() { start_ = Clock::now(); }
  uint64_t nanoseconds() const { return (Clock::now() - start_) / std::chrono::nanoseconds{1}; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// A job, loaded in this process. Copies share the session.
struct TimedSession {
  explicit TimedSession(const Job& job) {
    const Stopwatch watch;
    session = std::make_shared<Session>(job.model_bytes(), job.session_options());
    load_nanoseconds = watch.nanoseconds();
  }

  std::shared_ptr<Session> session;
  uint64_t load_nanoseconds = 0;
};

}  // namespace midge::host
