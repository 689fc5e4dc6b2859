#include "base/interruption.h"

#include <atomic>
#include <csignal>
#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#endif

namespace midge::host {
namespace {

static_assert(std::atomic<int>::is_always_lock_free, "a signal handler uses these");
std::atomic<int> cleanups_pending{0};
std::atomic<int> waiting_signal{0};

void end_process([[maybe_unused]] int signal) {
#ifdef _WIN32
  std::_Exit(kExitInterrupted);
#else
  std::signal(signal, SIG_DFL);
  std::raise(signal);
#endif
}

void on_signal(int signal) {
  waiting_signal = signal;
  if (cleanups_pending == 0) end_process(signal);
}

#ifdef _WIN32
// This has a thread of its own. If the window is closing, the process ends as soon as it returns.
BOOL WINAPI on_console_event(DWORD /*event*/) {
  on_signal(SIGINT);
  Sleep(INFINITE);
  return TRUE;
}
#else
// nohup, and a shell that starts a job in the background, ask for some to be ignored.
void handle(int signal) {
  if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
}
#endif

}  // namespace

void handle_interruptions() {
#ifdef _WIN32
  SetConsoleCtrlHandler(on_console_event, TRUE);
#else
  handle(SIGINT);
  handle(SIGTERM);
  handle(SIGHUP);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails, as on a full disk.
#endif
}

// A handler on another thread may have just found nothing pending, so nothing more must be begun.
CleanupPending::CleanupPending() {
  if (cleanups_pending++ == 0 && is_interrupted()) end_process(waiting_signal);
}

CleanupPending::~CleanupPending() {
  if (--cleanups_pending == 0 && is_interrupted()) end_process(waiting_signal);
}

bool is_interrupted() { return waiting_signal != 0; }

void throw_if_interrupted() {
  if (waiting_signal.exchange(0) != 0) throw Interrupted();
}

}  // namespace midge::host
