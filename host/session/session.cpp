#include "midge/session.h"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "midge/base/limits.h"
#include "session/state.h"

namespace midge::host {

std::vector<uint8_t> read_model_file(const std::string& path) {
  const auto failure = [&] {
    return Error("Cannot read the model " + path + ": " + std::generic_category().message(errno) +
                 ". Check the path.");
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw failure();
  std::vector<uint8_t> bytes;
  uint8_t block[16384];
  // The load refuses what passes the limit, so an endless file need not be read further.
  while (bytes.size() <= kMaxBytes && std::feof(file.get()) == 0) {
    const size_t count = std::fread(block, 1, sizeof block, file.get());
    if (std::ferror(file.get()) != 0) throw failure();
    bytes.insert(bytes.end(), block, block + count);
  }
  return bytes;
}

Session::Session(Span<const uint8_t> model, SessionOptions options)
    : Session(std::make_shared<std::vector<uint8_t>>(model.begin(), model.end()),
              std::move(options)) {}

Session::Session(SharedModel model, SessionOptions options)
    : state_(std::make_unique<SessionState>(std::move(model), std::move(options))) {
  state_->load();
  check(interpreter().reset());
}

Session Session::from_file(const std::string& path, SessionOptions options) {
  return Session(std::make_shared<std::vector<uint8_t>>(read_model_file(path)), std::move(options));
}

Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

Interpreter& Session::interpreter() { return state_->interpreter; }
const Interpreter& Session::interpreter() const { return state_->interpreter; }

PlacementReport Session::placement() const { return state_->report(); }

void Session::check(Status status) const {
  if (status == Status::kOk) return;
  throw Error(collect_text([this](auto write, void* text) { interpreter().explain(write, text); }));
}

}  // namespace midge::host
