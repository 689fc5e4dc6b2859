#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace midge::host {

// Runs the parts of one job after another on the calling thread and some workers.
//
// Each thread is dealt consecutive parts, so from job to job it meets the data that is in its own
// cache. One that runs out takes from the end of another's. The caller therefore never waits for a
// worker that is asleep or has no CPU, only for parts that have been begun.
class ThreadPool {
 public:
  static constexpr int kMostParts = UINT16_MAX;

  // `threads` counts the caller's. If the system refuses some, the others do their work.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // Calls task(part, thread) once for each part below `parts`, and returns when all have ended. The
  // caller is thread 0. The task must not throw, and only one job can run at a time.
  template <class Task>
  void run(int parts, const Task& task) {
    const auto call = [](const void* erased, int part, int thread) {
      (*static_cast<const Task*>(erased))(part, thread);
    };
    run_job(parts, {call, &task});
  }

 private:
  struct Job {
    void (*call)(const void* task, int part, int thread);
    const void* task;
  };

  // Added to the count of unfinished parts, so that whoever does the last knows to say so.
  static constexpr int kCallerSleeps = kMostParts + 1;
  // Some CPUs fetch cache lines in pairs.
  static constexpr size_t kApart = 128;

  // The parts that one thread was dealt and nobody has begun: [next, end).
  struct alignas(4) Range {
    uint16_t next;
    uint16_t end;
  };
  struct alignas(kApart) Hand {
    std::atomic<Range> range{Range{}};
    Job job = {};  // Whoever holds one of the parts may read it.

    bool has_parts() const;
    int take(bool from_end);  // Gives -1 if there are none.
  };

  // All that a forked child must leave alone, since it has none of the workers.
  struct Crew {
    std::vector<std::thread> workers;
    std::mutex mutex;
    std::condition_variable dealt;
    std::condition_variable finished;
    std::atomic<bool> dismissed{false};
  };

  void run_job(int parts, Job job);
  int play(int thread);
  void wake_workers();
  void await_parts();
  void work(int thread);
  bool await_deal(const Hand& hand);

  std::vector<Hand> hands_;
  std::unique_ptr<Crew> crew_;
  int64_t process_;
  alignas(kApart) std::atomic<int> unfinished_{0};
  alignas(kApart) std::atomic<bool> has_sleepers_{false};
};

}  // namespace midge::host
