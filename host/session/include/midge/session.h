// The API for machines with an operating system, in C++17: include this, and link midge::session.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "midge/delegate.h"
#include "midge/error.h"
#include "midge/interpreter.h"
#include "midge/placement.h"
#include "midge/placement_report.h"

namespace midge::host {

// What midge::Options says, in values that own their memory.
struct SessionOptions {
  using Shapes = std::map<int, std::vector<int32_t>>;  // By input, where they are not the file's.

  Kernels kernels = Kernels::kPacked;
  Keep keep = Keep::kOutputs;
  std::string signature;  // Empty to load all of them.
  Shapes input_shapes;    // Of the signature that is selected after the load.
  std::map<std::string, Shapes> signature_shapes;  // Of any others.
  uint32_t loop_limit = Options().loop_limit;
  int threads = 1;                  // The one that invokes included.
  std::vector<Operator> operators;  // Your own, which are tried before midge's.

  // They are offered the layers in this order.
  std::vector<std::shared_ptr<Delegate>> delegates;
  std::vector<std::shared_ptr<Accelerator>> accelerators;
  Fallback fallback = Fallback::kPartial;
};

// A loaded model with every operator. It keeps alive all that the model needs, so it can be
// returned from the function that made it. Tensors stay valid when it is moved; a Session that was
// moved from can only be assigned to or destroyed.
class Session {
 public:
  using SharedModel = std::shared_ptr<const std::vector<uint8_t>>;

  // Each throws Error, with the cause and the fix, if the model cannot be loaded.
  explicit Session(Span<const uint8_t> model, SessionOptions options = {});  // Copies the bytes.
  explicit Session(SharedModel model, SessionOptions options = {});
  static Session from_file(const std::string& path, SessionOptions options = {});

  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  Tensor input(int index = 0) const { return interpreter().input(index); }
  Tensor output(int index = 0) const { return interpreter().output(index); }
  void invoke(LayerHook* hook = nullptr) { check(interpreter().invoke(hook)); }

  // Where each layer runs, and why any stayed on the CPU.
  PlacementReport placement() const;

  // For everything else, as in session.check(session.interpreter().reset()).
  Interpreter& interpreter();
  const Interpreter& interpreter() const;
  // Throws Error, with the interpreter's explanation, unless `status` is kOk.
  void check(Status status) const;

 private:
  friend struct SessionState;

  std::unique_ptr<SessionState> state_;
};

}  // namespace midge::host
