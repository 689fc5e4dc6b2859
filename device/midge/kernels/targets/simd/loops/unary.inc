// The loops of VectorUnary and VectorSoftmax.

// The SplitExponential of math/exponential.h, in each lane.
struct Exponential {
  F32 power;
  F32 rest;

  MIDGE_SIMD_INLINE explicit Exponential(F32 x) {
    // Adding it leaves an integer in the low bits, and a float's exponent for two to that power.
    constexpr float kRounder = 0x1.8p23F + 127;
    const F32 bounded = maximum(splat(kLeastExponent), x);
    const F32 rounded = multiply_add(Floats(), splat(kRounder), bounded, splat(kInverseOfLog2));
    power = x < kLeastExponent ? F32{} : as<F32>(as<U32>(rounded) << 23);
    const F32 whole = rounded - kRounder;
    F32 r = multiply_add(Floats(), bounded, whole, splat(-kLog2High));
    r = multiply_add(Floats(), r, whole, splat(-kLog2Low));
    F32 series = splat(1.0F / 5040);
    series = multiply_add(Floats(), splat(1.0F / 720), series, r);
    series = multiply_add(Floats(), splat(1.0F / 120), series, r);
    series = multiply_add(Floats(), splat(1.0F / 24), series, r);
    series = multiply_add(Floats(), splat(1.0F / 6), series, r);
    series = multiply_add(Floats(), splat(0.5F), series, r);
    rest = multiply_add(Floats(), r, series, r * r);
  }

  MIDGE_SIMD_INLINE F32 value() const { return multiply_add(Floats(), power, power, rest); }
  MIDGE_SIMD_INLINE F32 less_one() const { return multiply_add(Floats(), power - 1, power, rest); }
};

MIDGE_SIMD_INLINE F32 negative_magnitude(F32 x) { return as<F32>(as<I32>(x) | INT32_MIN); }

MIDGE_SIMD_INLINE F32 map_lanes(const Relu& op, F32 x) { return clamp_lanes(x, op.clamp); }
MIDGE_SIMD_INLINE F32 map_lanes(const LeakyRelu& op, F32 x) { return x > 0 ? x : x * op.slope; }
MIDGE_SIMD_INLINE F32 map_lanes(HardSwish /*op*/, F32 x) {
  return x * clamp_lanes(x + 3, {0, 6}) / 6;
}

MIDGE_SIMD_INLINE F32 map_lanes(Logistic /*op*/, F32 x) {
  const F32 e = Exponential(negative_magnitude(x)).value();
  return (x < 0 ? e : splat(1.0F)) / (1 + e);
}

MIDGE_SIMD_INLINE F32 map_lanes(Tanh /*op*/, F32 x) {
  const F32 e = Exponential(2 * negative_magnitude(x)).less_one();
  return as<F32>((as<I32>(e / (2 + e)) & INT32_MAX) | (as<I32>(x) & INT32_MIN));
}

MIDGE_SIMD_INLINE F32 map_lanes(Elu /*op*/, F32 x) {
  return x < 0 ? Exponential(negative_magnitude(x)).less_one() : x;
}

// (1 + tanh(y)) / 2 is logistic(2y), which loses no digits far below zero.
MIDGE_SIMD_INLINE F32 map_lanes(ApproximateGelu /*op*/, F32 x) {
  return x * map_lanes(Logistic(), 2 * 0.79788456F * (x + unfused(0.044715F * x * x * x)));
}

// erfc is formula 7.1.26 of Abramowitz and Stegun, whose error is below 1.5e-7.
MIDGE_SIMD_INLINE F32 map_lanes(Gelu /*op*/, F32 x) {
  const F32 z = negative_magnitude(x) * -0.70710678F;
  const F32 t = 1 / multiply_add(Floats(), splat(1.0F), z, splat(0.3275911F));
  F32 series = multiply_add(Floats(), splat(-1.453152027F), t, splat(1.061405429F));
  series = multiply_add(Floats(), splat(1.421413741F), series, t);
  series = multiply_add(Floats(), splat(-0.284496736F), series, t);
  series = multiply_add(Floats(), splat(0.254829592F), series, t);
  const F32 tail = unfused(0.5F * series * t * Exponential(-z * z).value());
  return x * (x < 0 ? tail : 1 - tail);
}

template <class T>
MIDGE_SIMD_INLINE F32 map_lanes(const Dequantize<T>& op, I32 x) {
  return op.scale * to_floats(x - op.zero);
}

template <class Op, class In>
MIDGE_SIMD void map_elements(Target /*target*/, const Op op, ptrdiff_t count, const In* input,
                             float* output) {
  if (count < kLanes) {
    const I32 few = load_part(input, static_cast<int>(count * sizeof(In)));
    store_first(output, as<I32>(map_lanes(op, widen(reinterpret_cast<const In*>(&few)))), count);
    return;
  }
  // The last vector overlaps the one before it, so it is read before anything is written.
  const ptrdiff_t last = count - kLanes;
  const F32 tail = map_lanes(op, widen(input + last));
  for (ptrdiff_t at = 0; at < last; at += kLanes)
    store(output + at, map_lanes(op, widen(input + at)));
  store(output + last, tail);
}

struct StepsOf {
  float scale;

  MIDGE_SIMD_INLINE I32 operator()(F32 values) const { return round_lanes(values / scale); }
};

template <class T>
MIDGE_SIMD void map_elements(Target /*target*/, const Quantize<T> op, ptrdiff_t count,
                             const float* input, T* output) {
  floats_to_bytes(input, count, output, StepsOf{op.scale},
                  Narrower<T>(op.zero, {lowest<T>(), highest<T>()}));
}

struct Total {
  template <class T>
  MIDGE_SIMD_INLINE static T of(T a, T b) {
    return a + b;
  }
};
struct Largest {
  template <class T>
  MIDGE_SIMD_INLINE static T of(T a, T b) {
    return a < b ? b : a;
  }
};

// Folds a vector's lanes into one value, half with half, so that no step waits for many others.
template <class Fold, class Vector>
MIDGE_SIMD_INLINE float fold_lanes(Vector values) {
  if constexpr (sizeof(Vector) == 8) {
    return Fold::of(values[0], values[1]);
  } else {
    using Half = typename VectorOf<float, sizeof(Vector) / 2>::Is;
    Half halves[2];
    __builtin_memcpy(halves, &values, sizeof(values));
    return fold_lanes<Fold>(Fold::of(halves[0], halves[1]));
  }
}

// It is a template so that only its users compile it.
template <class Params>
MIDGE_SIMD void softmax_rows(Target /*target*/, const Params p, const float* input, float* output) {
  // A row's last vector overlaps the one before it, so it is read first and counted in part.
  const ptrdiff_t last = p.depth - kLanes;
  const I32 counted = ~first_bytes((kLanes - p.depth % kLanes) % kLanes * 4);
  for (int32_t row = 0; row < p.rows; ++row, input += p.depth, output += p.depth) {
    F32 highs = greater_number(splat(lowest<float>()), widen(input + last));
    for (ptrdiff_t at = 0; at < last; at += kLanes)
      highs = greater_number(highs, widen(input + at));
    const float largest = fold_lanes<Largest>(highs);

    const F32 tail = Exponential((widen(input + last) - largest) * p.beta).value();
    F32 sums = as<F32>(as<I32>(tail) & counted);
    for (ptrdiff_t at = 0; at < last; at += kLanes) {
      const F32 terms = Exponential((widen(input + at) - largest) * p.beta).value();
      store(output + at, terms);
      sums += terms;
    }

    const float share = 1 / fold_lanes<Total>(sums);
    for (ptrdiff_t at = 0; at < last; at += kLanes) store(output + at, widen(output + at) * share);
    store(output + last, tail * share);
  }
}
