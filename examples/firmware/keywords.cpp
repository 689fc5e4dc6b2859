// Listens for "yes" and "no" in a stream of 16-bit samples at 16 kHz. Standard input stands in for
// the microphone.
#include <midge/midge.h>
#include <stdio.h>
#include <string.h>

#include "models.h"
#include "tensorflow/lite/experimental/microfrontend/lib/frontend_util.h"

namespace {

constexpr int kSampleRate = 16000;
constexpr int kStepMilliseconds = 20;
constexpr int kChannels = 40;
constexpr int kFrames = 49;  // One second.
constexpr int kFramesPerInference = 5;
constexpr int kInferencesToAgree = 2;  // The start of another word can sound like a keyword.
constexpr float kLeastScore = 0.9f;
constexpr const char* kLabels[] = {"other", "yes", "no"};

namespace ops = midge::ops;
constexpr midge::Operator kOperators[] = {ops::conv_2d_int8, ops::max_pool_2d_int8, ops::reshape,
                                          ops::fully_connected_int8, ops::softmax_int8};
alignas(16) uint8_t arena[6 * 1024];

// The latest second, oldest frame first. It cannot live in the input, which inference overwrites.
int8_t features[kFrames][kChannels];

bool start_frontend(FrontendState& frontend) {
  FrontendConfig config;
  FrontendFillConfigWithDefaults(&config);
  config.window.size_ms = 30;
  config.window.step_size_ms = kStepMilliseconds;
  config.filterbank.num_channels = kChannels;
  config.pcan_gain_control.enable_pcan = 1;
  return FrontendPopulateState(&config, &frontend, kSampleRate) != 0;
}

void append_frame(const uint16_t* values) {
  memmove(features[0], features[1], sizeof(features) - sizeof(features[0]));
  for (int i = 0; i < kChannels; ++i) {
    constexpr int kFullScale = 666;  // What the model was trained to take as its largest input.
    const int code = (values[i] * 256 + kFullScale / 2) / kFullScale - 128;
    features[kFrames - 1][i] = static_cast<int8_t>(code < 127 ? code : 127);
  }
}

// Waits for the samples of one more frame. False when the sound has ended.
bool listen(FrontendState& frontend) {
  static int16_t block[kSampleRate / 100];
  static size_t size = 0;
  static size_t used = 0;
  for (;;) {
    if (used == size) {
      used = 0;
      size = fread(block, sizeof(block[0]), sizeof(block) / sizeof(block[0]), stdin);
      if (size == 0) return false;
    }
    size_t taken = 0;
    const FrontendOutput frame =
        FrontendProcessSamples(&frontend, block + used, size - used, &taken);
    used += taken;
    if (frame.size != 0) {
      append_frame(frame.values);
      return true;
    }
  }
}

// 0 unless the model is sure of a keyword.
int keyword_in(const midge::Tensor& scores) {
  for (size_t label = 1; label < scores.count(); ++label) {
    if (scores.get(label) >= kLeastScore) return static_cast<int>(label);
  }
  return 0;
}

int fail(const midge::Interpreter& net) {
  net.explain([](const char* text) { printf("%s", text); });
  return 1;
}

}  // namespace

int main() {
  midge::Interpreter net;
  if (net.load(kKeywordsModel, kOperators, arena) != midge::Status::kOk) return fail(net);
  FrontendState frontend;
  if (!start_frontend(frontend)) return 1;
  memset(features, -128, sizeof(features));  // Silence.

  int candidate = 0;
  int agreed = 0;
  for (long frames = 1; listen(frontend); ++frames) {
    if (frames % kFramesPerInference != 0) continue;
    memcpy(net.input().raw(), features, sizeof(features));
    if (net.invoke() != midge::Status::kOk) return fail(net);

    const int keyword = keyword_in(net.output());
    agreed = keyword == candidate ? agreed + 1 : 1;
    candidate = keyword;
    if (keyword != 0 && agreed == kInferencesToAgree) {
      printf("Heard \"%s\" at %ld ms.\n", kLabels[keyword], frames * kStepMilliseconds);
      memset(features, -128, sizeof(features));  // So that it is not heard twice.
    }
  }
  FrontendFreeStateContents(&frontend);
}
