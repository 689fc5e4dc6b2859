#include <fstream>
#include <iterator>

#include "fixture.h"
#include "tensorflow/lite/kernels/builtin_op_kernels.h"
#include "tensorflow/lite/optional_debug_tools.h"
#include "tensorflow/lite/profiling/profiler.h"

namespace {

std::vector<char> contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST_F(LiteRt, TensorsAreDescribedBeforeTheyHaveMemory) {
  ASSERT_EQ(build("twice_plus_one"), kTfLiteOk);
  EXPECT_STREQ(net->GetInputName(0), "x");
  EXPECT_THAT(dims_of(net->input_tensor(0)), ElementsAre(1, 2));
  EXPECT_EQ(net->input_tensor(0)->dims_signature->data[0], -1);
  EXPECT_EQ(net->typed_input_tensor<float>(0), nullptr);
  EXPECT_EQ(net->tensor(-1), nullptr);
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("Call AllocateTensors() first"));

  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_EQ(net->typed_input_tensor<int8_t>(0), nullptr);
  EXPECT_THAT(run({1, 2}), ElementsAre(3, 5));
}

TEST_F(LiteRt, QuantisationIsTheFiles) {
  const auto model = tflite::FlatBufferModel::BuildFromFile(converted("keyword_int8").c_str());
  allocate(converted("keyword_int8"));
  const auto* stored = (*model)->subgraphs()->Get(0)->tensors()->Get(net->outputs()[0]);
  const TfLiteTensor& output = *net->output_tensor(0);
  EXPECT_EQ(output.params.scale, stored->quantization()->scale()->Get(0));
  EXPECT_EQ(output.params.zero_point, stored->quantization()->zero_point()->Get(0));
  const auto* affine = static_cast<TfLiteAffineQuantization*>(output.quantization.params);
  EXPECT_EQ(affine->scale->data[0], 1 / 256.0F);
}

TEST_F(LiteRt, PointersAndInputsOutlastInvocationsAndNewSettings) {
  allocate("twice_plus_one");
  float* input = net->typed_input_tensor<float>(0);
  const float* output = net->typed_output_tensor<float>(0);
  run({1, 2});
  ASSERT_EQ(net->Invoke(), kTfLiteOk);
  EXPECT_EQ(output[1], 5);
  for (const int threads : {2, 3, -1}) {
    input[0] = static_cast<float>(threads);
    ASSERT_EQ(net->SetNumThreads(threads), kTfLiteOk);
    ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
    ASSERT_EQ(net->Invoke(), kTfLiteOk);
    EXPECT_THAT(std::vector<float>(output, output + 2), ElementsAre(2 * threads + 1, 5));
  }
  EXPECT_EQ(net->SetNumThreads(-2), kTfLiteError);
}

TEST_F(LiteRt, TheNextInputLeavesAnOutputAlone) {
  allocate("reshape");
  run({1, 2});
  fill(net->input_tensor(0), {3, 4});
  EXPECT_THAT(values_of(net->output_tensor(0)), ElementsAre(1, 2));
}

TEST_F(LiteRt, AResizeReachesEveryTensor) {
  allocate("twice_plus_one");
  const int x = net->inputs()[0];
  const TfLiteTensor* output = net->output_tensor(0);
  EXPECT_EQ(net->ResizeInputTensorStrict(x, {1, 3}), kTfLiteError);
  EXPECT_EQ(net->ResizeInputTensor(x, {-1, 2}), kTfLiteError);
  EXPECT_EQ(net->ResizeInputTensor(net->outputs()[0], {2, 2}), kTfLiteError);
  EXPECT_EQ(net->ResizeInputTensor(x, {1, 2}), kTfLiteOk);
  EXPECT_EQ(net->Invoke(), kTfLiteOk);

  ASSERT_EQ(net->ResizeInputTensorStrict(x, {2, 2}), kTfLiteOk);
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(dims_of(output), ElementsAre(2, 2));
  EXPECT_THAT(dims_of(net->tensor(index_of("twice"))), ElementsAre(2, 2));
  EXPECT_THAT(run({1, 2, 3, 4}), ElementsAre(3, 5, 7, 9));
}

TEST_F(LiteRt, AShapeThatCannotRunIsExplainedAndCanBeUndone) {
  allocate("reshape");
  ASSERT_EQ(net->ResizeInputTensor(net->inputs()[0], {3}), kTfLiteOk);
  EXPECT_EQ(net->AllocateTensors(), kTfLiteError);
  log.take();
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("RESHAPE"));
  ASSERT_EQ(net->ResizeInputTensor(net->inputs()[0], {1, 2}), kTfLiteOk);
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(run({1, 2}), ElementsAre(1, 2));
}

TEST_F(LiteRt, AnOutputHasItsTrueRows) {
  allocate("where");
  run({0, 1, 0, 1});
  EXPECT_THAT(dims_of(net->output_tensor(0)), ElementsAre(2, 1));
  EXPECT_THAT(values_of<int64_t>(net->output_tensor(0)), ElementsAre(1, 3));
  run({0, 0, 0, 0});
  EXPECT_EQ(net->output_tensor(0)->bytes, 0U);
  ASSERT_EQ(net->SetNumThreads(2), kTfLiteOk);
  run({1, 1, 1, 0});
  EXPECT_THAT(values_of<int64_t>(net->output_tensor(0)), ElementsAre(0, 1, 2));
  run({1, 1, 1, 1});
  ASSERT_EQ(net->SetNumThreads(3), kTfLiteOk);
  run({0, 0, 0, 1});
  EXPECT_THAT(values_of<int64_t>(net->output_tensor(0)), ElementsAre(3));
}

TEST_F(LiteRt, TheRowsCanLieBehindABatch) {
  allocate("batch_of_where");
  run({0, 1, 0, 1});
  EXPECT_THAT(dims_of(net->output_tensor(0)), ElementsAre(1, 2, 1));
  EXPECT_THAT(values_of<int64_t>(net->output_tensor(0)), ElementsAre(1, 3));
}

TEST_F(LiteRt, AFailedInvocationSaysWhy) {
  allocate("gather");
  net->typed_input_tensor<int32_t>(0)[0] = 2;
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("GATHER"));
  net->typed_input_tensor<int32_t>(0)[0] = 1;
  ASSERT_EQ(net->Invoke(), kTfLiteOk);
  EXPECT_THAT(values_of(net->output_tensor(0)), ElementsAre(6));
}

TEST_F(LiteRt, TheProgramCanGiveTensorsItsOwnMemory) {
  allocate("twice_plus_one");
  float input[2] = {4, 5};
  alignas(64) float output[3] = {};
  net->input_tensor(0)->data.f = input;
  const int y = net->outputs()[0];
  EXPECT_EQ(net->SetCustomAllocationForTensor(y, {output + 1, 8}), kTfLiteError);
  ASSERT_EQ(net->SetCustomAllocationForTensor(y, {output, 4}), kTfLiteOk);
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  ASSERT_EQ(net->SetCustomAllocationForTensor(y, {output, 8}), kTfLiteOk);
  ASSERT_EQ(net->Invoke(), kTfLiteOk);
  EXPECT_THAT(output, ElementsAre(9, 11, 0));
}

TEST_F(LiteRt, AnInnerTensorCanBeMadeAnOutput) {
  allocate("twice_plus_one");
  EXPECT_EQ(net->tensor(index_of("twice"))->data.data, nullptr);
  ASSERT_EQ(net->SetOutputs({index_of("twice")}), kTfLiteOk);
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(run({1, 2}), ElementsAre(2, 4));
}

TEST_F(LiteRt, VariablesLastUntilAReset) {
  allocate("running_total");
  run({1});
  ASSERT_EQ(net->SetNumThreads(2), kTfLiteOk);
  EXPECT_THAT(run({2}), ElementsAre(3));
  ASSERT_EQ(net->variables().size(), 1U);
  fill(net->tensor(net->variables()[0]), {10});
  EXPECT_THAT(run({2}), ElementsAre(12));
  ASSERT_EQ(net->ResetVariableTensors(), kTfLiteOk);
  EXPECT_THAT(run({2}), ElementsAre(2));
}

TEST_F(LiteRt, SignaturesShareVariablesAndNothingElse) {
  ASSERT_EQ(build("signatures"), kTfLiteOk);
  EXPECT_EQ(net->signature_keys().size(), 3U);
  EXPECT_EQ(net->GetSignatureRunner("other"), nullptr);
  tflite::SignatureRunner& add = *net->GetSignatureRunner("add");
  tflite::SignatureRunner& scale = *net->GetSignatureRunner("scale");
  EXPECT_EQ(net->GetSignatureRunner(nullptr), &add);
  ASSERT_EQ(add.AllocateTensors(), kTfLiteOk) << log.text;
  ASSERT_EQ(scale.AllocateTensors(), kTfLiteOk);
  EXPECT_EQ(log.take(), "");
  const char* x = add.input_names()[0];
  const char* y = add.output_names()[0];
  fill(add.input_tensor(x), {2});
  fill(scale.input_tensor(x), {5});
  ASSERT_EQ(add.Invoke(), kTfLiteOk);
  ASSERT_EQ(scale.Invoke(), kTfLiteOk);
  const float* total = add.output_tensor(y)->data.f;
  EXPECT_EQ(*total, 2);
  EXPECT_THAT(values_of(scale.output_tensor(y)), ElementsAre(10));

  EXPECT_EQ(net->GetSignatureRunner("broken")->AllocateTensors(), kTfLiteUnresolvedOps);
  EXPECT_THAT(log.take(), HasSubstr("Unknown"));
  ASSERT_EQ(scale.ResizeInputTensor(x, {2}), kTfLiteOk);
  ASSERT_EQ(scale.AllocateTensors(), kTfLiteOk);
  ASSERT_EQ(add.Invoke(), kTfLiteOk);
  EXPECT_EQ(*total, 4);
  fill(scale.input_tensor(x), {1, 2});
  ASSERT_EQ(scale.Invoke(), kTfLiteOk);
  EXPECT_THAT(values_of(scale.output_tensor(y)), ElementsAre(4, 8));

  EXPECT_EQ(add.input_tensor("other"), nullptr);
  EXPECT_THAT(log.take(), HasSubstr(std::string("Use one of: ") + x));
}

TEST_F(LiteRt, AModelWithoutSignaturesHasARunnerToo) {
  allocate("twice_plus_one");
  EXPECT_EQ(net->GetSignatureRunner(nullptr)->input_tensor("x"), net->input_tensor(0));
}

TEST_F(LiteRt, AnInvocationCanBeProfiledAndCancelled) {
  allocate(converted("keyword_int8"));
  tflite::profiling::BufferedProfiler profiler(100);
  net->SetProfiler(&profiler);
  const auto events_in = [&](TfLiteStatus expected) {
    profiler.Reset();
    profiler.StartProfiling();
    EXPECT_EQ(net->Invoke(), expected);
    return profiler.GetProfileEvents().size();
  };
  const size_t all = events_in(kTfLiteOk);
  ASSERT_GT(all, 2U);
  EXPECT_EQ(profiler.GetProfileEvents().back()->tag, "SOFTMAX");

  net->SetCancellationFunction(nullptr, [](void*) { return true; });
  EXPECT_EQ(events_in(kTfLiteError), 1U);
  EXPECT_EQ(net->Cancel(), kTfLiteError);
  ASSERT_EQ(net->EnableCancellation(), kTfLiteOk);
  net->SetCancellationFunction(net.get(), [](void* self) {
    return static_cast<tflite::Interpreter*>(self)->Cancel() != kTfLiteOk;
  });
  EXPECT_EQ(events_in(kTfLiteCancelled), 1U);
  net->SetCancellationFunction(nullptr, nullptr);
  EXPECT_EQ(events_in(kTfLiteOk), all);
}

TEST_F(LiteRt, AResolverHasOnlyWhatItWasGiven) {
  const auto model = tflite::FlatBufferModel::BuildFromFile("twice_plus_one.tflite", &log);
  tflite::MutableOpResolver few;
  EXPECT_EQ(tflite::InterpreterBuilder(*model, few)(&net), kTfLiteError);
  EXPECT_EQ(net, nullptr);
  EXPECT_THAT(log.take(), HasSubstr("AddBuiltin(BuiltinOperator_ADD, Register_ADD()"));
  few.AddBuiltin(tflite::BuiltinOperator_ADD, tflite::ops::builtin::Register_ADD());
  ASSERT_EQ(tflite::InterpreterBuilder(*model, few)(&net, 2), kTfLiteOk);
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(run({1, 2}), ElementsAre(3, 5));
}

TEST_F(LiteRt, AModelCanComeFromBytesOfNoGivenSize) {
  {
    const std::vector<char> bytes = contents_of("twice_plus_one.tflite");
    EXPECT_EQ(
        tflite::FlatBufferModel::BuildFromBuffer(bytes.data(), bytes.size())->GetMinimumRuntime(),
        "1.5.0");
    ASSERT_EQ(tflite::InterpreterBuilder(tflite::GetModel(bytes.data()), resolver)(&net),
              kTfLiteOk);
  }
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(run({1, 2}), ElementsAre(3, 5));
}

TEST_F(LiteRt, ABadModelIsRefusedWithAReason) {
  EXPECT_EQ(tflite::FlatBufferModel::BuildFromFile("100%s.tflite", &log), nullptr);
  EXPECT_THAT(log.take(), HasSubstr("Cannot read the model 100%s.tflite"));
  const std::vector<char> whole = contents_of("twice_plus_one.tflite");
  EXPECT_EQ(tflite::FlatBufferModel::BuildFromBuffer(whole.data(), whole.size() / 2, &log),
            nullptr);
  EXPECT_THAT(log.take(), HasSubstr("cut short"));

  for (size_t place = 0; place < whole.size(); ++place) {
    std::vector<char> bytes = whole;
    bytes[place] ^= 0x44;
    const auto model = tflite::FlatBufferModel::BuildFromBuffer(bytes.data(), bytes.size(), &log);
    const bool is_built = model && tflite::InterpreterBuilder(*model, resolver)(&net) == kTfLiteOk;
    // A large shape is valid, and only slow.
    if (is_built && !net->inputs().empty() && net->input_tensor(0)->bytes > 10000) continue;
    const bool runs = is_built && net->AllocateTensors() == kTfLiteOk && net->Invoke() == kTfLiteOk;
    EXPECT_EQ(runs, log.take().empty()) << place;
  }
}

TEST_F(LiteRt, TheStateCanBePrinted) {
  allocate("twice_plus_one");
  testing::internal::CaptureStdout();
  tflite::PrintInterpreterState(net.get());
  const std::string text = testing::internal::GetCapturedStdout();
  EXPECT_THAT(text, testing::ContainsRegex("FLOAT32 +kTfLiteArenaRw +8 bytes \\[1,2\\] +twice"));
  EXPECT_THAT(text, testing::ContainsRegex("Node +1 ADD"));
}

}  // namespace
