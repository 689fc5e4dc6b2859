#include "program/planning_operators.h"

#include <vector>

#include "load/stand_ins.h"
#include "midge/operators.h"
#include "midge/ops/npu/ethos_u.h"
#include "program/compiled_for.h"

namespace midge {

// Stands for the device's use of one tensor.
struct EdgeTpu {
  struct Params {};
  static Outcome run(const Params& /*p*/, const void* /*input*/, void* /*output*/) {
    return Outcome::kNoDevice;
  }
};

namespace host {
namespace {

// The outputs come first, so that they and the inputs are all alive at once.
Status plan_edge_tpu(Node& node) {
  MIDGE_TRY(node.expect_operands(node.input_count(), node.input_count(), node.output_count()));
  for (int i = 0; i < node.output_count(); ++i) {
    MIDGE_TRY(define_as_stored(node, node.output(i)));
    MIDGE_TRY(node.emit<EdgeTpu>({}, Memory(), node.output(i)));
  }
  for (int i = 0; i < node.input_count(); ++i) {
    MIDGE_TRY(node.emit<EdgeTpu>({}, node.input(i), Memory()));
  }
  return Status::kOk;
}

Status plan_ethos_u(Node& node) { return lower_ethos_u(node, {}); }

Status compile_ethos_u(Node& node) {
  EthosUCaller caller;
  caller.emit = [](Node& self, const EthosU::Params& params, Memory stream, Memory weights,
                   Memory area) { return self.emit<EthosU>(params, stream, weights, area); };
  return lower_ethos_u(node, caller);
}

// The first entry that matches is used.
std::vector<Operator> before_all(std::vector<Operator> entries) {
  entries.insert(entries.end(), all_operators().begin(), all_operators().end());
  return entries;
}

}  // namespace

Span<const Operator> planning_operators(Purpose purpose) {
  static const std::vector<Operator> kForInterpreter =
      before_all({{kEthosU.operator_name, plan_ethos_u, Scheme::kAny},
                  {kEdgeTpu.operator_name, plan_edge_tpu, Scheme::kAny}});
  static const std::vector<Operator> kForCompiler =
      before_all({{kEthosU.operator_name, compile_ethos_u, Scheme::kAny}});
  const auto& entries = purpose == Purpose::kCompiler ? kForCompiler : kForInterpreter;
  return {entries.data(), entries.size()};
}

}  // namespace host
}  // namespace midge
