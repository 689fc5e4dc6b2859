// Copies input rows to scratch as conv_plan.h describes. Each piece is written in whole vectors,
// and the next piece overwrites the excess.

template <class Scheme>
class Stager {
 public:
  using Value = typename Scheme::Value;
  using Params = typename Scheme::Params;

  MIDGE_SIMD_INLINE Stager(const Params& p, const ConvPlan& plan, const Value* input)
      : padding_(repeat(static_cast<Input>(p.input_zero + kOffset))),
        p_(p),
        plan_(plan),
        end_(input + p.window.batches * p.window.y.input * p.window.x.input * p.in_channels) {}

  MIDGE_SIMD_INLINE void stage_values(const Value* values, ptrdiff_t count, uint8_t* to) const {
    const Value* rows[kRows] = {values};
    pad(convert(rows, count, to), 1);
  }

  // Stages what `output_rows` rows need, from output row `y` on.
  MIDGE_SIMD_NOINLINE void stage_rows(const Value* image, int32_t y, int32_t output_rows,
                                      uint8_t* to) const {
    const Window w = p_.window;
    const ptrdiff_t channels = p_.in_channels;
    const int32_t pixels = (w.x.output - 1) * w.x.stride + w.x.extent();
    const int32_t before = lesser(w.x.padding, pixels);
    const int32_t inside = lesser(w.x.input, pixels - before);
    const int32_t after = pixels - before - inside;
    const int32_t count = plan_.staged_rows(output_rows);
    for (int32_t staged = 0; staged < count; ++staged) {
      const Value* rows[kRows];
      MIDGE_UNROLL
      for (int i = 0; i < kRows; ++i) {
        const int64_t row = w.y.origin(y) + staged * plan_.row_step + int64_t{i} * w.y.dilation;
        const bool is_read = i < w.y.kernel && row >= 0 && row < w.y.input;
        rows[i] = is_read ? image + row * w.x.input * channels : nullptr;
      }
      to = pad(to, before * channels);
      to = convert(rows, inside * channels, to);
      to = pad(to, after * channels);
    }
    pad(to, 1);  // So that idle lanes read no stale denormal, which some CPUs are slow at.
  }

 private:
  using Input = typename Scheme::Format::Input;
  static constexpr int kRows = Scheme::kRowsInterleaved;
  static constexpr int kStep = kVectorBytes / sizeof(Input);
  static constexpr int32_t kOffset = Scheme::Format::template kOffset<Value>;

  MIDGE_SIMD_INLINE uint8_t* pad(uint8_t* to, ptrdiff_t count) const {
    const I32 padding = padding_;
    const ptrdiff_t bytes = count * Scheme::kStagedBytes;
    for (ptrdiff_t at = 0; at < bytes; at += kVectorBytes) store(to + at, padding);
    return to + bytes;
  }

  MIDGE_SIMD_INLINE static I32 load_inputs(const Value* from) {
    if constexpr (sizeof(Value) < sizeof(Input)) {
      return widen_to_shorts(from);
    } else {
      return load(from) ^ repeat(static_cast<uint8_t>(kOffset));
    }
  }

  // A null row is padding.
  MIDGE_SIMD_INLINE uint8_t* convert(const Value* const (&rows)[kRows], ptrdiff_t count,
                                     uint8_t* to) const {
    const I32 padding = padding_;
    TailReader<Value, kStep> read(end_);
    for (ptrdiff_t at = 0; at < count; at += kStep) {
      I32 inputs[kRows];
      MIDGE_UNROLL
      for (int i = 0; i < kRows; ++i) {
        inputs[i] = rows[i] != nullptr ? load_inputs(read(rows[i] + at)) : padding;
      }
      if constexpr (kRows == 1) {
        store(to + at * Scheme::kStagedBytes, inputs[0]);
      } else {
        store_interleaved(to + at * Scheme::kStagedBytes, inputs);
      }
    }
    return to + count * Scheme::kStagedBytes;
  }

  I32 padding_;
  const Params& p_;
  const ConvPlan& plan_;
  const Value* end_;
};
