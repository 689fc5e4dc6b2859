// What the load expects of numbers that are only known at run time.
//
// A detector pads its n boxes with 100 - n rows, and the load must see that this makes 100. So it
// does all arithmetic on sizes twice, with the ordinary kernels: as if the data gave no rows, and
// as if it gave the most. A size that comes out the same both times is planned as fixed, and any
// other for the greater of the two. That is no proof, so steps check each size against the plan.
#pragma once

#include <stdint.h>

#include "midge/base/numeric.h"
#include "midge/loader/node.h"

namespace midge {

// Either may be the greater, and either may be negative, for a case that is sure to fail.
struct Forecast {
  int32_t when_empty;
  int32_t when_full;

  static Forecast of(int64_t when_empty, int64_t when_full) {
    const int64_t most = kMaxBytes;
    return {static_cast<int32_t>(clamp(when_empty, -most, most)),
            static_cast<int32_t>(clamp(when_full, -most, most))};
  }
  bool is_fixed() const { return when_empty == when_full; }
  int32_t most() const { return greater<int32_t>(greater(when_empty, when_full), 0); }

  Forecast plus(Forecast other) const {
    return of(int64_t{when_empty} + other.when_empty, int64_t{when_full} + other.when_full);
  }
  Forecast times(int32_t factor) const {
    return of(int64_t{when_empty} * factor, int64_t{when_full} * factor);
  }
};

// The most values in a tensor that arithmetic on sizes reads: two margins for each axis.
constexpr int32_t kMostSizes = 2 * kMaxRank;

// A tensor's elements, as two constants.
struct ForecastValues {
  Ref when_empty;
  Ref when_full;

  bool is_known() const { return when_empty && when_full; }
};

// Of the size of any axis.
Forecast forecast_dim(const Node& node, Operand tensor, int axis);
// A constant's own, or those that were noted for the tensor or for one that it is the start of.
ForecastValues forecast_values(const Node& node, Operand tensor);

void note_rows(Node& node, Operand bounded, Forecast rows);
void note_values(Node& node, Operand tensor, ForecastValues values);
// For a tensor of integers that differ from `values` at most at one position.
void note_sizes(Node& node, Operand tensor, Shape values, int position, Forecast size);

// A new constant with the type and the count of `like`, a tensor of integers.
Ref keep_integers(Node& node, Operand like, const int32_t* values);

// The forecasts for a small tensor of integers.
class Sizes {
 public:
  Sizes(const Node& node, Operand tensor);

  bool are_known() const { return empty_ != nullptr; }
  // If they are known.
  Forecast operator[](int32_t position) const;
  // The first position whose size is not fixed, or -1.
  int32_t first_varying() const;

 private:
  const void* empty_ = nullptr;
  const void* full_ = nullptr;
  int32_t count_;
  int32_t bytes_;
};

}  // namespace midge
