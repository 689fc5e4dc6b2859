// A pool or a convolution with a stride often stops short of its input's last rows. Those need not
// be made, and then neither need the rows before them that only they read.
#include "compiler/passes/passes.h"
#include "compiler/queries/uses.h"
#include "midge/kernels/conv/quantize_rows.h"

namespace midge::host {
namespace {

// Null unless the step slides a window over one image.
WindowAxis* rows_of(ProgramStep& step) {
  if (step.kernel->reflection->window_of == nullptr) return nullptr;
  Window& window = step.kernel->reflection->window_of(step.raw_params());
  return window.batches == 1 ? &window.y : nullptr;
}

// Has a step that makes `rows` rows stop after `needed`, if it can.
bool stop_early(Program& program, const Uses& uses, size_t step, int32_t rows, int32_t needed) {
  ProgramStep& maker = program.steps[step];
  if (WindowAxis* made = rows_of(maker)) {
    if (made->output != rows) return false;
    made->output = needed;
    return true;
  }
  // Other kernels then read only a part of their input, and so cannot be fused with its maker.
  // A dynamic-range layer loses nothing by that, since its input is quantised as a whole.
  const RowByRowKernel* family = maker.kernel->reflection->row_by_row;
  if (family == nullptr) return false;
  ProgramMemory& input = maker.operands[0];
  const std::optional<size_t> before = uses.producer(input);
  const RowCounts counts = family->rows(maker.raw_params());
  if (!before || !program.steps[*before].is<QuantizeRows>() || counts.output != rows) return false;
  input.bytes = input.bytes / counts.input * family->narrow(maker.raw_params(), {0, needed}).count;
  return true;
}

}  // namespace

void remove_unread_rows(Program& program) {
  const Uses uses(program);
  for (auto reader = program.steps.rbegin(); reader != program.steps.rend(); ++reader) {
    WindowAxis* read = rows_of(*reader);
    if (read == nullptr) continue;
    ProgramMemory& tensor = reader->operands[0];
    const std::optional<size_t> producer = uses.producer(tensor);
    if (!producer || uses.readers(tensor).size() != 1 || uses.is_output(tensor)) continue;
    const int32_t needed = read->origin(read->output - 1) + read->extent();
    if (needed <= 0 || needed >= read->input) continue;
    if (!stop_early(program, uses, *producer, read->input, needed)) continue;
    ProgramStep& maker = program.steps[*producer];
    tensor.bytes = tensor.bytes / read->input * needed;
    maker.operands[first_output(maker)].bytes = program.buffers[tensor.id].bytes = tensor.bytes;
    read->input = needed;
  }
}

}  // namespace midge::host
