// Runs a command stream from Vela on an Ethos-U, through Arm's core driver.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "midge/kernels/core/kernel.h"

#ifdef __ELF__
// As in ethosu_driver.h, but weak, so that a program without the driver still links.
extern "C" {
struct ethosu_driver;
__attribute__((weak)) ethosu_driver* ethosu_reserve_driver();
__attribute__((weak)) void ethosu_release_driver(ethosu_driver* driver);
__attribute__((weak)) int ethosu_invoke_v3(ethosu_driver* driver, const void* stream,
                                           int stream_bytes, uint64_t* addresses,
                                           const size_t* sizes, int count, void* user_argument);
__attribute__((weak)) int ethosu_invoke_auto(const void* stream, int stream_bytes,
                                             uint64_t* addresses, const size_t* sizes, int count,
                                             void* user_argument);
}
#endif

namespace midge {

struct EthosU {
  static constexpr uint32_t kAlignment = 16;  // Of the stream and of every base address.
  static constexpr int kMostBases = 8;        // The NPU has this many base registers.

  // Base 0 is the weights. The rest lie in the area: scratch, fast scratch, inputs, then outputs.
  struct Params {
    int32_t stream_bytes;
    int32_t base_count;
    uint32_t offsets[kMostBases];
    uint32_t bytes[kMostBases];
    MIDGE_FIELDS(stream_bytes, base_count, offsets, bytes)
  };

  // Vela plans both scratches from the same address. In most of its memory modes they are one
  // block, of one size. Otherwise they are two, and only the driver's fast memory keeps them apart.
  static constexpr bool are_two_blocks(uint32_t scratch_bytes, uint32_t fast_scratch_bytes) {
    return scratch_bytes != 0 && fast_scratch_bytes != 0 && scratch_bytes != fast_scratch_bytes;
  }

  static Outcome run(const Params& p, const uint8_t* stream, const uint8_t* weights,
                     uint8_t* area) {
    return invoke(p, stream, weights, area, nullptr);
  }

#ifdef __ELF__
  static bool has_driver() {
    return ethosu_reserve_driver != nullptr && ethosu_invoke_v3 != nullptr &&
           ethosu_release_driver != nullptr;
  }

  static Outcome invoke(const Params& p, const uint8_t* stream, const uint8_t* weights,
                        uint8_t* area, void* user_argument) {
    if (!has_driver()) return Outcome::kNoDriver;
    // Filled anew each time, since a driver with fast memory writes its address over base 2.
    uint64_t addresses[kMostBases];
    size_t sizes[kMostBases];
    for (int i = 0; i < kMostBases; ++i) {
      addresses[i] = reinterpret_cast<uintptr_t>(i == 0 ? weights : area + p.offsets[i]);
      sizes[i] = p.bytes[i];
    }
    ethosu_driver* const driver = ethosu_reserve_driver();
    // A driver for several kinds of NPU gives null, and chooses one when it sees the stream.
    // Those from before ethosu_invoke_auto() would crash on it.
    if (driver == nullptr && ethosu_invoke_auto == nullptr) return Outcome::kNoDevice;
    const int result = ethosu_invoke_v3(driver, stream, p.stream_bytes, addresses, sizes,
                                        p.base_count, user_argument);
    if (driver != nullptr) ethosu_release_driver(driver);
    if (result != 0) return Outcome::kAcceleratorFailed;
    const bool had_fast_memory = addresses[2] != reinterpret_cast<uintptr_t>(area + p.offsets[2]);
    return had_fast_memory || !are_two_blocks(p.bytes[1], p.bytes[2]) ? Outcome::kDone
                                                                      : Outcome::kNoFastMemory;
  }
#else
  static bool has_driver() { return false; }

  static Outcome invoke(const Params& /*p*/, const uint8_t* /*stream*/, const uint8_t* /*weights*/,
                        uint8_t* /*area*/, void* /*user_argument*/) {
    return Outcome::kNoDriver;
  }
#endif
};

MIDGE_HEADER_OF(EthosU)

}  // namespace midge
