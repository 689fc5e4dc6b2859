// What a MicroInterpreter keeps in the arena beside the load's own data. The host works it out for
// other chips, so the size of a pointer is an argument.
#pragma once

#include <stddef.h>

#include "midge/base/limits.h"
#include "midge/base/numeric.h"
#include "midge/model/model.h"
#include "midge/types/operator.h"
#include "tensorflow/lite/core/c/common.h"

namespace midge::tflm {

// Each allocation is padded to this.
constexpr size_t kArenaAlignment = 16;

// So many entries fit in the interpreter itself. A longer list lies in the arena.
constexpr size_t kShortList = 16;

class Footprint {
 public:
  constexpr explicit Footprint(size_t pointer_bytes = sizeof(void*)) : pointer_(pointer_bytes) {}

  constexpr size_t entry() const { return 4 * pointer_; }
  constexpr size_t tensor() const { return 6 * pointer_ + 16; }
  constexpr size_t affine() const { return 3 * pointer_; }

  // A shape that the file leaves out may turn out to be any.
  static int room_for_dims(int stored_rank) {
    return stored_rank > 0 ? lesser(stored_rank, kMaxRank) : kMaxRank;
  }
  static size_t dims(int rank) { return (1 + static_cast<size_t>(rank)) * sizeof(int); }
  static size_t dims(StoredTensor stored) { return dims(room_for_dims(stored.shape().size())); }

  // For a TfLiteAffineQuantization with its arrays; 0 for a tensor that is not quantised.
  size_t quantization(StoredTensor stored) const {
    const size_t count = stored.quantization().scales().size();
    return count == 0 ? 0 : affine() + (1 + count) * (sizeof(float) + sizeof(int));
  }

  // An input or an output. All of them make one allocation.
  size_t endpoint(StoredTensor stored) const {
    return quantization(stored) + tensor() + dims(stored);
  }

 private:
  size_t pointer_;
};

static_assert(Footprint().entry() == sizeof(Operator));
static_assert(Footprint().tensor() == sizeof(TfLiteTensor));
static_assert(Footprint().affine() == sizeof(TfLiteAffineQuantization));

}  // namespace midge::tflm
