// Listens for "yes" and "no" with a model that was compiled with --frontend micro_speech. Standard
// input stands in for the microphone, and has 16-bit samples at 16 kHz.
#include <stdio.h>

#include "kws.h"

enum {
  kFramesPerDecision = 5,  // Ten decisions a second, each on the latest second.
  kDecisionsToAgree = 2,   // The start of another word can sound like a keyword.
};

static const char* const kLabels[] = {"other", "yes", "no"};
_Alignas(16) static uint8_t arena[KWS_ARENA_BYTES];

// 0 unless the model is sure of a keyword.
static int keyword_in(const int8_t* scores) {
  for (int label = 1; label < KWS_OUTPUT_0_COUNT; ++label) {
    if (KWS_OUTPUT_0_SCALE * (float)(scores[label] - KWS_OUTPUT_0_ZERO_POINT) >= 0.9f) return label;
  }
  return 0;
}

int main(void) {
  if (kws_init(arena) != 0 || kws_decide_every(arena, kFramesPerDecision) != 0) return 1;

  int candidate = 0;
  int agreed = 0;
  int16_t block[128];
  for (size_t count; (count = fread(block, sizeof block[0], 128, stdin)) != 0;) {
    const int16_t* samples = block;
    int result;
    while ((result = kws_feed_audio(arena, &samples, &count)) == KWS_DECIDED) {
      const int keyword = keyword_in(kws_output_0(arena));
      agreed = keyword == candidate ? agreed + 1 : 1;
      candidate = keyword;
      if (keyword != 0 && agreed == kDecisionsToAgree) printf("Heard \"%s\".\n", kLabels[keyword]);
    }
    if (result != 0) return 1;
  }
}
