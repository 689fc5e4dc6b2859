#include "fixture.h"
#include "tensorflow/lite/c/c_api_experimental.h"

namespace {

void append_to_log(void* log, const char* format, va_list args) {
  static_cast<Log*>(log)->Report(format, args);
}

TEST_F(LiteRt, TheCInterfaceReportsToItsFunction) {
  EXPECT_EQ(TfLiteModelCreateWithErrorReporter("text", 4, append_to_log, &log), nullptr);
  EXPECT_THAT(log.take(), HasSubstr("not a .tflite model"));

  TfLiteModel* model = TfLiteModelCreateFromFile("twice_plus_one.tflite");
  TfLiteInterpreterOptions* options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetErrorReporter(options, append_to_log, &log);
  EXPECT_EQ(TfLiteInterpreterCreateWithSelectedOps(model, options), nullptr);
  EXPECT_THAT(log.take(), HasSubstr("no kernel for version 1 of ADD"));
  TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(model, options);
  TfLiteInterpreterOptionsDelete(options);
  TfLiteModelDelete(model);
  EXPECT_EQ(TfLiteInterpreterInvoke(interpreter), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("not ready"));

  TfLiteTensor* input = TfLiteInterpreterGetInputTensor(interpreter, 0);
  const float values[4] = {1, 2, 3, 4};
  EXPECT_EQ(TfLiteTensorCopyFromBuffer(input, values, 8), kTfLiteError);
  EXPECT_EQ(TfLiteInterpreterGetInputTensor(interpreter, 1), nullptr);
  const int dims[] = {2, 2};
  EXPECT_EQ(TfLiteInterpreterResizeInputTensor(interpreter, 1, dims, 2), kTfLiteError);
  ASSERT_EQ(TfLiteInterpreterResizeInputTensor(interpreter, 0, dims, 2), kTfLiteOk);
  ASSERT_EQ(TfLiteInterpreterAllocateTensors(interpreter), kTfLiteOk);
  EXPECT_EQ(TfLiteTensorCopyFromBuffer(input, values, 8), kTfLiteError);
  ASSERT_EQ(TfLiteTensorCopyFromBuffer(input, values, sizeof values), kTfLiteOk);
  ASSERT_EQ(TfLiteInterpreterInvoke(interpreter), kTfLiteOk);
  EXPECT_THAT(values_of(TfLiteInterpreterGetOutputTensor(interpreter, 0)), ElementsAre(3, 5, 7, 9));
  TfLiteInterpreterDelete(interpreter);
}

TEST_F(LiteRt, TheCInterfaceRunsSignatures) {
  TfLiteModel* model = TfLiteModelCreateFromFile("signatures.tflite");
  TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(model, nullptr);
  TfLiteModelDelete(model);
  EXPECT_EQ(TfLiteInterpreterGetSignatureCount(interpreter), 3);
  EXPECT_EQ(TfLiteInterpreterGetSignatureKey(interpreter, 3), nullptr);
  TfLiteSignatureRunner* add = TfLiteInterpreterGetSignatureRunner(interpreter, "add");
  const char* x = TfLiteSignatureRunnerGetInputName(add, 0);
  const int two = 2;
  EXPECT_EQ(TfLiteSignatureRunnerResizeInputTensor(add, x, &two, 1), kTfLiteError);
  ASSERT_EQ(TfLiteSignatureRunnerAllocateTensors(add), kTfLiteOk);
  fill(TfLiteSignatureRunnerGetInputTensor(add, x), {3});
  for (int i = 0; i < 2; ++i) ASSERT_EQ(TfLiteSignatureRunnerInvoke(add), kTfLiteOk);
  EXPECT_THAT(values_of(TfLiteSignatureRunnerGetOutputTensor(
                  add, TfLiteSignatureRunnerGetOutputName(add, 0))),
              ElementsAre(6));
  TfLiteSignatureRunnerDelete(add);
  TfLiteInterpreterDelete(interpreter);
}

}  // namespace
