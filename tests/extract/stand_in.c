// Plain loops behind the names and types of CMSIS-NN's interface, so that extracted code can be
// built and run without the library. The tests include it as arm_nnfunctions.h. It has no softmax.
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { ARM_CMSIS_NN_SUCCESS = 0, ARM_CMSIS_NN_ARG_ERROR = -1 };
typedef struct { void* buf; int32_t size; } cmsis_nn_context;
typedef struct { int32_t n, h, w, c; } cmsis_nn_dims;
typedef struct { int32_t w, h; } Tile;
typedef struct { int32_t min, max; } Range;
typedef struct { const void* data; bool is_int32_bias; } cmsis_nn_bias_data;
typedef struct { int32_t *multiplier, *shift; } cmsis_nn_per_channel_quant_params;
typedef struct { int32_t multiplier, shift; } cmsis_nn_per_tensor_quant_params;
typedef struct { Tile stride, padding; Range activation; } cmsis_nn_pool_params;
typedef struct { int32_t num_dims; const uint32_t* permutations; } cmsis_nn_transpose_params;
typedef struct {
  int32_t input_offset, filter_offset, output_offset, ch_mult, rank;
  Tile stride, padding, padding_offsets, dilation;
  Range activation, input_activation, output_activation;
} Params;
typedef Params cmsis_nn_conv_params, cmsis_nn_dw_conv_params, cmsis_nn_transpose_conv_params,
    cmsis_nn_fc_params, cmsis_nn_svdf_params;
typedef const cmsis_nn_dims* Dims;
typedef const cmsis_nn_context* Context;
typedef const cmsis_nn_per_channel_quant_params* PerChannel;
typedef const cmsis_nn_per_tensor_quant_params* PerTensor;

#define EACH(i, count) for (int i = 0; i < (count); ++i)
#define EACH_ELEMENT(d) EACH(n, d->n) EACH(y, d->h) EACH(x, d->w) EACH(c, d->c)
#define SCRATCH_BYTES 40

static inline int index_in(Dims d, int n, int y, int x, int c) {
  return ((n * d->h + y) * d->w + x) * d->c + c;
}
static inline bool is_inside(Dims d, int y, int x) {
  return y >= 0 && y < d->h && x >= 0 && x < d->w;
}
static inline int32_t clamp(int64_t v, Range r) { return v < r.min ? r.min : v > r.max ? r.max : v; }

// Rounds twice, as 32-bit sums do.
static inline int64_t scale(int64_t v, int32_t multiplier, int shift) {
  if (shift > 0) v *= 1 << shift;
  v = (v * multiplier + (1 << 30)) >> 31;
  return shift < 0 ? (v + (1LL << (-shift - 1)) - (v < 0)) >> -shift : v;
}
static inline int64_t scale_wide(int64_t v, int32_t multiplier, int shift) {
  const int32_t reduced = multiplier < 0x7FFF0000 ? (multiplier + 0x8000) >> 16 : 0x7FFF;
  return ((v * reduced >> (14 - shift)) + 1) >> 1;
}

// Spoils the scratch, so that a tensor which shares it shows.
static inline int use_scratch(Context scratch) {
  if (scratch->size < SCRATCH_BYTES) return ARM_CMSIS_NN_ARG_ERROR;
  memset(scratch->buf, 0x55, SCRATCH_BYTES);
  return ARM_CMSIS_NN_SUCCESS;
}

typedef enum { kConv, kDepthwise, kTransposed } Kind;

// The place in the input that a tap reads, or a negative one.
static inline int source(Kind kind, int at, int tap, int stride, int padding, int dilation) {
  if (kind != kTransposed) return at * stride - padding + tap * dilation;
  return (at + padding - tap) % stride == 0 ? (at + padding - tap) / stride : -1;
}

#define FUNCTIONS(T, S, Bias, SCALE)                                                               \
  static inline int filter_##S(Kind kind, Context scratch, const Params* p, PerChannel q, Dims in, \
                               const T* input, Dims f, const int8_t* weights,                      \
                               cmsis_nn_bias_data bias, Dims out, T* output) {                     \
    const int depth = kind == kDepthwise ? 1 : f->c;                                               \
    const int per_group = kind == kDepthwise ? p->ch_mult : out->c / (in->c / depth);              \
    const int status = use_scratch(scratch);                                                       \
    EACH_ELEMENT(out) {                                                                            \
      int64_t sum = bias.is_int32_bias ? ((const int32_t*)bias.data)[c]                            \
                                       : ((const int64_t*)bias.data)[c];                           \
      EACH(row, f->h) EACH(column, f->w) EACH(k, depth) {                                          \
        const int v = source(kind, y, row, p->stride.h, p->padding.h, p->dilation.h);              \
        const int u = source(kind, x, column, p->stride.w, p->padding.w, p->dilation.w);           \
        if (!is_inside(in, v, u)) continue;                                                        \
        sum += (input[index_in(in, n, v, u, c / per_group * depth + k)] + p->input_offset) *       \
               weights[kind == kDepthwise ? index_in(f, 0, row, column, c)                         \
                                          : index_in(f, c, row, column, k)];                       \
      }                                                                                            \
      sum = (bias.is_int32_bias ? scale : scale_wide)(sum, q->multiplier[c], q->shift[c]);         \
      *output++ = clamp(sum + p->output_offset, p->activation);                                    \
    }                                                                                              \
    return status;                                                                                 \
  }                                                                                                \
  static inline int dense_##S(Context scratch, const Params* p, const int32_t* multiplier,         \
                              const int32_t* shift, int step, Dims in, const T* input, Dims f,     \
                              const int8_t* weights, const Bias* bias, Dims out, T* output) {      \
    const int status = use_scratch(scratch);                                                       \
    EACH(n, in->n) EACH(c, out->c) {                                                               \
      int64_t sum = bias[c];                                                                       \
      EACH(k, f->n) {                                                                              \
        sum += (input[n * f->n + k] + p->input_offset) * (weights[c * f->n + k] + p->filter_offset); \
      }                                                                                            \
      sum = SCALE(sum, multiplier[c * step], shift[c * step]);                                     \
      *output++ = clamp(sum + p->output_offset, p->activation);                                    \
    }                                                                                              \
    return status;                                                                                 \
  }                                                                                                \
  static inline int pool_##S(bool is_max, const cmsis_nn_pool_params* p, Dims in, const T* input,  \
                             Dims f, Dims out, T* output) {                                        \
    EACH_ELEMENT(out) {                                                                            \
      int sum = 0, count = 0, most = INT16_MIN;                                                    \
      EACH(row, f->h) EACH(column, f->w) {                                                         \
        const int v = y * p->stride.h - p->padding.h + row;                                        \
        const int u = x * p->stride.w - p->padding.w + column;                                     \
        if (!is_inside(in, v, u)) continue;                                                        \
        const int value = input[index_in(in, n, v, u, c)];                                         \
        sum += value, ++count, most = value > most ? value : most;                                 \
      }                                                                                            \
      const int mean = (sum + (sum > 0 ? count : -count) / 2) / count;                             \
      *output++ = clamp(is_max ? most : mean, p->activation);                                      \
    }                                                                                              \
    return ARM_CMSIS_NN_SUCCESS;                                                                   \
  }                                                                                                \
  static inline int arm_elementwise_add_##S(                                                       \
      const T* a, const T* b, int a_offset, int a_mult, int a_shift, int b_offset, int b_mult,     \
      int b_shift, int left, T* output, int offset, int mult, int shift, int min, int max,         \
      int count) {                                                                                 \
    EACH(i, count) {                                                                               \
      const int64_t sum = scale((a[i] + a_offset) * (1 << left), a_mult, a_shift) +                \
                          scale((b[i] + b_offset) * (1 << left), b_mult, b_shift);                 \
      output[i] = clamp(scale(sum, mult, shift) + offset, (Range){min, max});                      \
    }                                                                                              \
    return ARM_CMSIS_NN_SUCCESS;                                                                   \
  }                                                                                                \
  static inline int arm_elementwise_mul_##S(const T* a, const T* b, int a_offset, int b_offset,    \
                                            T* output, int offset, int mult, int shift, int min,   \
                                            int max, int count) {                                  \
    EACH(i, count) {                                                                               \
      const int64_t product = (a[i] + a_offset) * (b[i] + b_offset);                               \
      output[i] = clamp(scale(product, mult, shift) + offset, (Range){min, max});                  \
    }                                                                                              \
    return ARM_CMSIS_NN_SUCCESS;                                                                   \
  }                                                                                                \
  static inline int svdf_##S(Context filters, Context units, const Params* p, PerTensor to_state,  \
                             PerTensor to_output, Dims in, const int8_t* input, Dims state_dims,   \
                             T* state, Dims f, const int8_t* features, Dims t, const T* times,     \
                             Dims bias_dims, const int32_t* bias, Dims out, int8_t* output) {      \
    memset(filters->buf, 0x55, in->n * f->n * sizeof(int32_t));                                    \
    memset(units->buf, 0x55, in->n * out->h * sizeof(int32_t));                                    \
    memmove(state, state + 1, (state_dims->n * state_dims->h - 1) * sizeof(T));                    \
    EACH(n, in->n) EACH(unit, bias_dims->c) {                                                      \
      int64_t total = bias[unit];                                                                  \
      for (int i = unit * p->rank; i < (unit + 1) * p->rank; ++i, state += t->h) {                 \
        int64_t sum = 0;                                                                           \
        EACH(k, in->h) sum += (input[n * in->h + k] - p->input_offset) * features[i * in->h + k];  \
        sum = scale(sum, to_state->multiplier, to_state->shift);                                   \
        state[t->h - 1] = clamp(sum, p->input_activation);                                         \
        EACH(k, t->h) total += state[k] * times[i * t->h + k];                                     \
      }                                                                                            \
      total = scale(total, to_output->multiplier, to_output->shift);                               \
      *output++ = clamp(total + p->output_offset, p->output_activation);                           \
    }                                                                                              \
    return ARM_CMSIS_NN_SUCCESS;                                                                   \
  }

FUNCTIONS(int8_t, s8, int32_t, scale)
FUNCTIONS(int16_t, s16, int64_t, scale_wide)

static inline int arm_pad_s8(const int8_t* input, int8_t* output, int8_t value, Dims in,
                             Dims before, Dims after) {
  const cmsis_nn_dims out = {before->n + in->n + after->n, before->h + in->h + after->h,
                             before->w + in->w + after->w, before->c + in->c + after->c};
  memset(output, value, out.n * out.h * out.w * out.c);
  EACH_ELEMENT(in) {
    output[index_in(&out, n + before->n, y + before->h, x + before->w, c + before->c)] = *input++;
  }
  return ARM_CMSIS_NN_SUCCESS;
}

static inline int arm_transpose_s8(const int8_t* input, int8_t* output, Dims in, Dims out,
                                   const cmsis_nn_transpose_params* p) {
  const uint32_t* order = p->permutations;
  EACH_ELEMENT(in) {
    const int at[] = {n, y, x, c};
    output[index_in(out, at[order[0]], at[order[1]], at[order[2]], at[order[3]])] = *input++;
  }
  return ARM_CMSIS_NN_SUCCESS;
}

#define BIAS(values) (cmsis_nn_bias_data){values, sizeof *(values) == sizeof(int32_t)}
#define FILTER(S, kind, ctx, p, q, in, x, f, w, bias_dims, ...) \
  ((void)(bias_dims), filter_##S(kind, ctx, p, q, in, x, f, w, __VA_ARGS__))
#define WITH_BIAS(S, kind, ctx, p, q, in, x, f, w, bias_dims, b, ...) \
  FILTER(S, kind, ctx, p, q, in, x, f, w, bias_dims, BIAS(b), __VA_ARGS__)
#define DENSE(S, of, step, ctx, p, q, in, x, f, w, bias_dims, ...) \
  ((void)(bias_dims), dense_##S(ctx, p, of(q)->multiplier, of(q)->shift, step, in, x, f, w, __VA_ARGS__))

#define arm_convolve_wrapper_s8(...) WITH_BIAS(s8, kConv, __VA_ARGS__)
#define arm_convolve_wrapper_s16(ctx, p, q, in, x, f, w, bias_dims, b, ...) \
  FILTER(s16, kConv, ctx, p, q, in, x, f, w, bias_dims, *(b), __VA_ARGS__)
#define arm_depthwise_conv_wrapper_s8(...) WITH_BIAS(s8, kDepthwise, __VA_ARGS__)
#define arm_depthwise_conv_wrapper_s16(...) WITH_BIAS(s16, kDepthwise, __VA_ARGS__)
#define arm_transpose_conv_wrapper_s8(ctx, reversed, ...) \
  (use_scratch(reversed) | WITH_BIAS(s8, kTransposed, ctx, __VA_ARGS__))
#define arm_fully_connected_s8(...) DENSE(s8, &, 0, __VA_ARGS__)
#define arm_fully_connected_s16(...) DENSE(s16, &, 0, __VA_ARGS__)
#define arm_fully_connected_per_channel_s8(...) DENSE(s8, , 1, __VA_ARGS__)
#define arm_avgpool_s8(ctx, ...) (use_scratch(ctx) | pool_s8(false, __VA_ARGS__))
#define arm_avgpool_s16(ctx, ...) (use_scratch(ctx) | pool_s16(false, __VA_ARGS__))
#define arm_max_pool_s8(ctx, ...) ((void)(ctx), pool_s8(true, __VA_ARGS__))
#define arm_max_pool_s16(ctx, ...) ((void)(ctx), pool_s16(true, __VA_ARGS__))
#define arm_svdf_s8(sums, ...) (use_scratch(sums) | svdf_s8(__VA_ARGS__))
#define arm_svdf_state_s16_s8 svdf_s16
#define arm_vector_sum_s8(...) (void)0

#define arm_convolve_wrapper_s8_get_buffer_size(...) SCRATCH_BYTES
#define arm_convolve_wrapper_s16_get_buffer_size(...) SCRATCH_BYTES
#define arm_depthwise_conv_wrapper_s8_get_buffer_size(...) SCRATCH_BYTES
#define arm_depthwise_conv_wrapper_s16_get_buffer_size(...) SCRATCH_BYTES
#define arm_transpose_conv_s8_get_buffer_size(...) SCRATCH_BYTES
#define arm_transpose_conv_s8_get_reverse_conv_buffer_size(...) SCRATCH_BYTES
#define arm_fully_connected_s8_get_buffer_size(...) SCRATCH_BYTES
#define arm_fully_connected_s16_get_buffer_size(...) SCRATCH_BYTES
#define arm_avgpool_s8_get_buffer_size(...) SCRATCH_BYTES
#define arm_avgpool_s16_get_buffer_size(...) SCRATCH_BYTES
#define arm_svdf_s8_get_buffer_size(...) SCRATCH_BYTES
