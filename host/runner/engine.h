#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "formats/array.h"
#include "runner/job.h"
#include "runner/layer_clock.h"
#include "runner/outline.h"
#include "runner/output_values.h"

namespace midge::host {

// One invocation.
struct Request {
  size_t sample = 0;  // Along the first axis of the inputs.
  bool reset_first = false;
  bool by_layer = false;
};

struct Batch {
  // Each is of its tensor's type, with a first axis of samples. One that a front end in compiled
  // code fills is the sound_records() instead.
  std::vector<Array> inputs;
  std::vector<Request> requests;
};

// Costs are instructions on an emulator, and nanoseconds on the host.
struct Results {
  std::vector<OutputValues> outputs;  // After each request.
  size_t arena_bytes = 0;
  uint64_t load_nanoseconds = 0;        // Of the interpreter in this process, or else 0.
  std::vector<uint64_t> costs;          // Of each request that was not by layer.
  std::vector<LayerCosts> layer_costs;  // Of each that was.
};

// Runs a job, in this process or as a program built for its target.
class Engine {
 public:
  using Progress = std::function<void()>;

  virtual ~Engine() = default;

  // Starts from the model's initial state, and calls `progress`, if set, after each request. Throws
  // Error if an invocation fails.
  virtual Results run(const Batch& batch, const Progress& progress) = 0;
};

// Whether an engine gives costs and takes requests by layer, which can make it slower.
enum class Metering : uint8_t { kOff, kOn };

// The outline is the job's, and must outlive the engine.
std::unique_ptr<Engine> make_engine(const Job& job, const Outline& outline, Metering metering);

}  // namespace midge::host
