#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"
#include "midge/kernels/movement/pad.h"
#include "midge/kernels/movement/strided_copy.h"

namespace midge {

// Fills the margins of a padded tensor. Each axis, from the innermost, mirrors what is there so
// far.
inline void mirror_margins(const PadAxis* axes, int rank, int32_t element_bytes, int32_t skipped,
                           uint8_t* tensor) {
  int32_t slice_bytes = element_bytes;
  for (int axis = rank - 1; axis >= 0; slice_bytes *= axes[axis--].padded()) {
    const PadAxis& own = axes[axis];
    const auto mirror = [&](int32_t count, int32_t first_read, int32_t first_written) {
      if (count == 0) return;
      CopyGrid grid(slice_bytes);
      grid.wrap({count, -slice_bytes, slice_bytes});
      uint8_t* start = tensor;
      int32_t stride = slice_bytes * own.padded();
      for (int outer = axis - 1; outer >= 0; stride *= axes[outer--].padded()) {
        grid.wrap({axes[outer].size, stride, stride});
        start += axes[outer].before * stride;
      }
      grid.copy(start + first_read * slice_bytes, start + first_written * slice_bytes);
    };
    const int32_t end = own.before + own.size;
    mirror(own.before, 2 * own.before - 1 + skipped, 0);
    mirror(own.after, end - 1 - skipped, end);
  }
}

// No margin is wider than its axis less `skipped`. kAxes only sets the size of Params.
template <int kAxes>
struct MirrorPad {
  struct Params {
    PadAxis axes[kAxes];
    uint8_t rank;
    uint8_t element_bytes;
    uint8_t skipped;  // 1 if the element at the edge is not repeated.
    MIDGE_FIELDS(axes, rank, element_bytes, skipped)
  };
  static int32_t output_lead(const Params& p, int /*operand*/) {
    return pad_output_lead(p.axes, p.rank, p.element_bytes);
  }
  static void run(const Params& p, const void* input, void* output) {
    auto* tensor = static_cast<uint8_t*>(output);
    pad_tensor(p.axes, p.rank, p.element_bytes, Filler(p.element_bytes, 0),
               static_cast<const uint8_t*>(input), tensor);
    mirror_margins(p.axes, p.rank, p.element_bytes, p.skipped, tensor);
  }
};

MIDGE_HEADER_OF(MirrorPad)

}  // namespace midge
