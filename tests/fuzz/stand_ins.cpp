#include "stand_ins.h"

#include "audit.h"
#include "midge/kernels/npu/ethos_u.h"
#include "midge/loader/graph.h"
#include "midge/loader/node.h"

namespace midge::fuzz {

const char* IdleAccelerator::claim(Claims& claims) {
  claims.take_unless([this](int32_t /*layer*/) { return random_() % 2 == 0 ? "a whim" : nullptr; });
  return nullptr;
}

Status IdleAccelerator::prepare(const Partition& /*partition*/, Node& node,
                                uint32_t& scratch_bytes) {
  for (int i = 0; i < node.output_count(); ++i) {
    Shape shape;
    MIDGE_TRY(node.graph().stored_shape(node.output(i), shape));
    MIDGE_TRY(node.define(node.output(i), shape));
  }
  scratch_bytes = 24;
  return Status::kOk;
}

const char* IdleAccelerator::invoke(const Partition& partition, Span<void* const> memory) {
  audit::require(memory.size() == partition.inputs.size() + partition.outputs.size() + 1,
                 "an accelerator does not get an address for each operand");
  return nullptr;
}

}  // namespace midge::fuzz

struct ethosu_driver {};  // NOLINT(readability-identifier-naming): Arm's name.

ethosu_driver* ethosu_reserve_driver() {
  static ethosu_driver driver;
  return &driver;
}

void ethosu_release_driver(ethosu_driver* /*driver*/) {}

// Reads all that it is given, for ASan to judge.
// NOLINTNEXTLINE(readability-non-const-parameter): Arm's signature.
int ethosu_invoke_v3(ethosu_driver* /*driver*/, const void* stream, int stream_bytes,
                     uint64_t* addresses, const size_t* sizes, int count, void* /*user_argument*/) {
  const auto read = [](const void* start, size_t size) {
    const auto* bytes = static_cast<const uint8_t*>(start);
    return midge::audit::Blob(bytes, bytes + size);
  };
  read(stream, stream_bytes);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's interface has addresses as numbers.
  for (int i = 0; i < count; ++i) read(reinterpret_cast<const void*>(addresses[i]), sizes[i]);
  return 0;
}
