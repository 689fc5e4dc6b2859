// race_check separate|pool|shared MODEL: uses an int8 model from several threads, under TSan.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <future>
#include <numeric>
#include <string>

#include "midge/session.h"

namespace midge::host {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr Kernels kAllKernels[] = {Kernels::kPortable, Kernels::kTuned, Kernels::kPacked};

Session open(const Session::SharedModel& model, Kernels kernels, int threads) {
  SessionOptions options;
  options.kernels = kernels;
  options.threads = threads;
  return Session(model, options);
}

Bytes run(Session& session) {
  Bytes input(session.input().bytes());
  std::iota(input.begin(), input.end(), 0);
  session.check(session.input().write(input.data(), input.size()));
  session.invoke();
  Bytes output(session.output().bytes());
  session.check(session.output().read(output.data(), output.size()));
  return output;
}

// Nothing is loaded before the threads start, so they also race to anything that is made once.
bool separate_sessions_agree(const Session::SharedModel& model) {
  std::vector<std::future<Bytes>> results;
  for (const Kernels kernels : kAllKernels) {
    for (int twin = 0; twin < 2; ++twin) {
      results.push_back(std::async(std::launch::async, [&model, kernels] {
        Session session = open(model, kernels, 1);
        return run(session);
      }));
    }
  }
  const Bytes first = results[0].get();
  bool agree = true;
  for (size_t i = 1; i < results.size(); ++i) agree = results[i].get() == first && agree;
  return agree;
}

ptrdiff_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

bool pools_agree(const Session::SharedModel& model) {
  Session alone = open(model, Kernels::kPacked, 1);
  const Bytes expected = run(alone);
  bool agree = true;
  for (const Kernels kernels : kAllKernels) {
    Session pooled = open(model, kernels, 3);
    for (int turn = 0; turn < 2; ++turn) agree = run(pooled) == expected && agree;
    if (thread_count() < 3) throw Error("the model is too small to be shared out");
  }
  return agree;
}

// What the API forbids, to show that TSan sees into the kernels.
void share_one_session(const Session::SharedModel& model) {
  Session session = open(model, Kernels::kPortable, 1);
  const auto invoke = [&session] { session.invoke(); };
  const std::future<void> other = std::async(std::launch::async, invoke);
  invoke();
}

}  // namespace
}  // namespace midge::host

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string mode = argv[1];
  std::ifstream file(argv[2], std::ios::binary);
  try {
    const auto model = std::make_shared<midge::host::Bytes>(std::istreambuf_iterator<char>(file),
                                                            std::istreambuf_iterator<char>());
    if (mode == "separate") return midge::host::separate_sessions_agree(model) ? 0 : 1;
    if (mode == "pool") return midge::host::pools_agree(model) ? 0 : 1;
    midge::host::share_one_session(model);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "race_check: %s\n", error.what());
    return 1;
  }
}
