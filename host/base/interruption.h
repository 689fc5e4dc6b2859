// Ctrl-C ends the command at once, unless there is something to clean up first.
#pragma once

#include <exception>

namespace midge::host {

constexpr int kExitInterrupted = 130;  // As shells report Ctrl-C.

// For main(). It covers Ctrl-C, a request to terminate and a closed terminal.
void handle_interruptions();

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// While any of these exists, an interruption waits until throw_if_interrupted() or the last one's
// end. A member of whatever has to remove a file or stop a process.
class CleanupPending {
 public:
  CleanupPending();
  CleanupPending(const CleanupPending&) = delete;
  CleanupPending& operator=(const CleanupPending&) = delete;
  ~CleanupPending();
};

bool is_interrupted();
void throw_if_interrupted();

}  // namespace midge::host
