#include "session/thread_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <random>
#include <thread>
#include <vector>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace midge::host {
namespace {

using std::chrono::milliseconds;
using testing::Each;
using testing::UnorderedElementsAre;

// No part ends before all have begun, so each needs a thread of its own. Gives those threads.
std::vector<int> meet(ThreadPool& pool, int parts, milliseconds workers_linger = {}) {
  std::atomic<int> begun{0};
  std::vector<int> threads(parts, -1);
  pool.run(parts, [&](int part, int thread) {
    for (++begun; begun < parts;) std::this_thread::yield();
    if (thread != 0) std::this_thread::sleep_for(workers_linger);
    threads[part] = thread;
  });
  return threads;
}

TEST(ThreadPool, RunsEachPartOnceBeforeItReturns) {
  std::mt19937 random(1);
  for (const int threads : {1, 2, 3, 16}) {
    ThreadPool pool(threads);
    for (int job = 0; job < 300; ++job) {
      std::vector<int> calls(random() % 40);
      pool.run(static_cast<int>(calls.size()), [&](int part, int /*thread*/) { ++calls.at(part); });
      ASSERT_THAT(calls, Each(1)) << "job " << job << " on " << threads << " threads";
    }
  }
}

TEST(ThreadPool, WaitsForAWorkerThatOutlastsItsSpinning) {
  ThreadPool pool(3);
  for (int job = 0; job < 3; ++job) {
    EXPECT_THAT(meet(pool, 3, milliseconds(5)), UnorderedElementsAre(0, 1, 2));
  }
}

TEST(ThreadPool, IdleWorkersSleepAndCanBeWoken) {
  ThreadPool pool(3);
  meet(pool, 3);
  // However busy the machine, the process soon uses next to no CPU time.
  const auto is_idle = [] {
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(milliseconds(50));
    return std::clock() - start < CLOCKS_PER_SEC / 2000;
  };
  int tries = 100;
  while (tries > 0 && !is_idle()) --tries;
  EXPECT_GT(tries, 0);
  EXPECT_THAT(meet(pool, 3), UnorderedElementsAre(0, 1, 2));
}

#ifndef _WIN32
TEST(ThreadPool, WorksAndEndsInAForkedChild) {
  std::optional<ThreadPool> pool(3);
  std::this_thread::sleep_for(milliseconds(10));
  const pid_t child = fork();
  if (child == 0) {
    int sum = 0;
    pool->run(5, [&](int part, int /*thread*/) { sum += part; });
    pool.reset();
    std::_Exit(sum);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFEXITED(status));
  EXPECT_EQ(WEXITSTATUS(status), 10);
}
#endif

}  // namespace
}  // namespace midge::host
