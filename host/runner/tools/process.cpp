#include "runner/tools/process.h"

#include <uv.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <thread>

#include "base/interruption.h"
#include "base/system.h"

namespace midge::host {
namespace {

using Sink = std::function<void(std::string_view)>;

// libuv's handles are C structs that start with the fields of uv_handle_t.
template <class Handle>
void close_handle(Handle* handle) {
  uv_close(reinterpret_cast<uv_handle_t*>(handle), nullptr);
}

// Passes the text that a child writes to a sink, with plain line ends, and closes itself at the
// end.
class Pipe {
 public:
  Pipe(uv_loop_t* loop, const Sink& sink, std::string& otherwise)
      : sink_(sink ? sink : [&otherwise](std::string_view piece) { otherwise += piece; }) {
    uv_pipe_init(loop, &pipe_, 0);
    pipe_.data = this;
  }

  uv_stdio_container_t child_end() {
    uv_stdio_container_t end{};
    end.flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE);
    end.data.stream = stream();
    return end;
  }

  void start() { uv_read_start(stream(), lend_buffer, on_read); }
  void close() { close_handle(&pipe_); }

 private:
  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&pipe_); }

  static void lend_buffer(uv_handle_t* handle, size_t /*suggested*/, uv_buf_t* buffer) {
    auto& storage = static_cast<Pipe*>(handle->data)->buffer_;
    *buffer = uv_buf_init(storage.data(), static_cast<unsigned>(storage.size()));
  }

  static void on_read(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    auto& pipe = *static_cast<Pipe*>(stream->data);
    if (size < 0) return pipe.close();
    char* end = buffer->base + size;
    if (kThisSystem == System::kWindows) end = std::remove(buffer->base, end, '\r');
    pipe.sink_({buffer->base, static_cast<size_t>(end - buffer->base)});
  }

  uv_pipe_t pipe_{};
  Sink sink_;
  std::array<char, 16384> buffer_{};
};

class Child {
 public:
  Child(uv_loop_t* loop, const Process& process, ProcessResult& result)
      : result_(result),
        output_(loop, process.on_output, result.output),
        errors_(loop, process.on_errors, result.errors) {
    if (const int error = spawn(loop, process)) {
      result_.errors = uv_strerror(error);
      output_.close();
      errors_.close();
      close_handle(&handle_);
      return;
    }
    running_ = true;
    result_.end = ProcessResult::End::kExited;
    output_.start();
    errors_.start();
    uv_timer_init(loop, &timer_);
    handle_.data = timer_.data = this;
    if (const std::chrono::milliseconds limit = process.time_limit; limit.count() > 0) {
      uv_update_time(loop);
      uv_timer_start(&timer_, on_time_limit, limit.count(), 0);
    }
  }

  bool running() const { return running_; }

  void stop(int signal) {
    if (running_) uv_process_kill(&handle_, signal);
  }

 private:
  int spawn(uv_loop_t* loop, const Process& process) {
    std::vector<std::string> arguments = process.arguments;
    std::vector<char*> pointers(arguments.size() + 1);
    std::transform(arguments.begin(), arguments.end(), pointers.begin(),
                   [](std::string& argument) { return argument.data(); });
    const std::string folder = process.folder.u8string();
    uv_stdio_container_t streams[] = {{UV_IGNORE, {}}, output_.child_end(), errors_.child_end()};

    uv_process_options_t options{};
    options.file = pointers[0];
    options.args = pointers.data();
    options.cwd = folder.empty() ? nullptr : folder.c_str();
    options.stdio = streams;
    options.stdio_count = std::size(streams);
    options.exit_cb = on_exit;
    return uv_spawn(loop, &handle_, &options);
  }

  static void on_time_limit(uv_timer_t* timer) {
    auto& child = *static_cast<Child*>(timer->data);
    child.result_.end = ProcessResult::End::kTimedOut;
    child.stop(SIGKILL);
  }

  static void on_exit(uv_process_t* handle, int64_t status, int signal) {
    auto& child = *static_cast<Child*>(handle->data);
    child.running_ = false;
    // Windows has no signals. A crash ends a program with one of its codes for errors.
    constexpr int64_t kFirstWindowsError = 0xc0000000;
    if (status >= kFirstWindowsError) signal = SIGSEGV;
    child.result_.status = signal != 0 ? signal : static_cast<int>(status);
    if (signal != 0 && child.result_.end == ProcessResult::End::kExited) {
      child.result_.end = ProcessResult::End::kSignalled;
    }
    close_handle(&child.timer_);
    close_handle(handle);
  }

  ProcessResult& result_;
  Pipe output_;
  Pipe errors_;
  uv_process_t handle_{};
  uv_timer_t timer_{};
  bool running_ = false;
};

class Pool {
 public:
  Pool() {
    uv_loop_init(&loop_);
    // libuv's own watch on signals would take the place of the program's handlers for good.
    uv_timer_init(&loop_, &watch_);
    watch_.data = this;
    uv_timer_start(&watch_, stop_if_interrupted, kWatchMilliseconds, kWatchMilliseconds);
    uv_unref(reinterpret_cast<uv_handle_t*>(&watch_));  // Watching alone keeps no loop alive.
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  ~Pool() {
    close_handle(&watch_);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  std::vector<ProcessResult> run(const std::vector<Process>& processes) {
    const ptrdiff_t cores = std::max(1U, std::thread::hardware_concurrency());
    std::vector<ProcessResult> results(processes.size());
    for (size_t i = 0; i < processes.size() && !is_interrupted(); ++i) {
      children_.emplace_back(&loop_, processes[i], results[i]);
      while (running_count() >= cores) uv_run(&loop_, UV_RUN_ONCE);
    }
    uv_run(&loop_, UV_RUN_DEFAULT);
    throw_if_interrupted();
    return results;
  }

 private:
  static constexpr int kWatchMilliseconds = 50;
  static constexpr int kTurnsOfGrace = 40;

  // A compiler removes its own temporary files if it is asked to end.
  static void stop_if_interrupted(uv_timer_t* watch) {
    auto& pool = *static_cast<Pool*>(watch->data);
    if (!is_interrupted()) return;
    const int turn = pool.turns_since_interruption_++;
    if (turn != 0 && turn != kTurnsOfGrace) return;
    for (Child& child : pool.children_) child.stop(turn == 0 ? SIGTERM : SIGKILL);
  }

  ptrdiff_t running_count() const {
    return std::count_if(children_.begin(), children_.end(),
                         [](const Child& child) { return child.running(); });
  }

  CleanupPending cleanup_;
  uv_loop_t loop_{};
  uv_timer_t watch_{};
  std::deque<Child> children_;  // libuv keeps pointers into them, so they must not move.
  int turns_since_interruption_ = 0;
};

}  // namespace

std::vector<ProcessResult> run_processes(const std::vector<Process>& processes) {
  return Pool().run(processes);
}

}  // namespace midge::host
