// The accelerator interface as firmware meets it. tests/delegates compares partitions with
// LiteRT's.
#include "midge/accelerator.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "midge/custom.h"
#include "midge/midge.h"
#include "unit/test_model.h"

namespace midge {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

// Runs a softmax of beta 1 on one row, with the exponentials in its scratch.
class SoftmaxUnit final : public Accelerator {
 public:
  const char* name() const override { return "the unit"; }

  const char* claim(Claims& claims) override {
    ++claim_count;
    claims.take_unless([&](int32_t layer) {
      const OperatorId id = claims.model().operator_id(claims.subgraph().op(layer));
      return std::strcmp(operator_name(id), "SOFTMAX") == 0 ? nullptr : "it has only softmax";
    });
    return claim_failure;
  }

  Status prepare(const Partition& /*partition*/, Node& node, uint32_t& scratch_bytes) override {
    MIDGE_TRY(node.expect_operands(1, 1, 1));
    MIDGE_TRY(node.expect_type(Type::kInt8, node.input(0), node.output(0)));
    count_ = node.input(0).count();
    scale_ = node.input(0).scale();
    scratch_bytes = count_ * sizeof(float);
    return node.define(node.output(0), node.input(0).shape());
  }

  const char* invoke(const Partition& /*partition*/, Span<void* const> memory) override {
    const auto* input = static_cast<const int8_t*>(memory[0]);
    auto* output = static_cast<int8_t*>(memory[1]);
    auto* powers = static_cast<float*>(memory[2]);
    float sum = 0;
    for (int i = 0; i < count_; ++i) sum += powers[i] = std::exp(scale_ * input[i]);
    for (int i = 0; i < count_; ++i)
      output[i] = static_cast<int8_t>(std::min(std::round(powers[i] / sum * 256) - 128, 127.0F));
    ++invoke_count;
    return invoke_failure;
  }

  int claim_count = 0;
  int invoke_count = 0;
  const char* claim_failure = nullptr;
  const char* invoke_failure = nullptr;

 private:
  int count_ = 0;
  float scale_ = 0;
};

constexpr Operator kAllButSoftmax[] = {ops::conv_2d_int8, ops::reshape, ops::fully_connected_int8};

std::vector<float> outputs_of(Interpreter& net) {
  for (size_t i = 0; i < net.input().count(); ++i)
    net.input().set(i, static_cast<float>(i % 5) / 4);
  EXPECT_EQ(net.invoke(), Status::kOk) << explanation(net);
  std::vector<float> values;
  for (size_t i = 0; i < net.output().count(); ++i) values.push_back(net.output().get(i));
  return values;
}

class AcceleratorTest : public testing::Test {
 protected:
  AcceleratorTest() { options.placement = &placement; }

  Status place(const TestModel& model, Fallback fallback = Fallback::kPartial,
               const char* signature = nullptr) {
    return placement.place(model, accelerators, workspace, fallback, signature);
  }
  std::string why() const {
    return host::collect_text([&](auto write, void* text) { placement.explain(write, text); });
  }
  Layer softmax() const {
    const File file = {keyword.bytes.data(), static_cast<uint32_t>(keyword.bytes.size()), false};
    return {0, Model(file).subgraph(0).operator_count() - 1};
  }

  TestModel keyword{"keyword_int8"};
  SoftmaxUnit unit;
  Accelerator* accelerators[1] = {&unit};
  uint8_t workspace[4096] = {};
  Placement placement;
  Options options;
  alignas(16) uint8_t arena[1 << 16] = {};
  Interpreter net;
};

TEST_F(AcceleratorTest, RunsWhatItClaimedWithoutThatOperatorBeingLinked) {
  ASSERT_EQ(net.load(keyword, all_operators(), arena), Status::kOk);
  const std::vector<float> expected = outputs_of(net);
  ASSERT_EQ(place(keyword), Status::kOk) << why();
  ASSERT_EQ(net.load(keyword, kAllButSoftmax, arena, options), Status::kOk) << explanation(net);
  EXPECT_THAT(outputs_of(net), Pointwise(FloatNear(1.0F / 256), expected));
  EXPECT_EQ(unit.invoke_count, 1);

  EXPECT_EQ(placement.where(softmax()).accelerator, &unit);
  EXPECT_EQ(placement.where(softmax()).partition, 0);
  EXPECT_EQ(placement.where({0, 0}).accelerator, nullptr);
  EXPECT_STREQ(placement.where({0, 0}).reason, "it has only softmax");
  EXPECT_STREQ(placement.where({-1, 0}).reason, "no such layer has been placed");
}

TEST_F(AcceleratorTest, TellsTheArenaThatWorksAndClaimsOnlyOnce) {
  ASSERT_EQ(place(keyword), Status::kOk);
  ASSERT_EQ(net.load(keyword, kAllButSoftmax, {arena, 64}, options), Status::kArenaTooSmall);
  EXPECT_THAT(explanation(net), Not(HasSubstr("softmax")));
  const size_t needed = net.arena_bytes();
  for (size_t size = 0; size < needed; size += 16) {
    ASSERT_EQ(net.load(keyword, kAllButSoftmax, {arena, size}, options), Status::kArenaTooSmall);
    ASSERT_EQ(net.arena_bytes(), needed) << size;
  }
  EXPECT_EQ(net.load(keyword, kAllButSoftmax, {arena, needed}, options), Status::kOk);
  EXPECT_EQ(unit.claim_count, 1);
}

TEST_F(AcceleratorTest, ListsOnlyTheMissingOperatorsThatTheCpuNeeds) {
  ASSERT_EQ(place(keyword), Status::kOk);
  ASSERT_EQ(net.load(keyword, {kAllButSoftmax, 2}, arena, options), Status::kMissingOperators);
  EXPECT_THAT(explanation(net), HasSubstr("fully_connected_int8"));
  EXPECT_THAT(explanation(net), Not(HasSubstr("softmax")));
}

TEST_F(AcceleratorTest, TakingNothingIsAnErrorUnlessItIsAllowed) {
  const TestModel custom("flex_sinh");
  EXPECT_EQ(place(custom), Status::kNotAccelerated);
  EXPECT_THAT(why(), HasSubstr("Nothing would run on the unit"));
  EXPECT_THAT(why(), HasSubstr("layer 0 (FlexSinh): it has only softmax"));
  EXPECT_EQ(place(custom, Fallback::kFull), Status::kOk);
  EXPECT_EQ(place(keyword, Fallback::kNone), Status::kNotAccelerated);
  EXPECT_THAT(why(), HasSubstr("No layer may fall back"));
  // Not even a caller that overlooks the status gets the CPU in silence.
  EXPECT_EQ(net.load(keyword, all_operators(), arena, options), Status::kBadArgument);
}

TEST_F(AcceleratorTest, RefusesAPlacementOfSomethingElse) {
  EXPECT_EQ(net.load(keyword, all_operators(), arena, options), Status::kBadArgument);
  ASSERT_EQ(place(keyword), Status::kOk);
  const TestModel two("two_signatures");
  EXPECT_EQ(net.load(two, all_operators(), arena, options), Status::kBadArgument);
  EXPECT_THAT(explanation(net), HasSubstr("not made for this model"));

  EXPECT_EQ(place(two, Fallback::kFull, "absent"), Status::kBadArgument);
  const File file = {two.bytes.data(), static_cast<uint32_t>(two.bytes.size()), false};
  const char* signature = Model(file).signature(1).name();
  ASSERT_EQ(place(two, Fallback::kFull, signature), Status::kOk);
  EXPECT_EQ(net.load(two, all_operators(), arena, options), Status::kBadArgument);
  options.signature = signature;
  EXPECT_EQ(net.load(two, all_operators(), arena, options), Status::kOk) << explanation(net);
}

TEST_F(AcceleratorTest, PassesOnTheWordsOfADeviceThatFails) {
  unit.claim_failure = "it is asleep";
  EXPECT_EQ(place(keyword), Status::kAcceleratorFailed);
  EXPECT_EQ(why(), "the unit failed: it is asleep");
  unit.claim_failure = nullptr;
  unit.invoke_failure = "It timed out.";
  ASSERT_EQ(place(keyword), Status::kOk);
  ASSERT_EQ(net.load(keyword, kAllButSoftmax, arena, options), Status::kOk);
  EXPECT_EQ(net.invoke(), Status::kAcceleratorFailed);
  EXPECT_THAT(explanation(net), HasSubstr("(SOFTMAX): It timed out."));
}

TEST_F(AcceleratorTest, TheWorkspaceThatItAsksForSufficesAtAnyAddress) {
  const size_t needed = Placement::workspace_bytes(keyword);
  EXPECT_EQ(placement.place(keyword, accelerators, {workspace, needed - 1}),
            Status::kArenaTooSmall);
  EXPECT_THAT(why(), HasSubstr(std::to_string(needed) + " bytes"));
  for (size_t offset = 0; offset < 8; ++offset) {
    std::fill(std::begin(workspace), std::end(workspace), 0xA5);
    EXPECT_EQ(placement.place(keyword, accelerators, {workspace + offset, needed}), Status::kOk);
    EXPECT_TRUE(std::all_of(workspace + offset + needed, std::end(workspace),
                            [](uint8_t byte) { return byte == 0xA5; }));
  }
}

TEST_F(AcceleratorTest, SurvivesDamagedModels) {
  int refused = 0;
  for (size_t at = 0; at < keyword.bytes.size(); at += 7) {
    TestModel damaged = keyword;
    damaged.bytes[at] ^= 0x41;
    if (place(damaged) != Status::kOk ||
        net.load(damaged, kAllButSoftmax, arena, options) != Status::kOk)
      ++refused;
    EXPECT_FALSE(why().empty());
  }
  EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace midge
