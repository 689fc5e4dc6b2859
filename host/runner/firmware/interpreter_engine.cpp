#include "firmware/board.h"
#include "firmware/engine.h"
#include "firmware/interpreter_job.h"

namespace engine {
namespace {

using midge::Status;

midge::Interpreter interpreter;

class Reporter final : public midge::LayerHook {
  void before(midge::Layer layer) override { report_layer(true, layer.subgraph, layer.index); }
  void after(midge::Layer layer) override { report_layer(false, layer.subgraph, layer.index); }
};

}  // namespace

bool load(midge::Span<uint8_t> memory) {
  return interpreter.load(job::kModel, job::kOperators, memory, job::kOptions) == Status::kOk;
}

bool reset() { return interpreter.reset() == Status::kOk; }
void* input(int index) { return interpreter.input(index).raw(); }
const void* output(int index) { return interpreter.output(index).raw(); }
int32_t output_rows(int index) { return interpreter.output(index).rows(); }
bool invoke() { return interpreter.invoke() == Status::kOk; }

bool invoke_by_layer() {
  Reporter reporter;
  return interpreter.invoke(&reporter) == Status::kOk;
}

size_t arena_bytes() { return interpreter.arena_bytes(); }
void explain() { interpreter.explain(board::print); }

}  // namespace engine
