// What a load leaves behind: in the Interpreter, and as records in the arena.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/loader/error.h"
#include "midge/loader/placement_hooks.h"
#include "midge/loader/ref.h"
#include "midge/model/flatbuffer.h"
#include "midge/types/operator.h"
#include "midge/types/span.h"

namespace midge {

// Whether a tensor's first dimension is only an upper bound, and where its rows then lie.
enum class Bound : uint8_t {
  kExact,
  kPadded,  // First, with zeros after them. See Node::define_bounded().
  kHead,    // They are the first or the last rows of another tensor, of which this is a view.
  kTail,
  kSecondAxis,  // Like kPadded, behind an axis of size 1. Later values are for the later axes.
};

constexpr int row_axis_of(Bound bound) {
  return bound < Bound::kSecondAxis
             ? 0
             : static_cast<int>(bound) - static_cast<int>(Bound::kSecondAxis) + 1;
}
constexpr Bound bound_along(int axis) {
  return axis == 0 ? Bound::kPadded
                   : static_cast<Bound>(static_cast<int>(Bound::kSecondAxis) + axis - 1);
}

// A kPadded tensor of so many bytes has its number of rows in its own memory, as an int32 at this
// offset. So the count lives as long as the rows do, and no record needs room for it.
//
//   | true rows | zeros, up to the bound | 1 to 4 spare bytes | count |
constexpr uint32_t row_count_offset(uint32_t bytes) { return bytes / 4 * 4 + 4; }

// What a tensor's data is to it.
enum class Holding : uint8_t {
  kOwn,
  kLent,      // Part of a resource variable, which keeps its value while the tensor is needed.
  kEncoded,   // The sparse or compressed bytes of the file.
  kSetAside,  // The same, as a decoder is given them.
  kHalves,    // The float16 constant that a DEQUANTIZE has yet to widen. See Loader::widener().
};

struct TensorRecord {
  Ref shape;  // int32 values: the file's own, when they turn out to be right.
  Ref data;   // Null until something gives the tensor a value.
  Type type;
  uint8_t rank;
  Holding holding;
  Bound bound;
};

// An input or output of a signature.
struct Endpoint {
  int32_t tensor;
  TensorRecord record;
};

// A subgraph that the user can invoke.
struct Entry {
  Ref next;
  Ref first_step;
  Ref endpoints;  // The inputs, then the outputs.
  int32_t subgraph;
  int32_t input_count;
  int32_t output_count;
};

// Precedes each piece of state, and says how to reset it.
struct alignas(8) StateHeader {
  Ref next;
  uint32_t bytes;
  uint32_t pattern;  // Repeated over the bytes.
  // A resource variable's name in the model, or in Region::kBuffer the number of a variable
  // tensor, counted through all subgraphs. Null for an operator's own state, unless that is
  // kRandomOwner.
  Ref owner;
};

// Marks a RandomState, which the user can seed.
constexpr Ref kRandomOwner(Region::kTable, 0);

struct LoadedModel {
  File file = {nullptr, 0, false};
  Span<const Operator> operators;
  const PlacementHooks* placement = nullptr;
  AddressMap addresses = {};
  Ref first_entry;
  Ref selected;  // Null unless the load succeeded.
  Ref first_state;
  Ref tensors;  // A TensorRecord for each tensor of each subgraph, if they were kept.
  uint32_t arena_bytes = 0;
  uint32_t shared_arena_bytes = 0;
  uint32_t fast_arena_bytes = 0;
  Error error;
};

}  // namespace midge
