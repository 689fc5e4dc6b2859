// Runs the network of chain() in networks.py from its headers alone, as a user would by hand. The
// exit status is the number of the first layer that differs, from 1.
#include <string.h>

#include "test_data.h"

static int8_t clamp(int value, int min, int max) {
  return value < min ? min : value > max ? max : value;
}

static int rescale(int64_t sum, int32_t multiplier, int shift) {
  if (shift > 0) sum *= 1 << shift;
  sum = (sum * multiplier + (1 << 30)) >> 31;
  return shift < 0 ? (sum + (1LL << (-shift - 1)) - (sum < 0)) >> -shift : sum;
}

#define EACH(i, count) for (int i = 0; i < (count); ++i)
#define EACH_OUTPUT(L) EACH(y, L##_OUTPUT_H) EACH(x, L##_OUTPUT_W) EACH(c, L##_OUT_CH)
#define EACH_TAP(L) EACH(row, L##_FILTER_H) EACH(column, L##_FILTER_W)
#define ROW(L) (y * L##_STRIDE_H - L##_PAD_H + row * L##_DILATION_H)
#define COLUMN(L) (x * L##_STRIDE_W - L##_PAD_W + column * L##_DILATION_W)
#define IS_INSIDE(L) (ROW(L) >= 0 && ROW(L) < L##_INPUT_H && COLUMN(L) >= 0 && COLUMN(L) < L##_INPUT_W)
#define INPUT(L, channel) input[(ROW(L) * L##_INPUT_W + COLUMN(L)) * L##_IN_CH + (channel)]
#define FINISH(L, arrays)                                                                  \
  clamp(rescale(sum + arrays##_bias[c], arrays##_output_mult[c], arrays##_output_shift[c]) + \
            L##_OUTPUT_OFFSET,                                                             \
        L##_OUT_ACTIVATION_MIN, L##_OUT_ACTIVATION_MAX)

static void convolve(const int8_t* input, int8_t* output) {
  EACH_OUTPUT(CONV_2D_0) {
    const int8_t* weight = net_layer_0_conv_2d_weights +
                           c * CONV_2D_0_FILTER_Y * CONV_2D_0_FILTER_X * CONV_2D_0_IN_CH;
    int sum = 0;
    EACH_TAP(CONV_2D_0) EACH(k, CONV_2D_0_IN_CH) {
      if (IS_INSIDE(CONV_2D_0)) sum += (INPUT(CONV_2D_0, k) + CONV_2D_0_INPUT_OFFSET) * *weight;
      ++weight;
    }
    *output++ = FINISH(CONV_2D_0, net_layer_0_conv_2d);
  }
}

static void convolve_depthwise(const int8_t* input, int8_t* output) {
  EACH_OUTPUT(DEPTHWISE_CONV_2D_1) {
    int sum = 0;
    EACH_TAP(DEPTHWISE_CONV_2D_1) {
      if (!IS_INSIDE(DEPTHWISE_CONV_2D_1)) continue;
      const int tap = row * DEPTHWISE_CONV_2D_1_FILTER_W + column;
      const int value = INPUT(DEPTHWISE_CONV_2D_1, c / DEPTHWISE_CONV_2D_1_CH_MULT);
      sum += (value + DEPTHWISE_CONV_2D_1_INPUT_OFFSET) *
             net_layer_1_depthwise_conv_2d_weights[tap * DEPTHWISE_CONV_2D_1_OUT_CH + c];
    }
    *output++ = FINISH(DEPTHWISE_CONV_2D_1, net_layer_1_depthwise_conv_2d);
  }
}

static void average(const int8_t* input, int8_t* output) {
  EACH_OUTPUT(AVERAGE_POOL_2D_2) {
    int sum = 0, count = 0;
    EACH_TAP(AVERAGE_POOL_2D_2) {
      if (IS_INSIDE(AVERAGE_POOL_2D_2)) sum += INPUT(AVERAGE_POOL_2D_2, c), ++count;
    }
    *output++ = clamp((sum + (sum > 0 ? count : -count) / 2) / count,
                      AVERAGE_POOL_2D_2_OUT_ACTIVATION_MIN, AVERAGE_POOL_2D_2_OUT_ACTIVATION_MAX);
  }
}

static void dense(const int8_t* input, int8_t* output) {
  EACH(c, FULLY_CONNECTED_4_OUT_CH) {
    int sum = 0;
    EACH(k, FULLY_CONNECTED_4_ACCUMULATION_DEPTH) {
      sum += (input[k] + FULLY_CONNECTED_4_INPUT_OFFSET) *
             net_layer_4_fully_connected_weights[c * FULLY_CONNECTED_4_IN_CH + k];
    }
    output[c] = FINISH(FULLY_CONNECTED_4, net_layer_4_fully_connected);
  }
}

#define DIFFERS(a, b) (sizeof a != sizeof b || memcmp(a, b, sizeof a) != 0)

int main(void) {
  int8_t convolved[CONV_2D_0_DST_SIZE], deepened[DEPTHWISE_CONV_2D_1_DST_SIZE];
  int8_t pooled[AVERAGE_POOL_2D_2_DST_SIZE], result[FULLY_CONNECTED_4_DST_SIZE];
  convolve(net_input, convolved);
  convolve_depthwise(convolved, deepened);
  average(deepened, pooled);
  dense(pooled, result);
  if (DIFFERS(convolved, net_layer_0_conv_2d_output_ref)) return 1;
  if (DIFFERS(deepened, net_layer_1_depthwise_conv_2d_output_ref)) return 2;
  if (DIFFERS(pooled, net_layer_2_average_pool_2d_output_ref)) return 3;
  return DIFFERS(result, net_output_ref) ? 4 : 0;
}
