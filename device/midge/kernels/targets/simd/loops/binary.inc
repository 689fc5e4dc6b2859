// The loops of VectorBinary. Lanes<Op> computes one vector of outputs from pointers to its inputs.

template <class Op>
class Lanes;

template <int kSign>
class Lanes<Add<float, kSign>> {
 public:
  explicit Lanes(const Add<float, kSign>& op) : range_(op.clamp) {}

  MIDGE_SIMD_INLINE I32 operator()(const float* a, const float* b) const {
    return as<I32>(clamp_lanes(kSign > 0 ? widen(a) + widen(b) : widen(a) - widen(b), range_));
  }

 private:
  Clamp<float> range_;
};

template <>
class Lanes<Multiply<float>> {
 public:
  explicit Lanes(const Multiply<float>& op) : range_(op.clamp) {}

  MIDGE_SIMD_INLINE I32 operator()(const float* a, const float* b) const {
    return as<I32>(clamp_lanes(widen(a) * widen(b), range_));
  }

 private:
  Clamp<float> range_;
};

template <>
class Lanes<Divide<float>> {
 public:
  explicit Lanes(const Divide<float>& op) : range_(op.clamp) {}

  MIDGE_SIMD_INLINE I32 operator()(const float* a, const float* b) const {
    return as<I32>(clamp_lanes(widen(a) / widen(b), range_));
  }

 private:
  Clamp<float> range_;
};

template <>
class Lanes<SquaredDifference<float>> {
 public:
  explicit Lanes(SquaredDifference<float> /*op*/) {}

  MIDGE_SIMD_INLINE I32 operator()(const float* a, const float* b) const {
    const F32 difference = widen(a) - widen(b);
    return as<I32>(difference * difference);
  }
};

template <>
class Lanes<ParametricRelu> {
 public:
  explicit Lanes(ParametricRelu /*op*/) {}

  MIDGE_SIMD_INLINE I32 operator()(const float* values, const float* slopes) const {
    const F32 x = widen(values);
    return as<I32>(x >= 0 ? x : x * widen(slopes));
  }
};

// CommonScale without 64-bit products. With d = value - zero, k = 31 - kBits, and the mantissa
// split as high * 2^k + low, every term on the right fits 32 bits:
//
//   (d * 2^kBits * mantissa + 2^30) >> 31  =  d * high + ((d * low + 2^(k-1)) >> k)
template <int kBits>
class CommonScaleLanes {
 public:
  MIDGE_SIMD_INLINE explicit CommonScaleLanes(const CommonScale<kBits>& scale)
      : zero_(splat(scale.zero)),
        high_(splat(scale.multiplier.mantissa >> kSplit)),
        low_(splat(scale.multiplier.mantissa % (1 << kSplit))),
        right_(splat(-scale.multiplier.shift)),
        half_(splat(static_cast<int32_t>(1U << -scale.multiplier.shift >> 1))),
        shifts_(scale.multiplier.shift < 0),
        is_half_(is_half(scale.multiplier)) {}

  template <class T>
  MIDGE_SIMD_INLINE void operator()(const T* from, I32 (&values)[kParts<T>]) const {
    MIDGE_UNROLL
    for (int v = 0; v < kParts<T>; ++v) values[v] = widen(from + v * kLanes) - zero_;
    if (is_half_) {
      MIDGE_UNROLL
      for (I32& value : values) value *= 1 << (kBits - 1);
      return;
    }
    MIDGE_UNROLL
    for (I32& value : values)
      value = value * high_ + ((value * low_ + (1 << (kSplit - 1))) >> kSplit);
    if (!shifts_) return;
    MIDGE_UNROLL
    for (I32& value : values) value = (value + half_ + (value >> 31)) >> right_;
  }

 private:
  static constexpr int kSplit = 31 - kBits;

  I32 zero_;
  I32 high_;
  I32 low_;
  I32 right_;
  I32 half_;
  bool shifts_;
  bool is_half_;
};

template <class T, int kSign>
class Lanes<QuantizedAdd<T, kSign>> {
 public:
  MIDGE_SIMD_INLINE explicit Lanes(const QuantizedAdd<T, kSign>& op)
      : a_(op.a), b_(op.b), output_(op.output) {}

  MIDGE_SIMD_INLINE I32 operator()(const T* a, const T* b) const {
    I32 sums[kParts<T>];
    I32 others[kParts<T>];
    a_(a, sums);
    b_(b, others);
    MIDGE_UNROLL
    for (int v = 0; v < kParts<T>; ++v) sums[v] += kSign * others[v];
    return output_(sums);
  }

 private:
  using InputScale = CommonScaleLanes<QuantizedAdd<T, kSign>::Scale::kFractionBits>;

  InputScale a_;
  InputScale b_;
  RequantizeLanes<T> output_;
};

template <class T>
class Lanes<QuantizedMultiply<T>> {
 public:
  MIDGE_SIMD_INLINE explicit Lanes(const QuantizedMultiply<T>& op)
      : a_zero_(splat(op.a_zero)), b_zero_(splat(op.b_zero)), output_(op.output) {}

  MIDGE_SIMD_INLINE I32 operator()(const T* a, const T* b) const {
    I32 products[kParts<T>];
    MIDGE_UNROLL
    for (int v = 0; v < kParts<T>; ++v) {
      products[v] = (widen(a + v * kLanes) - a_zero_) * (widen(b + v * kLanes) - b_zero_);
    }
    return output_(products);
  }

 private:
  I32 a_zero_;
  I32 b_zero_;
  RequantizeLanes<T> output_;
};

// One input's row, a vector at a time, whether it advances or stays on one element.
template <class T>
class RowReader {
 public:
  static constexpr int kStep = kVectorBytes / sizeof(T);

  MIDGE_SIMD_INLINE RowReader(const T* row, ptrdiff_t step, T (&spare)[kStep])
      : row_(step == 0 ? spare : row), step_(step), spare_(spare) {
    if (step == 0) store(spare, repeat(*row));
  }

  const T* whole(ptrdiff_t at) const { return row_ + at * step_; }

  MIDGE_SIMD_INLINE const T* tail(ptrdiff_t at, ptrdiff_t count) const {
    if (step_ != 0) store(spare_, load_part(row_ + at, static_cast<int>(count * sizeof(T))));
    return spare_;
  }

 private:
  const T* row_;
  ptrdiff_t step_;
  T* spare_;
};

template <class Op, class T>
MIDGE_SIMD_NOINLINE void combine_rows(const Broadcast& shape, const Op& op, const T* a, const T* b,
                                      T* output) {
  constexpr int kStep = RowReader<T>::kStep;
  const Lanes<Op> lanes(op);
  const ptrdiff_t count = shape.row_length();
  T spares[2][kStep];
  BroadcastRows rows(shape);
  if (count == 0) return;
  do {
    const RowReader<T> x(a + rows.start(0), shape.step(0), spares[0]);
    const RowReader<T> y(b + rows.start(1), shape.step(1), spares[1]);
    ptrdiff_t at = 0;
    for (; at + kStep <= count; at += kStep) store(output + at, lanes(x.whole(at), y.whole(at)));
    if (at < count) {
      store_first(output + at, lanes(x.tail(at, count - at), y.tail(at, count - at)), count - at);
    }
    output += count;
  } while (rows.next());
}

template <class Op, class T>
MIDGE_SIMD void combine(Target /*target*/, const Broadcast& shape, const Op& op, const T* a,
                        const T* b, T* output) {
  constexpr int32_t kRoom = 2048 / sizeof(T);
  constexpr int32_t kStep = RowReader<T>::kStep;
  if (!repeats_one_row(shape) || shape.row_length() > kRoom / 4) {
    combine_rows(shape, op, a, b, output);
    return;
  }
  // Short rows against one that repeats, such as a bias. Copies of that one make the rows long.
  const int32_t length = shape.row_length();
  const int32_t most = kRoom / length;
  const int32_t copies = lesser(most >= kStep ? most / kStep * kStep : most, shape.sizes[1]);
  const bool a_repeats = shape.repeats[0] != 0;
  T repeated[kRoom];
  for (int32_t i = 0; i < copies; ++i)
    memcpy(repeated + i * length, a_repeats ? a : b, length * sizeof(T));
  for (int32_t row = 0; row < shape.sizes[1]; row += copies) {
    const Broadcast part = {{lesser(copies, shape.sizes[1] - row) * length}, 1, {}};
    const int32_t at = row * length;
    combine_rows(part, op, a_repeats ? repeated : a + at, a_repeats ? b + at : repeated,
                 output + at);
  }
}
