#include "midge/plan/planner.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "midge/base/limits.h"
#include "midge/plan/by_size.h"

namespace midge {
namespace {

int64_t plan(std::vector<Buffer>& buffers) {
  std::vector<int32_t> workspace(buffers.size());
  return plan_buffers({buffers.data(), buffers.size()}, {workspace.data(), workspace.size()});
}

bool may_overlap(const std::vector<Buffer>& buffers, size_t input, size_t output) {
  const Buffer& in = buffers[input];
  const Buffer& out = buffers[output];
  return in.heir == static_cast<int32_t>(output) && in.last == out.first &&
         int64_t{out.offset} + in.lead <= in.offset;
}

// Straight from the definition, pair by pair.
testing::AssertionResult is_sound(const std::vector<Buffer>& buffers, int64_t size) {
  for (size_t i = 0; i < buffers.size(); ++i) {
    const Buffer& a = buffers[i];
    if (a.offset < 0 || a.offset % kBufferAlignment != 0 || a.offset + a.bytes > size) {
      return testing::AssertionFailure() << "buffer " << i << " is misplaced";
    }
    for (size_t j = 0; j < i; ++j) {
      const Buffer& b = buffers[j];
      const bool in_time = a.first <= b.last && b.first <= a.last;
      const bool in_space =
          std::max(a.offset, b.offset) < std::min<int64_t>(a.offset + a.bytes, b.offset + b.bytes);
      if (in_time && in_space && !may_overlap(buffers, i, j) && !may_overlap(buffers, j, i)) {
        return testing::AssertionFailure() << "buffers " << j << " and " << i << " collide";
      }
    }
  }
  return testing::AssertionSuccess();
}

// Buffer i is written at step i and read at the next.
std::vector<Buffer> chain(const std::vector<uint32_t>& sizes,
                          const std::vector<uint32_t>& leads = {}) {
  std::vector<Buffer> buffers;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const auto step = static_cast<int32_t>(i);
    buffers.push_back({sizes[i], step, step + 1, i < leads.size() ? step + 1 : kNoBuffer,
                       i < leads.size() ? leads[i] : 0});
  }
  return buffers;
}

TEST(Planner, AChainTakesItsLargestPair) {
  std::vector<Buffer> buffers = chain({1600, 3200, 800, 2400, 16});
  EXPECT_EQ(plan(buffers), 4800);
  EXPECT_TRUE(is_sound(buffers, 4800));
}

TEST(Planner, StepsInPlaceShareOneBuffer) {
  std::vector<Buffer> buffers = chain({1600, 1600, 1600, 1600}, {0, 0, 0});
  EXPECT_EQ(plan(buffers), 1600);
}

TEST(Planner, GrowsDownwardsForAnHeirOfTheLargestBuffer) {
  std::vector<Buffer> buffers = chain({1600, 3200, 800}, {1600, 32});
  EXPECT_EQ(plan(buffers), 3232);
  EXPECT_TRUE(is_sound(buffers, 3232));
}

TEST(Planner, LeavesRoomBelowThePeakForTheHeirsThatFollow) {
  std::vector<Buffer> buffers = chain({1600, 3200, 800, 1600, 1600}, {1600, 32, 800, 32});
  EXPECT_EQ(plan(buffers), 3232);
  EXPECT_TRUE(is_sound(buffers, 3232));
}

TEST(Planner, AnInputThatIsNeededLaterIsNotOverlapped) {
  std::vector<Buffer> buffers = chain({1600, 1600}, {0});
  buffers[0].last = 2;
  EXPECT_EQ(plan(buffers), 3200);
}

TEST(Planner, SaysWhenBuffersPassTheLimit) {
  std::vector<Buffer> buffers(5, {kMaxBytes, 0, 1});
  EXPECT_GT(plan(buffers), kMaxBytes);
  EXPECT_GT(plan_buffers_apart({buffers.data(), buffers.size()}), kMaxBytes);
}

TEST(Planner, ALongChainIsPlannedInBatchesWithoutGrowing) {
  std::vector<Buffer> buffers = chain(std::vector<uint32_t>(2000, 160));
  const int64_t size = plan(buffers);
  EXPECT_LE(size, 3 * 160);
  EXPECT_TRUE(is_sound(buffers, size));
}

TEST(Planner, RandomProblemsAreSound) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&random](int32_t limit) { return static_cast<int32_t>(random() % limit); };
    // Some are large and long-lived enough for batches, and for freezing what survives one.
    const int32_t count = seed % 50 == 0 ? 1500 : 1 + below(40);
    const int32_t longest = seed % 100 == 0 ? count : 6;
    std::vector<Buffer> buffers(count);
    for (int32_t i = 0; i < count; ++i) {
      buffers[i] = {static_cast<uint32_t>(below(2000)), i, i + below(longest)};
      if (buffers[i].last >= count || buffers[i].last == i || below(3) == 0) continue;
      buffers[i].heir = buffers[i].last;
      buffers[i].lead = below(2) * below(1000);
    }
    const int64_t size = plan(buffers);
    ASSERT_TRUE(is_sound(buffers, size)) << "seed " << seed;

    for (Buffer& buffer : buffers) buffer.heir = kNoBuffer;
    const int64_t by_size = plan_buffers_by_size({buffers.data(), buffers.size()}, kMaxBytes);
    ASSERT_TRUE(is_sound(buffers, by_size)) << "by size, seed " << seed;
  }
}

TEST(PlannerBySize, OnlyBuffersOfAboutOneSizeTakeTurns) {
  std::vector<Buffer> buffers = chain({4096, 1024, 4000, 1024, 2048, 4096});
  EXPECT_EQ(plan_buffers_by_size({buffers.data(), buffers.size()}, kMaxBytes), 4096 + 1024 + 2048);
  EXPECT_EQ(buffers[2].offset, buffers[0].offset);
  EXPECT_EQ(buffers[3].offset, buffers[1].offset);
  EXPECT_EQ(buffers[5].offset, buffers[0].offset);
}

TEST(PlannerBySize, KeepsTheEarlierPlanIfItNeedsTooMuch) {
  std::vector<Buffer> buffers = chain({4096, 1024, 2048, 512});
  const int64_t compact = plan(buffers);
  EXPECT_EQ(plan_buffers_by_size({buffers.data(), buffers.size()}, compact), 0);
  EXPECT_TRUE(is_sound(buffers, compact));
}

}  // namespace
}  // namespace midge
