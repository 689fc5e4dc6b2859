#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "midge/midge.h"
#include "unit/test_model.h"

namespace midge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Operator kKeywordOperators[] = {ops::conv_2d_int8, ops::reshape,
                                          ops::fully_connected_int8, ops::softmax_int8};

std::vector<float> values_of(const Tensor& tensor) {
  std::vector<float> values;
  for (size_t i = 0; i < tensor.count(); ++i) values.push_back(tensor.get(i));
  return values;
}

std::vector<float> run(Interpreter& interpreter, LayerHook* hook = nullptr) {
  for (int input = 0; input < interpreter.input_count(); ++input) {
    const Tensor tensor = interpreter.input(input);
    for (size_t i = 0; i < tensor.count(); ++i) tensor.set(i, static_cast<float>(i % 7 + 1) / 8);
  }
  EXPECT_EQ(interpreter.invoke(hook), Status::kOk) << explanation(interpreter);
  return values_of(interpreter.output());
}

class InterpreterTest : public testing::Test {
 protected:
  Status load(const TestModel& model, const Options& options = {}) {
    return net.load(model, all_operators(), arena, options);
  }

  alignas(16) uint8_t arena[1 << 16] = {};
  Interpreter net;
  TestModel keyword{"keyword_int8"};
};

TEST_F(InterpreterTest, RunsWithOnlyTheOperatorsThatTheModelNeeds) {
  ASSERT_EQ(net.load(keyword, kKeywordOperators, arena), Status::kOk) << explanation(net);
  const Tensor input = net.input();
  EXPECT_EQ(input.type(), Type::kInt8);
  EXPECT_THAT((std::vector{input.dim(0), input.dim(1), input.dim(2), input.dim(3)}),
              ElementsAre(1, 25, 10, 1));
  EXPECT_NE(input.data<int8_t>(), nullptr);
  EXPECT_EQ(input.data<float>(), nullptr);
  float total = 0;
  for (const float probability : run(net)) total += probability;
  EXPECT_NEAR(total, 1, 0.02);
}

TEST_F(InterpreterTest, NamesEveryMissingOperatorAtOnceWithItsLine) {
  constexpr Operator kWrong[] = {ops::depthwise_conv_2d_int8, ops::fully_connected_float32,
                                 ops::reshape};
  // Whatever else is wrong, such as the arena.
  ASSERT_EQ(net.load(keyword, kWrong, {arena, 16}), Status::kMissingOperators);
  EXPECT_EQ(explanation(net),
            "The model needs operators that midge has, but this program did not link. Add these "
            "lines to the list that you pass to load():\n"
            "  midge::ops::conv_2d_int8,  // CONV_2D\n"
            "  midge::ops::fully_connected_int8,  // FULLY_CONNECTED\n"
            "  midge::ops::softmax_int8,  // SOFTMAX");
}

TEST_F(InterpreterTest, TellsWhatMidgeLacksFromWhatWasNotLinked) {
  const TestModel flex("flex_sinh");
  ASSERT_EQ(load(flex), Status::kMissingOperators);
  EXPECT_THAT(explanation(net),
              HasSubstr("midge does not have:\n  FlexSinh: a TensorFlow (Flex) operator"));
  EXPECT_THAT(explanation(net), HasSubstr("TFLITE_BUILTINS"));
  EXPECT_THAT(explanation(net), Not(HasSubstr("did not link")));
}

TEST_F(InterpreterTest, AfterAFailedLoadEveryCallIsSafeAndARetryWorks) {
  ASSERT_EQ(load(keyword), Status::kOk);
  const std::vector<float> expected = run(net);
  const size_t needed = net.arena_bytes();

  ASSERT_EQ(net.load(keyword, kKeywordOperators, {nullptr, 0}), Status::kArenaTooSmall);
  EXPECT_EQ(net.invoke(), Status::kNotLoaded);
  EXPECT_EQ(net.reset(), Status::kNotLoaded);
  EXPECT_EQ(net.select("serving_default"), Status::kNotLoaded);
  EXPECT_EQ(net.input_count() + net.output_count(), 0);
  EXPECT_FALSE(net.input().valid() || net.output().valid() || net.tensor(0).valid() ||
               net.layer_output({0, 0}).valid());
  EXPECT_STREQ(net.layer_name({0, 0}), "");
  EXPECT_EQ(net.input().write(arena, 250), Status::kNotLoaded);
  net.input().set(0, 1);
  EXPECT_EQ(net.output().get(0), 0);
  // The first failure is still the one that is explained.
  EXPECT_THAT(explanation(net),
              HasSubstr("alignas(16) static uint8_t arena[" + std::to_string(needed) + "];"));

  ASSERT_EQ(net.load(keyword, kKeywordOperators, {arena, net.arena_bytes()}), Status::kOk);
  EXPECT_EQ(run(net), expected);
}

TEST_F(InterpreterTest, SaysWhatIsNotAWholeModel) {
  EXPECT_THAT(explanation(net), HasSubstr("No model is loaded"));
  const uint8_t text[] = "<!DOCTYPE html>";
  EXPECT_EQ(net.load(text, all_operators(), arena), Status::kMalformedModel);
  EXPECT_THAT(explanation(net), HasSubstr("not a .tflite model"));
  EXPECT_EQ(net.load({nullptr, 100}, all_operators(), arena), Status::kMalformedModel);

  for (size_t size = 8; size < keyword.bytes.size() - 16; size += 37) {
    const std::vector<uint8_t> start(keyword.bytes.data(), keyword.bytes.data() + size);
    ASSERT_EQ(net.load({start.data(), size}, all_operators(), arena), Status::kMalformedModel)
        << size;
    ASSERT_THAT(explanation(net), HasSubstr("cut short")) << size;
  }
}

TEST_F(InterpreterTest, TheHookSeesEachLayerAndItsOutput) {
  struct Recorder final : LayerHook {
    explicit Recorder(const Interpreter& loaded) : net(loaded) {}
    void before(Layer layer) override {
      events.push_back(std::string("before ") + net.layer_name(layer));
    }
    void after(Layer layer) override {
      events.push_back("after " + std::to_string(layer.index));
      last = values_of(net.layer_output(layer));
    }
    const Interpreter& net;
    std::vector<std::string> events;
    std::vector<float> last;
  } recorder(net);
  Options options;
  options.keep = Keep::kLayerTensors;
  ASSERT_EQ(load(keyword, options), Status::kOk);
  const std::vector<float> result = run(net, &recorder);
  EXPECT_THAT(recorder.events,
              ElementsAre("before CONV_2D", "after 0", "before CONV_2D", "after 1",
                          "before FULLY_CONNECTED", "after 3", "before SOFTMAX", "after 4"));
  EXPECT_EQ(recorder.last, result);
}

TEST_F(InterpreterTest, KeepsInputsOnRequest) {
  Options options;
  options.keep = Keep::kInputs;
  ASSERT_EQ(load(keyword, options), Status::kOk);
  const std::vector<float> first = run(net);
  ASSERT_EQ(net.invoke(), Status::kOk);
  EXPECT_EQ(values_of(net.output()), first);
}

TEST_F(InterpreterTest, TakesInputShapesFromTheCaller) {
  const TestModel model("open_batch_int8");
  const int32_t dims[] = {3, 8, 8, 2};
  InputShape shapes[] = {{0, dims}};
  Options options;
  options.input_shapes = {shapes, 1};
  ASSERT_EQ(load(model, options), Status::kOk) << explanation(net);
  EXPECT_EQ(net.output().dim(0), 3);

  const int32_t wrong_channels[] = {1, 8, 8, 5};
  shapes[0].dims = wrong_channels;
  EXPECT_EQ(load(model, options), Status::kMalformedModel);
  EXPECT_THAT(explanation(net), HasSubstr("Layer 0 (CONV_2D)"));
  shapes[0].input = 1;
  EXPECT_EQ(load(model, options), Status::kBadArgument);
}

TEST_F(InterpreterTest, ResetRestoresWhatAFreshLoadGives) {
  for (const char* name : {"stateful_lstm", "resource_variable"}) {
    const TestModel model(name);
    ASSERT_EQ(load(model), Status::kOk) << explanation(net);
    const std::vector<float> first = run(net);
    EXPECT_NE(run(net), first) << name;
    ASSERT_EQ(net.reset(), Status::kOk);
    EXPECT_EQ(run(net), first) << name;
  }
}

TEST_F(InterpreterTest, SignaturesShareTheirVariables) {
  const TestModel model("two_signatures");
  ASSERT_EQ(load(model), Status::kOk) << explanation(net);
  ASSERT_EQ(net.select("add"), Status::kOk);
  EXPECT_THAT(run(net), ElementsAre(1.625, -1.75, 0.625, 8.5));
  ASSERT_EQ(net.select("scaled"), Status::kOk);
  EXPECT_THAT(run(net), ElementsAre(1.625 / 8, -1.75 / 4, 0.625 * 3 / 8, 8.5 / 2));
  EXPECT_EQ(net.select("train"), Status::kBadArgument);
  EXPECT_THAT(explanation(net), HasSubstr("add, scaled"));
}

TEST_F(InterpreterTest, ALoopStopsAtItsLimit) {
  const TestModel model("while_gru");
  Options options;
  options.loop_limit = 5;
  ASSERT_EQ(load(model, options), Status::kOk) << explanation(net);
  run(net);
  options.loop_limit = 4;
  ASSERT_EQ(load(model, options), Status::kOk);
  EXPECT_EQ(net.invoke(), Status::kBadData);
  EXPECT_THAT(explanation(net), HasSubstr("(WHILE): The loop did not end"));
}

TEST_F(InterpreterTest, ModelsTakeTurnsInASharedArenaAndKeepTheirState) {
  const TestModel lstm("stateful_lstm");
  ASSERT_EQ(load(lstm), Status::kOk);
  const std::vector<float> first = run(net);
  const std::vector<float> second = run(net);
  ASSERT_EQ(load(keyword), Status::kOk);
  const std::vector<float> spotted = run(net);
  const size_t alone = net.arena_bytes();

  alignas(16) static uint8_t shared[1 << 15];
  alignas(16) static uint8_t other_arena[1 << 15];
  Options options;
  options.shared_arena = shared;
  Interpreter other;
  ASSERT_EQ(other.load(lstm, all_operators(), other_arena, options), Status::kOk);
  EXPECT_EQ(run(other), first);
  ASSERT_EQ(load(keyword, options), Status::kOk);
  EXPECT_EQ(net.arena_bytes() + net.shared_arena_bytes(), alone);
  EXPECT_EQ(run(net), spotted);
  EXPECT_EQ(run(other), second);

  const size_t needed = net.shared_arena_bytes();
  options.shared_arena = {shared, 64};
  EXPECT_EQ(load(keyword, options), Status::kArenaTooSmall);
  EXPECT_EQ(net.shared_arena_bytes(), needed);
}

TEST_F(InterpreterTest, AFastArenaTakesBuffersOutOfTheArena) {
  ASSERT_EQ(load(keyword), Status::kOk);
  const std::vector<float> expected = run(net);
  const size_t alone = net.arena_bytes();

  alignas(16) static uint8_t fast[1 << 15];
  Options options;
  options.fast_arena = fast;
  ASSERT_EQ(load(keyword, options), Status::kOk);
  const size_t all_buffers = net.fast_arena_bytes();
  EXPECT_LT(net.arena_bytes(), alone);
  EXPECT_GE(static_cast<uint8_t*>(net.input().raw()), fast);
  EXPECT_LT(static_cast<uint8_t*>(net.input().raw()), fast + all_buffers);
  EXPECT_EQ(run(net), expected);

  options.fast_arena = {fast, all_buffers / 2};
  ASSERT_EQ(load(keyword, options), Status::kOk);
  EXPECT_GT(net.fast_arena_bytes(), 0U);
  EXPECT_LE(net.fast_arena_bytes(), all_buffers / 2);
  EXPECT_EQ(run(net), expected);

  alignas(16) static uint8_t shared[1 << 15];
  options.shared_arena = shared;
  EXPECT_EQ(load(keyword, options), Status::kBadArgument);
}

}  // namespace
}  // namespace midge
