#include "compiler/elementwise_call.h"

#include <map>
#include <string>

#include "analysis/kernel_name.h"
#include "midge/kernels/broadcast.h"

namespace midge::host {
namespace {

// These are templates over their arithmetic, so only their names say which family they are of.
// The Params of a Binary start with a Broadcast, and those of the other two with a count.
const std::string& family_of(const Call& call) {
  thread_local std::map<const KernelInfo*, std::string> families;
  const KernelInfo* kernel = call.portable ? call.portable->kernel : call.kernel;
  const auto [entry, is_new] = families.try_emplace(kernel);
  if (is_new) {
    const std::string name = kernel_name(*kernel);
    entry->second = name.substr(0, name.find('<'));
  }
  return entry->second;
}
bool is_binary(const Call& call) { return family_of(call) == "Binary"; }

}  // namespace

bool is_elementwise(const Call& call) {
  return is_binary(call) || family_of(call) == "Unary" || family_of(call) == "Lookup8";
}

int32_t outer_size(const Call& call) {
  if (!is_binary(call)) return call.params<int32_t>();
  const auto& shape = call.params<Broadcast>();
  return shape.sizes[shape.rank - 1];
}

void set_outer_size(Call& call, int32_t size) {
  if (is_binary(call)) {
    auto& shape = call.params<Broadcast>();
    shape.sizes[shape.rank - 1] = size;
  } else {
    call.params<int32_t>() = size;
  }
}

bool has_one_axis(const Call& call) {
  return !is_binary(call) || call.params<Broadcast>().rank == 1;
}

bool follows_output(const Call& call, size_t operand) {
  if (!is_binary(call)) return operand == 0;
  const auto& shape = call.params<Broadcast>();
  return (shape.repeats[operand] >> (shape.rank - 1) & 1) == 0;
}

}  // namespace midge::host
