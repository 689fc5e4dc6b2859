// The loops of VectorQuantizeRows.

struct RowQuantizer {
  float zero;
  float inverse;

  MIDGE_SIMD_INLINE I32 operator()(F32 values) const {
    return round_lanes(zero + unfused(values * inverse));
  }
};

// There are at least kLanes values. It is a template so that only its users compile it.
template <class Byte>
MIDGE_SIMD RowScale quantize_row(Target /*target*/, const float* values, ptrdiff_t count,
                                 bool asymmetric, Byte* stored) {
  // Two chains of comparisons, from the two ends. They may meet, since repeats change no extreme.
  F32 lows[2] = {};
  F32 highs[2] = {};
  for (ptrdiff_t at = 0; 2 * at < count; at += kLanes) {
    MIDGE_UNROLL
    for (int i = 0; i < 2; ++i) {
      const F32 next = widen(values + (i == 0 ? at : count - kLanes - at));
      lows[i] = lesser_number(lows[i], next);
      highs[i] = greater_number(highs[i], next);
    }
  }
  const F32 lane_lows = lesser_number(lows[0], lows[1]);
  const F32 lane_highs = greater_number(highs[0], highs[1]);
  float low = 0;
  float high = 0;
  for (int i = 0; i < kLanes; ++i) {
    low = lesser(low, lane_lows[i]);
    high = greater(high, lane_highs[i]);
  }

  const RowQuantization to = quantization_between(low, high, asymmetric);
  floats_to_bytes(values, count, stored, RowQuantizer{static_cast<float>(to.row.zero), to.inverse},
                  Narrower<Byte>(0, {INT8_MIN, INT8_MAX}));
  return to.row;
}
