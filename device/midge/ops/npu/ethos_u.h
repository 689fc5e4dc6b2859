// The ethos-u operator, for those who prepare it in other ways than ops::ethos_u does.
#pragma once

#include "midge/kernels/npu/ethos_u.h"
#include "midge/loader/node.h"

namespace midge {

// How the NPU's step is to be run.
struct EthosUCaller {
  // Where the driver's user argument will be at each invocation. May be null.
  void* const* user_argument = nullptr;
  // If set, this emits the step in place of the interpreter's own.
  Status (*emit)(Node& node, const EthosU::Params& params, Memory stream, Memory weights,
                 Memory area) = nullptr;
};

Status expect_ethos_u_driver(Node& node);

// All of prepare_ethos_u() but that check.
Status lower_ethos_u(Node& node, const EthosUCaller& caller);

}  // namespace midge
