// ethos-u, which Vela puts in place of the layers that an Ethos-U runs. Its inputs are the command
// stream, the weights, the scratch and the fast scratch, and then those of the layers.
#include "midge/ops/npu/ethos_u.h"

#include "midge/loader/graph.h"
#include "midge/model/command_stream.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/npu/ethos_u_area.h"
#include "midge/ops/npu/ethos_u_state.h"

namespace midge {

// EthosU for the interpreter. A failure's words come with it, so other firmware does not link them.
struct InterpretedEthosU {
  struct Params {
    EthosU::Params call;
    alignas(8) void* const* user_argument;
    alignas(8) Error* error;
    MIDGE_FIELDS(call)
  };

  static Outcome run(const Params& p, const uint8_t* stream, const uint8_t* weights,
                     uint8_t* area) {
    void* const argument = p.user_argument != nullptr ? *p.user_argument : nullptr;
    const Outcome outcome = EthosU::invoke(p.call, stream, weights, area, argument);
    if (outcome == Outcome::kDone) return outcome;
    p.error->text = advice_for(outcome);
    return Outcome::kAcceleratorFailed;
  }

  static const char* advice_for(Outcome outcome) {
    if (outcome == Outcome::kAcceleratorFailed) {
      return "The Ethos-U driver's ethosu_invoke_v3() failed, and its log says why. Check that "
             "vela's --accelerator-config and --memory-mode are this chip's, that ethosu_init() "
             "got enough fast memory, that the NPU can reach the model and the arena, and that "
             "its interrupt calls ethosu_irq_handler().";
    }
    if (outcome == Outcome::kNoFastMemory) {
      return "The model was compiled for an NPU with SRAM of its own, and ethosu_init() got no "
             "fast memory. Give it some, or run vela with --memory-mode Shared_Sram.";
    }
    return "The Ethos-U driver has no NPU to give: ethosu_reserve_driver() returned null. Check "
           "that ethosu_init() returned 0.";
  }
};
MIDGE_HEADER_OF(InterpretedEthosU)

namespace {

enum Input { kStream, kWeights, kScratch, kFastScratch, kFirstTensor };

Status check_constants(Node& node) {
  const Loader& loader = node.loader();
  const Vector<uint8_t> options = node.custom_options();
  constexpr uint8_t kCompiledByVela = 1;  // The options are this one integer, as a FlexBuffer.
  MIDGE_REQUIRE(options[0] == kCompiledByVela, node.bad_option("kind of payload", options[0]));

  for (int i = kStream; i <= kWeights; ++i) {
    const Operand constant = node.input(i);
    if (constant.count() == 0) continue;
    MIDGE_REQUIRE(constant.is_constant(), node.not_constant(constant));
    const Ref ref = constant.memory().ref;
    MIDGE_REQUIRE(ref.region() == Region::kModel && ref.offset() % EthosU::kAlignment == 0,
                  node.unsupported("The Ethos-U needs its constants on multiples of 16 bytes, as "
                                   "vela leaves them, but the file has been rewritten since. Use "
                                   "vela's output unchanged."));
    MIDGE_REQUIRE(loader.request().assume_aligned_model ||
                      reinterpret_cast<uintptr_t>(constant.data()) % EthosU::kAlignment == 0,
                  node.unsupported("The Ethos-U needs the model at an address that is a multiple "
                                   "of 16. Declare its array alignas(16)."));
  }

  const Operand stream = node.input(kStream);
  const CommandStream::Form form = CommandStream::read(stream.data(), stream.memory().bytes).form;
  MIDGE_REQUIRE(form != CommandStream::Form::kCop2,
                node.unsupported("Its command stream is in the COP2 format, and midge runs COP1. "
                                 "Run vela without --cop-format and --separate-io-regions."));
  MIDGE_REQUIRE(form == CommandStream::Form::kValid,
                node.loader().fail(Problem::kInconsistent, -1, 0, 0,
                                   "Its command stream is not as vela writes them."));
  return Status::kOk;
}

Status pass_inputs(Node& node, const EthosUArea& area, EthosUState& state) {
  for (int i = kFirstTensor; i < node.input_count(); ++i) {
    const Operand input = node.input(i);
    MIDGE_REQUIRE(has_stored_shape(input),
                  node.unsupported("Vela compiled it for other input shapes. Use the file's own, "
                                   "or run vela on a model with the shapes that you need."));
    MIDGE_TRY(area.expect_addressable(input));
    MIDGE_TRY(EthosUState::is_state(input) ? state.restore(input) : area.bring_in(input));
  }
  return Status::kOk;
}

Status define_outputs(Node& node, const EthosUArea& area, EthosUState& state) {
  for (int i = 0; i < node.output_count(); ++i) {
    const Operand output = node.output(i);
    Shape shape;
    MIDGE_TRY(node.graph().stored_shape(output, shape));
    MIDGE_TRY(state.is_only_state(output) ? state.define(output, shape)
                                          : node.define(output, shape));
    MIDGE_TRY(area.expect_addressable(output));
  }
  return Status::kOk;
}

// The stream needs only the first three bases. The driver gives the rest to its cache hooks.
EthosU::Params describe_call(const Node& node, const EthosUArea& area) {
  EthosU::Params params = {};
  const int inputs = node.input_count() - kWeights;
  params.stream_bytes = static_cast<int32_t>(node.input(kStream).memory().bytes);
  params.base_count = lesser(inputs + node.output_count(), EthosU::kMostBases);
  params.bytes[0] = node.input(kWeights).memory().bytes;
  for (int base = 1; base < params.base_count; ++base) {
    const Stretch stretch =
        area.planned(base < inputs ? node.input(kWeights + base) : node.output(base - inputs));
    params.offsets[base] = stretch.offset;
    params.bytes[base] = stretch.bytes;
  }
  return params;
}

Status emit_call(Node& node, const EthosUArea& area, const EthosUCaller& caller) {
  const EthosU::Params params = describe_call(node, area);
  const Memory stream = node.input(kStream);
  const Memory weights = params.bytes[0] != 0 ? node.input(kWeights).memory() : Memory();
  if (caller.emit != nullptr) return caller.emit(node, params, stream, weights, area.whole());
  node.loader().buffers().take_cache_lines();  // The compiler sees to this in its own plan.
  return node.emit<InterpretedEthosU>({params, caller.user_argument, &node.loader().error()},
                                      stream, weights, area.whole());
}

}  // namespace

Status expect_ethos_u_driver(Node& node) {
  return EthosU::has_driver()
             ? Status::kOk
             : node.unsupported(
                   "Vela compiled it for an Ethos-U, and this program has no driver "
                   "for one. On the chip, link Arm's Ethos-U core driver and call "
                   "ethosu_init(): see docs/ethos-u.md. To run on a CPU, use the "
                   "model from before vela.");
}

Status lower_ethos_u(Node& node, const EthosUCaller& caller) {
  MIDGE_TRY(node.graph().bind_planned_operands(node));
  const int inputs = greater<int>(node.input_count(), kFirstTensor);
  MIDGE_TRY(node.expect_operands(inputs, inputs, node.output_count()));
  MIDGE_TRY(check_constants(node));
  EthosUArea area(node);
  MIDGE_TRY(area.open(node.input(kScratch), node.input(kFastScratch)));
  EthosUState state(node, area);

  MIDGE_TRY(pass_inputs(node, area, state));
  MIDGE_TRY(define_outputs(node, area, state));
  MIDGE_TRY(emit_call(node, area, caller));
  for (int i = kFirstTensor; i < inputs; ++i) MIDGE_TRY(state.save_input(node.input(i)));
  for (int i = 0; i < node.output_count(); ++i) {
    MIDGE_TRY(state.save_output(node.output(i)));
    if (!node.output(i).is_state()) MIDGE_TRY(area.take_out(node.output(i)));
  }
  return Status::kOk;
}

template <class>
Status prepare_ethos_u(Node& node) {
  MIDGE_TRY(expect_ethos_u_driver(node));
  return lower_ethos_u(node, {});
}

}  // namespace midge

#define MIDGE_THIS_IS_ethos_u 1
#include "midge/ops/common/instantiate.inc"
