// Rescaling 32-bit sums, for AVX2 and AVX-512.
//
// x86 multiplies only the even lanes to 64 bits, so the odd lanes take a second turn, and
// high_halves(even, odd) brings the upper words of both back into one vector.

// Equals rescale() for every value.
class Scale {
 public:
  Scale() = default;
  MIDGE_SIMD_INLINE Scale(I32 mantissas, I32 shifts)
      : even_(mantissas),
        odd_(odd_lanes(mantissas)),
        left_(as<U32>(maximum(shifts, I32{}))),
        right_(left_ - as<U32>(shifts)),
        half_(as<U32>(splat(1)) << right_ >> 1) {}

  MIDGE_SIMD_INLINE I32 operator()(I32 sums) const {
    const I32 values = as<I32>(as<U32>(sums) << left_);
    const I64 even = multiply_even_lanes(values, even_) + (1 << 30);
    const I64 odd = multiply_even_lanes(odd_lanes(values), odd_) + (1 << 30);
    const I32 product = high_halves(even + even, odd + odd);
    return with_sign_of(product, as<I32>((magnitude(product) + half_) >> right_));
  }

 private:
  I32 even_;
  I32 odd_;
  U32 left_;
  U32 right_;
  U32 half_;
};

// Half the work, for shifts to the right of s >= 1 bits under a ReLU. Where the sum x is not
// negative both roundings go upwards, and they merge into one:
//
//   (((x * m + 2^30) >> 31) + 2^(s-1)) >> s  =  (x * m + 2^30 + 2^(30+s)) >> (31 + s)
//
// Where it is negative the result may be one too high, but it is not positive, so it is clamped.
class RectifiedScale {
 public:
  RectifiedScale() = default;
  MIDGE_SIMD_INLINE RectifiedScale(I32 mantissas, I32 shifts)
      : even_(mantissas),
        odd_(odd_lanes(mantissas)),
        right_(~shifts),
        even_rounding_(rounding(as<U64>(right_) & UINT32_MAX)),
        odd_rounding_(rounding(as<U64>(right_) >> 32)) {}

  MIDGE_SIMD_INLINE I32 operator()(I32 sums) const {
    return high_halves(multiply_even_lanes(sums, even_) + even_rounding_,
                       multiply_even_lanes(odd_lanes(sums), odd_) + odd_rounding_) >>
           right_;
  }

 private:
  MIDGE_SIMD_INLINE static I64 rounding(U64 right) {
    return as<I64>(((U64{} + (1U << 31)) << right) + (1U << 30));
  }

  I32 even_;
  I32 odd_;
  I32 right_;  // s - 1
  I64 even_rounding_;
  I64 odd_rounding_;
};
