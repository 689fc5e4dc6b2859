#include "session/thread_pool.h"

#include <chrono>
#include <exception>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace midge::host {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

// Waking a thread takes longer than most layers, so a worker stays awake through the steps that do
// not divide. For most of that time it offers its CPU to anyone who wants it.
constexpr microseconds kWorkerSpins{20};
constexpr microseconds kWorkerYields{1000};
// The caller never yields, since a stranger would then keep its CPU for a whole time slice.
constexpr microseconds kCallerSpins{200};

void relax() {
#if defined(__GNUC__) && defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__GNUC__) && defined(__aarch64__)
  asm volatile("isb");  // Most cores take `yield` for no operation.
#endif
}

// Returns whether `ready` came to hold within the time.
template <class Ready>
bool poll(microseconds patience, void (*pause)(), Ready ready) {
  if (ready()) return true;
  for (const Clock::time_point end = Clock::now() + patience; Clock::now() < end;) {
    pause();
    if (ready()) return true;
  }
  return false;
}

int64_t this_process() {
#ifdef _WIN32
  return 0;
#else
  return getpid();
#endif
}

}  // namespace

bool ThreadPool::Hand::has_parts() const {
  const Range left = range.load();
  return left.next < left.end;
}

int ThreadPool::Hand::take(bool from_end) {
  for (Range left = range.load(); left.next < left.end;) {
    Range rest = left;
    const int part = from_end ? --rest.end : rest.next++;
    if (range.compare_exchange_weak(left, rest)) return part;
  }
  return -1;
}

ThreadPool::ThreadPool(int threads)
    : hands_(threads), crew_(std::make_unique<Crew>()), process_(this_process()) {
  crew_->workers.reserve(threads);
  for (int thread = 1; thread < threads; ++thread) {
    try {
      crew_->workers.emplace_back([this, thread] { work(thread); });
    } catch (const std::exception&) {
      break;
    }
  }
}

ThreadPool::~ThreadPool() {
  if (this_process() != process_) {
    [[maybe_unused]] const Crew* abandoned = crew_.release();
    return;
  }
  {
    const std::lock_guard lock(crew_->mutex);
    crew_->dismissed = true;
  }
  crew_->dealt.notify_all();
  for (std::thread& worker : crew_->workers) worker.join();
}

void ThreadPool::run_job(int parts, Job job) {
  const auto threads = static_cast<int>(hands_.size());
  const auto start_of = [&](int thread) {
    return static_cast<uint16_t>((int64_t{parts} * thread + threads - 1) / threads);
  };
  unfinished_.store(parts, std::memory_order_relaxed);
  for (int thread = threads - 1; thread >= 0; --thread) {
    hands_[thread].job = job;
    hands_[thread].range = {start_of(thread), start_of(thread + 1)};
  }
  // A worker sets this before its last look at its hand, so one of the two sees the other's store.
  if (has_sleepers_.load()) wake_workers();
  const int done = play(0);
  if (unfinished_.fetch_sub(done) != done) await_parts();
}

// Does parts until there are none left to begin, and returns how many.
int ThreadPool::play(int thread) {
  const size_t threads = hands_.size();
  int done = 0;
  for (size_t turn = 0; turn < threads; ++turn) {
    Hand& hand = hands_[(thread + turn) % threads];
    for (int part = 0; (part = hand.take(turn != 0)) >= 0; ++done) {
      hand.job.call(hand.job.task, part, thread);
    }
  }
  return done;
}

void ThreadPool::wake_workers() {
  if (this_process() != process_) return;
  {
    const std::lock_guard lock(crew_->mutex);
    has_sleepers_ = false;
  }
  crew_->dealt.notify_all();
}

void ThreadPool::await_parts() {
  if (poll(kCallerSpins, relax, [this] { return unfinished_ == 0; })) return;
  std::unique_lock lock(crew_->mutex);
  if (unfinished_.fetch_add(kCallerSleeps) == 0) return;
  crew_->finished.wait(lock, [this] { return unfinished_ == kCallerSleeps; });
}

void ThreadPool::work(int thread) {
  while (await_deal(hands_[thread])) {
    const int done = play(thread);
    if (done == 0 || unfinished_.fetch_sub(done) != kCallerSleeps + done) continue;
    const std::lock_guard lock(crew_->mutex);
    crew_->finished.notify_one();
  }
}

// Returns false when the pool ends. After a true, the parts may have been taken already.
bool ThreadPool::await_deal(const Hand& hand) {
  const auto is_wanted = [&] { return hand.has_parts() || crew_->dismissed; };
  if (!poll(kWorkerSpins, relax, is_wanted) &&
      !poll(kWorkerYields, std::this_thread::yield, is_wanted)) {
    std::unique_lock lock(crew_->mutex);
    has_sleepers_ = true;
    if (!is_wanted()) crew_->dealt.wait(lock);
  }
  return !crew_->dismissed;
}

}  // namespace midge::host
