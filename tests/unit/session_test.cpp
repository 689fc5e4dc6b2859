#include "midge/session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "midge/model/model.h"
#include "session/state.h"
#include "unit/test_model.h"

namespace midge::host {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

std::string path_of(const std::string& name) {
  return MIDGE_TEST_MODELS "/" + name + "/model.tflite";
}

std::vector<float> run(Session& session) {
  const Tensor input = session.input();
  for (size_t i = 0; i < input.count(); ++i) input.set(i, static_cast<float>(i % 7) / 8);
  session.invoke();
  std::vector<float> values;
  for (size_t i = 0; i < session.output().count(); ++i) values.push_back(session.output().get(i));
  return values;
}

// Everything that it is made from is gone when it returns.
Session make_with_plugin(std::weak_ptr<Delegate>& watch) {
  const TestModel model("residual_float32");
  SessionOptions options;
  options.delegates = {load_delegate(MIDGE_TEST_PLUGIN)};
  watch = options.delegates[0];
  return Session(model, options);
}

TEST(Session, KeepsItsModelAndDeviceForAsLongAsItLives) {
  Session on_cpu = Session::from_file(path_of("residual_float32"));
  const std::vector<float> expected = run(on_cpu);
  std::weak_ptr<Delegate> device;
  Session first = make_with_plugin(device);
  const void* input = first.input().raw();
  Session second = std::move(first);
  EXPECT_EQ(second.input().raw(), input);
  EXPECT_THAT(run(second), Pointwise(FloatNear(1e-5F), expected));
  EXPECT_GT(second.placement().accelerated_share().value(), 0.5);
  EXPECT_FALSE(device.expired());
  second = std::move(on_cpu);
  EXPECT_TRUE(device.expired());
}

TEST(Session, SharesAModelAndADelegate) {
  const auto model = std::make_shared<std::vector<uint8_t>>(TestModel("residual_float32").bytes);
  SessionOptions options;
  options.delegates = {load_delegate(MIDGE_TEST_PLUGIN)};
  auto first = std::make_unique<Session>(model, options);
  Session second(model, options);
  EXPECT_EQ(model.use_count(), 3);
  const std::vector<float> expected = run(*first);
  first.reset();
  EXPECT_EQ(run(second), expected);
}

TEST(Session, ASecondDelegateGetsWhatTheFirstLeft) {
  Session on_cpu = Session::from_file(path_of("residual_float32"));
  SessionOptions options;
  options.delegates = {load_delegate(MIDGE_TEST_PLUGIN, {{"nodes", "0"}}),
                       load_delegate(MIDGE_TEST_PLUGIN)};
  Session session = Session::from_file(path_of("residual_float32"), options);
  EXPECT_THAT(run(session), Pointwise(FloatNear(1e-5F), run(on_cpu)));
  EXPECT_EQ(session.placement().layers[0].partition, 0);

  std::swap(options.delegates[0], options.delegates[1]);
  EXPECT_THAT([&] { Session::from_file(path_of("residual_float32"), options); },
              ThrowsMessage<Error>(HasSubstr("Nothing would run on libtest_plugin.so")));
}

TEST(Session, SaysThatNothingIsAcceleratedWithoutAnAccelerator) {
  const PlacementReport report = Session::from_file(path_of("keyword_int8")).placement();
  EXPECT_EQ(report.accelerated_share(), 0);
  EXPECT_EQ(report.layers.at(0).reason, "no accelerator is attached");
  EXPECT_THAT(report.text(), HasSubstr("Nothing is accelerated."));
}

TEST(Session, ThrowsTheCauseOfEachFailure) {
  EXPECT_THAT([] { Session::from_file("absent.tflite"); },
              ThrowsMessage<Error>(HasSubstr("absent.tflite: No such file")));
  EXPECT_THAT([] { Session::from_file(path_of("flex_sinh")); },
              ThrowsMessage<Error>(HasSubstr("FlexSinh")));
  EXPECT_THROW(Session{Session::SharedModel()}, Error);
  EXPECT_THROW(load_delegate("libabsent.so"), LibraryError);
  EXPECT_THROW(load_delegate(MIDGE_TEST_PLUGIN, {{"device", "none"}}), DeviceError);
}

TEST(Session, TakesShapesForEachSignature) {
  const TestModel model("two_signatures");
  const File file = {model.bytes.data(), static_cast<uint32_t>(model.bytes.size()), false};
  const Signature second = Model(file).signature(1);
  Session plain(model);
  const int32_t first_batch = plain.input().dim(0);
  plain.check(plain.interpreter().select(second.name()));
  std::vector<int32_t> dims = {5};
  for (int axis = 1; axis < plain.input().rank(); ++axis) dims.push_back(plain.input().dim(axis));

  SessionOptions options;
  options.signature_shapes[second.name()][0] = dims;
  Session session(model, options);
  session.check(session.interpreter().select(second.name()));
  EXPECT_EQ(session.input().dim(0), 5);
  select_subgraph(session, 0);
  EXPECT_EQ(session.input().dim(0), first_batch);

  options.signature_shapes["absent"][0] = dims;
  EXPECT_THAT([&] { Session(model, options); }, ThrowsMessage<Error>(HasSubstr("No signature")));
}

}  // namespace
}  // namespace midge::host
