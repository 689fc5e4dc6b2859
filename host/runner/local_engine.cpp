#include "runner/local_engine.h"

#include <algorithm>

namespace midge::host {
namespace {

class LayerTimer final : public LayerHook {
 public:
  const LayerCosts& costs() const { return clock_.costs(); }

 private:
  void before(Layer layer) override {
    clock_.begin(key_of(layer), watch_.nanoseconds());
    watch_.restart();
  }

  void after(Layer /*layer*/) override {
    clock_.end(watch_.nanoseconds());
    watch_.restart();
  }

  LayerClock clock_;
  Stopwatch watch_;
};

}  // namespace

Results LocalEngine::run(const Batch& batch, const Progress& progress) {
  Interpreter& interpreter = loaded_.session->interpreter();
  Results results;
  results.load_nanoseconds = loaded_.load_nanoseconds;
  results.arena_bytes = interpreter.arena_bytes();
  for (int i = 0; i < interpreter.output_count(); ++i) {
    results.outputs.emplace_back(info_of(interpreter.output(i)), batch.requests.size());
  }
  for (size_t step = 0; step < batch.requests.size(); ++step) {
    const Request& request = batch.requests[step];
    if (step == 0 || request.reset_first) loaded_.session->check(interpreter.reset());
    for (int i = 0; i < interpreter.input_count(); ++i) {
      const Tensor input = interpreter.input(i);
      std::copy_n(batch.inputs[i].bytes.data() + request.sample * input.bytes(), input.bytes(),
                  static_cast<uint8_t*>(input.raw()));
    }
    invoke(request, results);
    for (int i = 0; i < interpreter.output_count(); ++i) {
      const Tensor output = interpreter.output(i);
      results.outputs[i].add(output.raw(), output.rows());
    }
    if (progress) progress();
  }
  return results;
}

void LocalEngine::invoke(const Request& request, Results& results) {
  if (request.by_layer) {
    LayerTimer timer;
    loaded_.session->invoke(&timer);
    results.layer_costs.push_back(timer.costs());
  } else {
    const Stopwatch watch;
    loaded_.session->invoke();
    results.costs.push_back(watch.nanoseconds());
  }
}

}  // namespace midge::host
