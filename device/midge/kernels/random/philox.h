// Philox 4x32-10, the random number generator of TensorFlow and LiteRT. It is from Salmon, Moraes,
// Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3". It scrambles a counter under a key,
// so any block of the sequence can be had without those before it.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

// The uint64 values that a random layer keeps between invocations. They start as zeros.
struct RandomState {
  static constexpr int kSeed = 0;    // The user's, which is mixed into the key.
  static constexpr int kBlocks = 1;  // How far the sequence has come.
  static constexpr uint32_t kBytes = 2 * sizeof(uint64_t);

  static void restart(uint64_t* state, uint64_t seed) {
    state[kSeed] = seed;
    state[kBlocks] = 0;
  }
};

struct RandomBlock {
  uint32_t words[4];
};

struct Philox {
  uint32_t key[2];
  uint32_t stream[2];  // The counter's upper half.
  MIDGE_FIELDS(key, stream)

  RandomBlock block(uint64_t seed, uint64_t number) const {
    constexpr uint64_t kMultipliers[] = {0xD2511F53, 0xCD9E8D57};
    constexpr uint32_t kKeySteps[] = {0x9E3779B9, 0xBB67AE85};
    uint32_t keys[] = {key[0] ^ low(seed), key[1] ^ high(seed)};
    RandomBlock x = {{low(number), high(number), stream[0], stream[1]}};
    for (int round = 0; round < 10; ++round) {
      const uint64_t first = kMultipliers[0] * x.words[0];
      const uint64_t second = kMultipliers[1] * x.words[2];
      x = {{high(second) ^ x.words[1] ^ keys[0], low(second), high(first) ^ x.words[3] ^ keys[1],
            low(first)}};
      keys[0] += kKeySteps[0];
      keys[1] += kKeySteps[1];
    }
    return x;
  }

  static uint32_t low(uint64_t x) { return static_cast<uint32_t>(x); }
  static uint32_t high(uint64_t x) { return static_cast<uint32_t>(x >> 32); }
};

}  // namespace midge
