// An 8-bit tensor has 256 values, so whatever follows from it element by element can be worked out
// here for each of them, with the steps' own kernels. That turns x * sigmoid(x), or a float
// function between a DEQUANTIZE and a QUANTIZE, into one table.
#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "compiler/passes/passes.h"
#include "compiler/queries/elementwise_step.h"
#include "compiler/queries/uses.h"
#include "midge/kernels/elementwise/lookup.h"
#include "midge/ops/common/tuned.h"
#include "midge/plan/planner.h"

namespace midge::host {
namespace {

constexpr int32_t kValues = 256;

// A tensor as a function of an 8-bit one.
struct Tabulated {
  ProgramMemory source;
  size_t first_step;            // The one that read the source.
  std::vector<uint8_t> values;  // An element for each byte.
};

// Runs a step on these operands, the last of which is its output. A kernel finds its operands
// by 32-bit offsets from one address, so they are gathered in a block.
Outcome run_step(const ProgramStep& step, std::vector<std::vector<uint8_t>>& operands) {
  std::vector<Ref> refs;
  uint32_t size = 0;
  for (const std::vector<uint8_t>& operand : operands) {
    refs.emplace_back(Region::kTable, size);
    size += round_up(static_cast<uint32_t>(operand.size()), kBufferAlignment);
  }
  std::vector<uint8_t> block(size);
  for (size_t i = 0; i < operands.size(); ++i)
    std::copy(operands[i].begin(), operands[i].end(), block.data() + refs[i].offset());
  const Outcome outcome =
      step.kernel->run(step.raw_params(), {{nullptr, block.data(), nullptr, nullptr}}, refs.data());
  std::copy_n(block.data() + refs.back().offset(), operands.back().size(), operands.back().begin());
  return outcome;
}

class Tabulator {
 public:
  explicit Tabulator(Program& program) : program_(program), uses_(program) {}

  void run() {
    for (size_t at = 0; at < program_.steps.size(); ++at) {
      ProgramStep& step = program_.steps[at];
      if (step.kernel->reflection->returns_outcome && !is_elementwise(step)) note_check(step);
      if (!is_elementwise(step) || !has_one_axis(step) || outer_size(step) == 0) continue;
      const std::optional<Tabulated> result = tabulate(step, at);
      if (!result) continue;
      const ProgramMemory output = step.operands[first_output(step)];
      if (uses_.producer(output)) known_[output.id] = *result;
      // For a few elements, the table would cost more flash than it saves time.
      const bool is_worthwhile =
          result->first_step != at || (!step.is<Lookup8>() && output.bytes >= kValues);
      if (result->values.size() != kValues || !is_worthwhile) continue;
      const Lookup8::Params params = {static_cast<int32_t>(output.bytes)};
      step = ProgramStep::of<Lookup8>(
          params, {result->source, program_.add_constant(result->values), output}, step.layer);
      step.tune = &tuned_kernel<Lookup8>;
    }
  }

 private:
  // What passes a check may be a divisor, and then its reader cannot be run on every value.
  void note_check(const ProgramStep& check) {
    for (const ProgramMemory& memory : check.operands) {
      if (memory.is_buffer()) checked_.insert(memory.id);
    }
  }

  std::optional<Tabulated> find(const ProgramMemory& input, int32_t count, size_t at) const {
    if (input.is_buffer() && checked_.count(input.id) != 0) return std::nullopt;
    const auto known = uses_.producer(input) ? known_.find(input.id) : known_.end();
    if (known != known_.end() &&
        uses_.is_unchanged(known->second.source, known->second.first_step, at) &&
        known->second.source.bytes == static_cast<uint32_t>(count)) {
      return known->second;
    }
    if (!input.is_buffer() || input.bytes != static_cast<uint32_t>(count)) return std::nullopt;
    Tabulated itself = {input, at, std::vector<uint8_t>(kValues)};
    std::iota(itself.values.begin(), itself.values.end(), 0);
    return itself;
  }

  std::optional<Tabulated> tabulate(const ProgramStep& step, size_t at) const {
    const size_t output = first_output(step);
    if (output + 1 != step.operands.size()) return std::nullopt;
    const int32_t count = outer_size(step);
    std::vector<std::vector<uint8_t>> operands;
    std::optional<Tabulated> result;
    for (size_t i = 0; i < output; ++i) {
      const ProgramMemory& memory = step.operands[i];
      if (!follows_output(step, i)) {
        if (!memory.is_constant()) return std::nullopt;
        operands.push_back(program_.values<uint8_t>(memory));
        continue;
      }
      const std::optional<Tabulated> input = find(memory, count, at);
      if (!input || (result && !(result->source == input->source))) return std::nullopt;
      if (!result || input->first_step < result->first_step) result = input;
      operands.push_back(input->values);
    }
    if (!result) return std::nullopt;

    operands.emplace_back(size_t{kValues} * (step.operands[output].bytes / count));
    ProgramStep on_every_value = step;
    set_outer_size(on_every_value, kValues);
    if (run_step(on_every_value, operands) != Outcome::kDone) return std::nullopt;
    result->values = std::move(operands.back());
    return result;
  }

  Program& program_;
  const Uses uses_;
  std::map<int, Tabulated> known_;
  std::set<int> checked_;
};

}  // namespace

void tabulate_elementwise_chains(Program& program) { Tabulator(program).run(); }

}  // namespace midge::host
