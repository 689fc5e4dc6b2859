#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/loader/loaded_model.h"
#include "midge/tensor.h"
#include "midge/types/operator.h"
#include "midge/types/options.h"
#include "midge/types/span.h"
#include "midge/types/status.h"

namespace midge {

namespace host {
struct SessionState;
}

// One operator of the model. Those inside IF and WHILE are layers of their own subgraph.
struct Layer {
  int subgraph;
  int index;
};

// Called around each layer that does work at run time. A reshape, for one, usually does none.
// An accelerator's partition is reported as its first layer.
class LayerHook {
 public:
  virtual void before(Layer layer) = 0;
  virtual void after(Layer layer) = 0;

 protected:
  ~LayerHook() = default;
};

// Runs one .tflite model in memory that the caller owns. Until a load succeeds, every call is safe
// and fails. Separate interpreters can run on separate threads.
class Interpreter {
 public:
  Interpreter() = default;
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // Checks the model, works out its shapes and lays it out in the arena. Both may have any
  // alignment, though 16 bytes wastes the least. The model, the operators and the arena must
  // outlive their use here. Loading again, after a failure too, starts afresh.
  Status load(Span<const uint8_t> model, Span<const Operator> operators, Span<uint8_t> arena,
              const Options& options = Options());

  // Runs the model once. Set the inputs before each call, since a run may overwrite them.
  Status invoke(LayerHook* hook = nullptr);

  // Returns the model's state (recurrent layers, variables) to what the load left.
  Status reset();

  // Starts the model's random layers on the sequence that belongs to `value`. A load or a reset
  // leaves them on that of 0, which follows from the seeds in the file alone.
  Status seed(uint64_t value);

  int input_count() const;
  int output_count() const;
  Tensor input(int index = 0) const;
  Tensor output(int index = 0) const;

  // Makes the inputs, the outputs and invoke() those of another signature. Signatures share their
  // variables, and their tensors share memory: select first, then set the inputs.
  Status select(const char* signature);

  // The least arena that loads this model, known after a success and after kArenaTooSmall.
  size_t arena_bytes() const { return loaded_.arena_bytes; }
  // The same for Options::shared_arena, if one was given.
  size_t shared_arena_bytes() const { return loaded_.shared_arena_bytes; }
  // How much of Options::fast_arena is used. arena_bytes() depends on that arena's size.
  size_t fast_arena_bytes() const { return loaded_.fast_arena_bytes; }

  // The operator of a layer, such as "CONV_2D".
  const char* layer_name(Layer layer) const;
  // These two need Keep::kLayerTensors. tensor() counts as the file does.
  Tensor layer_output(Layer layer, int index = 0) const;
  Tensor tensor(int index, int subgraph = 0) const;

  // Says why the last call failed and what to do about it, as pieces of text that make up whole
  // lines. The messages are only linked into firmware that calls one of these.
  void explain(void (*write)(const char* text)) const;
  void explain(void (*write)(void* context, const char* text), void* context) const;

 private:
  friend class StateList;
  friend struct host::SessionState;

  Tensor endpoint(int index) const;
  Tensor view(const TensorRecord& record, int subgraph, int index) const;

  LoadedModel loaded_;
};

}  // namespace midge
