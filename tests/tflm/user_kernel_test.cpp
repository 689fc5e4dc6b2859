#include <algorithm>

#include "fixture.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/flatbuffer_utils.h"
#include "tensorflow/lite/micro/kernels/kernel_util.h"

namespace {

using testing::HasSubstr;
using tflite::MicroInterpreter;
namespace micro = tflite::micro;

// What the kernel below was asked, and what its invoke answers.
struct Calls {
  int inits = 0, frees = 0, resets = 0;
  TfLiteStatus answer = kTfLiteOk;
} calls;

// It gives the input plus the number of invocations since a reset, by way of a scratch buffer.
struct Counter {
  int scratch;
  int turns;
};

void* init(TfLiteContext* context, const char* /*options*/, size_t /*length*/) {
  ++calls.inits;
  return context->AllocatePersistentBuffer(context, sizeof(Counter));
}

TfLiteStatus prepare(TfLiteContext* context, TfLiteNode* node) {
  TF_LITE_ENSURE_EQ(context, tflite::NumInputs(node), 1);
  const TfLiteTensor* input = tflite::GetMicroContext(context)->AllocateTempInputTensor(node, 0);
  TF_LITE_ENSURE_TYPES_EQ(context, input->type, kTfLiteFloat32);
  return context->RequestScratchBufferInArena(context, input->bytes,
                                              &static_cast<Counter*>(node->user_data)->scratch);
}

TfLiteStatus invoke(TfLiteContext* context, TfLiteNode* node) {
  auto& counter = *static_cast<Counter*>(node->user_data);
  const TfLiteEvalTensor* input = micro::GetEvalInput(context, node, 0);
  auto* scratch = static_cast<float*>(context->GetScratchBuffer(context, counter.scratch));
  const int count = micro::GetTensorShape(input).FlatSize();
  ++counter.turns;
  for (int i = 0; i < count; ++i) scratch[i] = static_cast<float>(counter.turns);
  auto* output = micro::GetTensorData<float>(micro::GetEvalOutput(context, node, 0));
  for (int i = 0; i < count; ++i) output[i] = micro::GetTensorData<float>(input)[i];
  for (int i = 0; i < count; ++i) output[i] += scratch[i];
  return calls.answer;
}

void release(TfLiteContext* /*context*/, void* /*counter*/) { ++calls.frees; }

void reset(TfLiteContext* /*context*/, void* counter) {
  ++calls.resets;
  static_cast<Counter*>(counter)->turns = 0;
}

class UserKernel : public TflmTest {
 protected:
  UserKernel() { calls = Calls(); }

  tflite::AllOpsResolver resolver() const {
    tflite::AllOpsResolver made;
    made.AddCustom("FlexSinh", &kernel);
    return made;
  }

  static float run(MicroInterpreter& interpreter) {
    TfLiteTensor* input = interpreter.input(0);
    std::fill_n(input->data.f, tflite::NumElements(input), 0.5F);
    EXPECT_EQ(interpreter.Invoke(), kTfLiteOk) << log;
    return interpreter.output(0)->data.f[tflite::NumElements(interpreter.output(0)) - 1];
  }

  TFLMRegistration kernel = micro::RegisterOp(init, prepare, invoke, release, reset);
  const tflite::Model* custom = model("flex_sinh");
};

TEST_F(UserKernel, RunsWithStateAndScratchAndIsFreed) {
  {
    MicroInterpreter interpreter(custom, resolver(), arena.data(), arena.size());
    EXPECT_EQ(run(interpreter), 1.5F);
    EXPECT_EQ(run(interpreter), 2.5F);
    interpreter.Reset();
    EXPECT_EQ(run(interpreter), 1.5F);
    EXPECT_EQ(calls.frees, 0);
  }
  EXPECT_EQ(calls.inits, 1);
  EXPECT_EQ(calls.resets, 2);
  EXPECT_EQ(calls.frees, 1);
}

TEST_F(UserKernel, IsFreedAsOftenAsItIsInitialisedWithASharedAllocator) {
  {
    auto* allocator = tflite::MicroAllocator::Create(arena.data(), arena.size());
    MicroInterpreter interpreter(custom, resolver(), allocator);
    EXPECT_EQ(run(interpreter), 1.5F);
  }
  EXPECT_EQ(calls.frees, calls.inits);
}

TEST_F(UserKernel, NeedsExactlyTheArenaThatIsReported) {
  size_t used = 0;
  {
    MicroInterpreter trial(custom, resolver(), arena.data(), arena.size());
    ASSERT_EQ(trial.AllocateTensors(), kTfLiteOk);
    used = trial.arena_used_bytes();
  }
  for (size_t size = 0; size <= used; size += 16) {
    std::vector<uint8_t> block(size);
    MicroInterpreter interpreter(custom, resolver(), block.data(), size);
    EXPECT_EQ(interpreter.AllocateTensors(), size == used ? kTfLiteOk : kTfLiteError);
  }
  EXPECT_THAT(log, HasSubstr("Make it " + std::to_string(used) + " bytes"));
}

TEST_F(UserKernel, ItsStatusReachesTheCaller) {
  MicroInterpreter interpreter(custom, resolver(), arena.data(), arena.size());
  calls.answer = tflite::kTfLiteAbort;
  EXPECT_EQ(interpreter.Invoke(), tflite::kTfLiteAbort);
  EXPECT_EQ(log, "");
  calls.answer = kTfLiteCancelled;
  EXPECT_EQ(interpreter.Invoke(), kTfLiteCancelled);
  EXPECT_THAT(log, HasSubstr("(FlexSinh): its kernel's invoke returned 8"));
}

TEST_F(UserKernel, AFailedPrepareFailsTheLoad) {
  kernel.prepare = [](TfLiteContext* context, TfLiteNode* node) {
    TF_LITE_ENSURE_EQ(context, tflite::NumOutputs(node), 2);
    return kTfLiteOk;
  };
  EXPECT_EQ(MicroInterpreter(custom, resolver(), arena.data(), arena.size()).Invoke(),
            kTfLiteError);
  EXPECT_THAT(log, HasSubstr("NumOutputs(node) is 1, but 2 is 2"));
  EXPECT_THAT(log, HasSubstr("(FlexSinh): Its kernel's prepare failed"));
  EXPECT_EQ(calls.frees, 1);
}

TEST_F(UserKernel, InTheOlderFormCanShapeItsOutputAndReachTheExternalContext) {
  const auto shape = [](TfLiteContext* context, TfLiteNode* node) {
    TfLiteTensor* output = tflite::GetOutput(context, node, 0);
    TF_LITE_ENSURE_OK(context, micro::CreateWritableTensorDimsWithCopy(
                                   context, output, micro::GetEvalOutput(context, node, 0)));
    output->dims->size = 1;
    output->dims->data[0] = 100;
    return kTfLiteOk;
  };
  const auto fill = [](TfLiteContext* context, TfLiteNode* node) {
    const float value = *static_cast<float*>(tflite::GetMicroContext(context)->external_context());
    std::fill_n(tflite::GetOutput(context, node, 0)->data.f, 100, value);
    return kTfLiteOk;
  };
  TfLiteRegistration older = {nullptr, nullptr, shape, fill, nullptr, 0, nullptr, 0};
  tflite::AllOpsResolver own;
  own.AddCustom("FlexSinh", &older);
  MicroInterpreter interpreter(custom, own, arena.data(), arena.size());
  float value = 7;
  ASSERT_EQ(interpreter.SetMicroExternalContext(&value), kTfLiteOk);
  EXPECT_EQ(run(interpreter), 7);
  EXPECT_EQ(interpreter.output(0)->bytes, 400U);
}

TEST_F(UserKernel, ComesFromAResolverOfTheProgramsOwn) {
  struct Resolver : tflite::MicroOpResolver {
    const TFLMRegistration* FindOp(tflite::BuiltinOperator op) const override {
      return op == tflite::BuiltinOperator_CONV_2D ? nullptr : all.FindOp(op);
    }
    const TFLMRegistration* FindOp(const char* /*name*/) const override { return &custom; }
    tflite::TfLiteBridgeBuiltinParseFunction GetOpDataParser(
        tflite::BuiltinOperator op) const override {
      return all.GetOpDataParser(op);
    }
    tflite::AllOpsResolver all;
    TFLMRegistration custom;
  } own;
  own.custom = kernel;
  MicroInterpreter interpreter(custom, own, arena.data(), arena.size() / 2);
  EXPECT_EQ(run(interpreter), 1.5F);

  uint8_t* rest = arena.data() + arena.size() / 2;
  EXPECT_EQ(MicroInterpreter(model("keyword_int8"), own, rest, 9000).Invoke(), kTfLiteError);
  EXPECT_THAT(log, HasSubstr("resolver.AddConv2D();"));
  EXPECT_THAT(log, HasSubstr("MicroMutableOpResolver<4>"));
  // One that is gone too early, and lacks operators.
  EXPECT_EQ(MicroInterpreter(custom, Resolver(), rest, 9000).Invoke(), kTfLiteError);
}

TEST_F(UserKernel, SeesTheGraph) {
  auto* allocator = tflite::MicroAllocator::Create(arena.data(), arena.size());
  auto* variables = tflite::MicroResourceVariables::Create(allocator, 1);
  kernel.invoke = [](TfLiteContext* context, TfLiteNode* /*node*/) {
    const tflite::MicroGraph& graph = tflite::GetMicroContext(context)->graph();
    EXPECT_EQ(graph.NumSubgraphs(), 1);
    EXPECT_EQ(graph.NumSubgraphInputs(0), 1U);
    EXPECT_EQ(graph.NumSubgraphOutputs(0), 1U);
    EXPECT_EQ(graph.NumSubgraphOutputs(1), 0U);
    EXPECT_EQ(graph.GetResourceVariables(), tflite::GetMicroContext(context)->external_context());
    return kTfLiteCancelled;
  };
  MicroInterpreter interpreter(custom, resolver(), allocator, variables);
  interpreter.SetMicroExternalContext(variables);
  EXPECT_EQ(interpreter.Invoke(), kTfLiteCancelled);
}

TEST(ActivationRange, IsQuantisedAndClamped) {
  TfLiteTensor output = {};
  output.type = kTfLiteInt8;
  output.params = {0.03F, -60};
  int32_t least = 0, most = 0;
  tflite::CalculateActivationRangeQuantized(nullptr, kTfLiteActRelu6, &output, &least, &most);
  EXPECT_EQ(std::make_pair(least, most), std::make_pair(-60, 127));
  tflite::CalculateActivationRangeQuantized(nullptr, kTfLiteActReluN1To1, &output, &least, &most);
  EXPECT_EQ(std::make_pair(least, most), std::make_pair(-93, -27));
}

TEST(FlexbufferWrapper, ReadsByPositionAndStaysWithinItsBytes) {
  // {"d": True, "b": -300, "a": 0.5, "c": "text"}, from Python's flexbuffers.
  const std::vector<uint8_t> bytes = {100, 0,  98, 0,  97, 0, 99, 0,  4,   116, 101, 120, 116, 0,
                                      4,   11, 14, 11, 18, 0, 5,  0,  0,   0,   1,   0,   0,   0,
                                      4,   0,  0,  0,  0,  0, 0,  63, 212, 254, 255, 255, 31,  0,
                                      0,   0,  1,  0,  0,  0, 14, 6,  20,  106, 20,  38,  1};
  const tflite::FlexbufferWrapper options(bytes.data(), bytes.size());
  EXPECT_EQ(options.ElementAsFloat(0), 0.5F);
  EXPECT_EQ(options.ElementAsInt32(1), -300);
  EXPECT_EQ(options.ElementAsInt32(2), 0);
  EXPECT_TRUE(options.ElementAsBool(3));
  EXPECT_EQ(options.ElementAsDouble(4), 0);

  for (size_t at = 0; at < bytes.size(); ++at) {
    std::vector<uint8_t> damaged = bytes;
    damaged[at] = 255;
    EXPECT_LE(tflite::FlexbufferWrapper(damaged.data(), damaged.size()).size(), 4U);
  }
}

}  // namespace
