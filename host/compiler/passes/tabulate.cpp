// An 8-bit tensor has 256 values, so whatever follows from it element by element can be worked out
// here for each of them, with the steps' own kernels. That turns x * sigmoid(x), or a float
// function between a DEQUANTIZE and a QUANTIZE, into one table.
#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "compiler/elementwise_call.h"
#include "compiler/passes/passes.h"
#include "compiler/uses.h"
#include "midge/kernels/elementwise/lookup.h"
#include "midge/ops/tuned.h"
#include "midge/plan/planner.h"

namespace midge::host {
namespace {

constexpr int32_t kValues = 256;

// A tensor as a function of an 8-bit one.
struct Tabulated {
  Slot source;
  size_t first_call;            // The one that read the source.
  std::vector<uint8_t> values;  // An element for each byte.
};

// Runs a call on these operands, the last of which is its output. A kernel finds its operands
// by 32-bit offsets from one address, so they are gathered in a block.
Outcome run_call(const Call& call, std::vector<std::vector<uint8_t>>& operands) {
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
      call.kernel->run(call.raw_params(), {{nullptr, block.data(), nullptr, nullptr}}, refs.data());
  std::copy_n(block.data() + refs.back().offset(), operands.back().size(), operands.back().begin());
  return outcome;
}

class Tabulator {
 public:
  explicit Tabulator(Program& program) : program_(program), uses_(program) {}

  void run() {
    for (size_t at = 0; at < program_.calls.size(); ++at) {
      Call& call = program_.calls[at];
      if (call.kernel->reflection->returns_outcome && !is_elementwise(call)) note_check(call);
      if (!is_elementwise(call) || !has_one_axis(call) || outer_size(call) == 0) continue;
      const std::optional<Tabulated> result = tabulate(call, at);
      if (!result) continue;
      const Slot output = call.operands[first_output(call)];
      if (uses_.producer(output)) known_[output.id] = *result;
      // For a few elements, the table would cost more flash than it saves time.
      const bool is_worthwhile =
          result->first_call != at || (!call.is<Lookup8>() && output.bytes >= kValues);
      if (result->values.size() != kValues || !is_worthwhile) continue;
      const Lookup8::Params params = {static_cast<int32_t>(output.bytes)};
      call = Call::of<Lookup8>(
          params, {result->source, program_.add_constant(result->values), output}, call.layer);
      call.tune = &tuned_kernel<Lookup8>;
    }
  }

 private:
  // What passes a check may be a divisor, and then its reader cannot be run on every value.
  void note_check(const Call& check) {
    for (const Slot& slot : check.operands) {
      if (slot.is_buffer()) checked_.insert(slot.id);
    }
  }

  std::optional<Tabulated> find(const Slot& input, int32_t count, size_t at) const {
    if (input.is_buffer() && checked_.count(input.id) != 0) return std::nullopt;
    const auto known = uses_.producer(input) ? known_.find(input.id) : known_.end();
    if (known != known_.end() &&
        uses_.is_unchanged(known->second.source, known->second.first_call, at) &&
        known->second.source.bytes == static_cast<uint32_t>(count)) {
      return known->second;
    }
    if (!input.is_buffer() || input.bytes != static_cast<uint32_t>(count)) return std::nullopt;
    Tabulated itself = {input, at, std::vector<uint8_t>(kValues)};
    std::iota(itself.values.begin(), itself.values.end(), 0);
    return itself;
  }

  std::optional<Tabulated> tabulate(const Call& call, size_t at) const {
    const size_t output = first_output(call);
    if (output + 1 != call.operands.size()) return std::nullopt;
    const int32_t count = outer_size(call);
    std::vector<std::vector<uint8_t>> operands;
    std::optional<Tabulated> result;
    for (size_t i = 0; i < output; ++i) {
      const Slot& slot = call.operands[i];
      if (!follows_output(call, i)) {
        if (!slot.is_constant()) return std::nullopt;
        operands.push_back(program_.values<uint8_t>(slot));
        continue;
      }
      const std::optional<Tabulated> input = find(slot, count, at);
      if (!input || (result && !(result->source == input->source))) return std::nullopt;
      if (!result || input->first_call < result->first_call) result = input;
      operands.push_back(input->values);
    }
    if (!result) return std::nullopt;

    operands.emplace_back(size_t{kValues} * (call.operands[output].bytes / count));
    Call on_every_value = call;
    set_outer_size(on_every_value, kValues);
    if (run_call(on_every_value, operands) != Outcome::kDone) return std::nullopt;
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
