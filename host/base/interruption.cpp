#include "base/interruption.h"

#include <atomic>
#include <csignal>

namespace midge::host {
namespace {

static_assert(std::atomic<int>::is_always_lock_free, "a signal handler uses these");
std::atomic<int> cleanups_pending{0};
std::atomic<int> waiting_signal{0};

void end_process(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  waiting_signal = signal;
  if (cleanups_pending == 0) end_process(signal);
}

// nohup, and a shell that starts a job in the background, ask for some to be ignored.
void handle(int signal) {
  if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
}

}  // namespace

void handle_interruptions() {
  handle(SIGINT);
  handle(SIGTERM);
#ifndef _WIN32
  handle(SIGHUP);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails, as on a full disk.
#endif
}

CleanupPending::CleanupPending() { ++cleanups_pending; }

CleanupPending::~CleanupPending() {
  if (--cleanups_pending == 0 && is_interrupted()) end_process(waiting_signal);
}

bool is_interrupted() { return waiting_signal != 0; }

void throw_if_interrupted() {
  if (waiting_signal.exchange(0) != 0) throw Interrupted();
}

}  // namespace midge::host
