#include "fixture.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/micro_utils.h"

namespace {

using testing::ElementsAre;
using testing::Pair;

using Helpers = TflmTest;

std::pair<int32_t, int> split(double factor) {
  std::pair<int32_t, int> parts;
  tflite::QuantizeMultiplier(factor, &parts.first, &parts.second);
  return parts;
}

TEST_F(Helpers, SplitAFactor) {
  EXPECT_THAT(split(0), Pair(0, 0));
  EXPECT_THAT(split(0.75), Pair(3 << 29, 0));
  EXPECT_THAT(split(-4), Pair(-(1 << 30), 3));
  EXPECT_THAT(split(1 - 0x1p-40), Pair(1 << 30, 1));
  EXPECT_THAT(split(0x1p40), Pair(1 << 30, 41));
  EXPECT_THAT(split(0x1p-32), Pair(1 << 30, -31));
  EXPECT_THAT(split(0x1p-33), Pair(0, 0));
}

TEST_F(Helpers, RoundHalvesAwayFromZeroAndSaturate) {
  const float real[] = {-1e30F, -1.25F, 0.25F, 1e30F};
  int8_t stored[4];
  tflite::Quantize(real, stored, 4, 0.5F, 10);
  EXPECT_THAT(stored, ElementsAre(-128, 7, 11, 127));
  float back[4];
  tflite::Dequantize(stored, 4, 0.5F, 10, back);
  EXPECT_THAT(back, ElementsAre(-69, -1.5, 0.5, 58.5));
  int64_t wide[4];
  tflite::SymmetricQuantize(real, wide, 4, 0.5F);
  EXPECT_THAT(wide, ElementsAre(-INT64_MAX, -3, 1, INT64_MAX));
  uint8_t pixels[4];
  tflite::Quantize(real, pixels, 4, 0.5F, 128);
  EXPECT_THAT(pixels, ElementsAre(0, 125, 129, 255));
}

TEST_F(Helpers, CountATensorsElements) {
  int dims[] = {2, 3, 5};
  TfLiteTensor tensor = {};
  tensor.dims = reinterpret_cast<TfLiteIntArray*>(dims);
  EXPECT_EQ(tflite::ElementCount(*tensor.dims), 15);
  EXPECT_EQ(tflite::NumElements(&tensor), 15);
  EXPECT_EQ(tflite::GetTensorShape(&tensor).Dims(1), 5);
  const TfLiteEvalTensor eval = {{}, tensor.dims, kTfLiteInt16};
  EXPECT_EQ(tflite::EvalTensorBytes(&eval), 30U);
}

TEST_F(Helpers, LogPercentSignsAsTheyAre) {
  MicroPrintf("%d%% of %s", 95, "%s%n%");
  EXPECT_EQ(log, "95% of %s%n%\r\n");
  // With its signs doubled this would not fit a line.
  const std::string signs(200, '%');
  log.clear();
  MicroPrintf("%s", signs.c_str());
  EXPECT_EQ(log, signs + "\r\n");
}

}  // namespace
