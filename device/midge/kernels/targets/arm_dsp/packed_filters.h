// The table of the kernels that pack int8 weights.
//
// Two channels share each halfword, as 256 * high + low with both signed. SMLAD on the word as it
// is adds up 256 * (the high channel's sum) + (the low channel's); one SXTB16 in place then gives
// the low channel's weights. Subtracting one total from the other at the end leaves 256 times the
// high channel's sum, provided that this fits. So four weights cost one load and one unpacking.
//
// Channels come in blocks of four, of which 1 and 3 are high:
//
//   int32_t start[4];           the accumulators' first values
//   uint32_t steps[steps][2];   channels 0 and 1, then 2 and 3
//   BlockScales scales;         absent if all the blocks share one, which then ends the table
//
// Steps 2q and 2q + 1 hold the even and the odd weights of quad q (patches.h). With wCK for weight
// K of channel C, the four words of the first quad are, from the lowest byte up:
//
//   step 0   | w00 w10 w02 w12 | w20 w30 w22 w32 |
//   step 1   | w01 w11 w03 w13 | w21 w31 w23 w33 |
//              low high
//
// A high byte is one less than its weight where the low byte is negative. Weights past the depth
// are zero. If a group is not whole blocks, its last block overlaps the one before.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/base/memory.h"
#include "midge/kernels/targets/arm_dsp/packed_channel.h"

namespace midge::arm_dsp {

struct BlockScales {
  struct {
    int32_t mantissa;
    int32_t addend;
  } factors[4];
  uint8_t shifts[4];
};

class PackedFilters {
 public:
  static constexpr int32_t kChannels = 4;  // In a block.
  static constexpr int32_t kStartBytes = 16;
  static constexpr int32_t kStepBytes = 8;
  static constexpr int32_t kScalesBytes = sizeof(BlockScales);

  constexpr PackedFilters(const Int8Params& p, bool shares_scales)
      : steps_(p.depth() / 4 * 2 + lesser<int32_t>(p.depth() % 4, 2)),
        channels_(p.out_channels / p.groups),
        groups_(p.groups),
        shares_scales_(shares_scales) {}

  constexpr int32_t steps() const { return steps_; }
  constexpr bool shares_scales() const { return shares_scales_; }
  constexpr int32_t group_channels() const { return channels_; }
  constexpr int32_t scales_offset() const { return kStartBytes + steps_ * kStepBytes; }
  constexpr int32_t block_bytes() const {
    return scales_offset() + (shares_scales_ ? 0 : kScalesBytes);
  }
  constexpr int32_t group_bytes() const { return divide_up(channels_, kChannels) * block_bytes(); }

  // The kernels load the start of a block before they know that there is one.
  constexpr int64_t bytes() const {
    return int64_t{groups_} * divide_up(channels_, kChannels) * block_bytes() +
           (shares_scales_ ? kScalesBytes : kStartBytes);
  }

  bool can_hold(const Int8Params& p, const Int8Constants& constants) const {
    if (p.depth() < 4 || channels_ < kChannels || bytes() > INT32_MAX) return false;
    for (int32_t block = 0; block < blocks(); ++block) {
      for (int32_t low = 0; low < kChannels; low += 2) {
        const PackedChannel pair[2] = {channel(p, constants, block, low),
                                       channel(p, constants, block, low + 1)};
        if (!pair[0].fits() || !pair[1].fits()) return false;
        for (int32_t k = 0; k < p.depth(); ++k) {
          if (halfword(pair, k) < INT16_MIN) return false;
        }
      }
    }
    return true;
  }

  void fill(const Int8Params& p, const Int8Constants& constants, void* table) const {
    memset(table, 0, static_cast<size_t>(bytes()));
    auto* const first = static_cast<uint8_t*>(table);
    for (int32_t block = 0; block < blocks(); ++block) {
      uint8_t* const start = first + block * block_bytes();
      BlockScales scales = {};
      for (int32_t low = 0; low < kChannels; low += 2) {
        const PackedChannel pair[2] = {channel(p, constants, block, low),
                                       channel(p, constants, block, low + 1)};
        const Finish finishes[2] = {pair[0].finish(packed_rounding(p)),
                                    pair[1].finish(packed_rounding(p))};
        const auto high = static_cast<uint32_t>(finishes[1].bias) * 256;
        store_unaligned(start + 4 * low, finishes[0].bias);
        store_unaligned(start + 4 * low + 4, high + static_cast<uint32_t>(finishes[0].bias));
        for (int32_t i = 0; i < 2; ++i) {
          scales.factors[low + i] = {finishes[i].mantissa, finishes[i].addend};
          scales.shifts[low + i] = finishes[i].shift;
        }
        for (int32_t k = 0; k < p.depth(); ++k) {
          uint8_t* step = start + kStartBytes + (k / 4 * 2 + k % 2) * kStepBytes;
          store_unaligned(step + 2 * low + (k & 2), static_cast<int16_t>(halfword(pair, k)));
        }
      }
      store_unaligned(shares_scales_ ? first + group_bytes() : start + scales_offset(), scales);
    }
  }

 private:
  constexpr int32_t blocks() const { return groups_ * divide_up(channels_, kChannels); }

  static int32_t halfword(const PackedChannel* pair, int32_t k) {
    return 256 * pair[1].weight(k) + pair[0].weight(k);
  }

  PackedChannel channel(const Int8Params& p, const Int8Constants& constants, int32_t block,
                        int32_t lane) const {
    const int32_t per_group = divide_up(channels_, kChannels);
    const int32_t index = block / per_group * channels_ +
                          lesser(block % per_group * kChannels, channels_ - kChannels) + lane;
    return {p, constants, index, {index * p.depth(), 1}, lane % 2 * 8};
  }

  int32_t steps_;
  int32_t channels_;
  int32_t groups_;
  bool shares_scales_;
};

}  // namespace midge::arm_dsp
