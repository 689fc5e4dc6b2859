#include "fixture.h"
#include "frontend_cases.h"
#include "midge/kernels/math/logarithm.h"

namespace {

using Frontend = TflmTest;

// The hashes are those that TFLM's own frontend gives. The second case is clipped sound.
constexpr std::pair<FrontendCase, uint32_t> kCases[] = {
    {{16000, 30, 40, true, true, 20000}, 0xF6B8805D},
    {{16000, 30, 40, true, true, 100000}, 0x988FFB6B},
    {{16000, 25, 32, false, true, 300}, 0x3E9FD4D3},
    {{8000, 20, 100, true, false, 5000}, 0x35C74363},
    {{44100, 32, 64, false, false, 32767}, 0x969D2782},
    {{1000, 25, 2, true, true, 20000}, 0xCCBE48A4},
};

TEST_F(Frontend, GivesTheFeaturesThatTflmDoesHoweverTheSoundIsCut) {
  for (const auto& [given, hash] : kCases) {
    const FrontendConfig config = given.config();
    FrontendState state;
    ASSERT_TRUE(FrontendPopulateState(&config, &state, given.sample_rate)) << log;
    for (const size_t piece : {1, 77, 16000}) {
      EXPECT_EQ(hash_features(state, given.sound(), piece), hash);
      FrontendReset(&state);
    }
    FrontendFreeStateContents(&state);
  }
}

// At each of these, the correctly rounded result is the neighbouring float.
TEST(MelScale, HasTheLastBitsOfGlibcsLogarithm) {
  EXPECT_EQ(midge::log_of_one_plus(0x1.6db6dap-3F), 0x1.507e1cp-3F);
  EXPECT_EQ(midge::log_of_one_plus(0x1.c924a6p-2F), 0x1.79f4bcp-2F);
  EXPECT_EQ(midge::log_of_one_plus(0x1.5b6dc2p+2F), 0x1.dc5a4cp+0F);
  EXPECT_EQ(midge::log_of_one_plus(0x1.56db6ep+3F), 0x1.3afbccp+1F);
}

TEST_F(Frontend, NamesABadFieldAndIsThenSafeToUse) {
  const std::pair<void (*)(FrontendConfig&), const char*> faults[] = {
      {[](FrontendConfig& c) { c.window.size_ms = 0; }, "window.size_ms"},
      {[](FrontendConfig& c) { c.window.step_size_ms = 31; }, "window.step_size_ms"},
      {[](FrontendConfig& c) { c.filterbank.num_channels = 0; }, "num_channels"},
      {[](FrontendConfig& c) { c.filterbank.upper_band_limit = 9000; }, "upper_band_limit"},
      {[](FrontendConfig& c) { c.noise_reduction.odd_smoothing = 2; }, "noise_reduction"},
      {[](FrontendConfig& c) { c.pcan_gain_control.gain_bits = 3; }, "gain_bits"},
      {[](FrontendConfig& c) { c.log_scale.scale_shift = -1; }, "scale_shift"}};
  const FrontendCase& given = kCases[0].first;
  for (const auto& [spoil, field] : faults) {
    log.clear();
    FrontendConfig config = given.config();
    spoil(config);
    FrontendState state;
    EXPECT_FALSE(FrontendPopulateState(&config, &state, given.sample_rate));
    EXPECT_THAT(log, testing::HasSubstr(field));
    size_t taken = 0;
    EXPECT_EQ(FrontendProcessSamples(&state, given.sound().data(), 1000, &taken).size, 0U);
    EXPECT_EQ(taken, 1000U);
    FrontendFreeStateContents(&state);
  }
}

}  // namespace
