// A program's own kernels, and graphs that it puts together.
#include "fixture.h"
#include "flatbuffers/flexbuffers.h"
#include "tensorflow/lite/builtin_op_data.h"
#include "tensorflow/lite/c/c_api_opaque.h"
#include "tensorflow/lite/kernels/internal/tensor_ctypes.h"
#include "tensorflow/lite/util.h"

namespace {

// offset + factor * x, by way of a temporary.
struct Scale {
  static inline int alive = 0;

  float factor;
  int temporary = 0;

  static void* init(TfLiteContext* context, const char* options, size_t size) {
    const auto map = flexbuffers::GetRoot(reinterpret_cast<const uint8_t*>(options), size).AsMap();
    auto* self = new Scale{map["factor"].AsFloat()};
    context->AddTensors(context, 1, &self->temporary);
    ++alive;
    return self;
  }

  static void release(TfLiteContext* /*context*/, void* self) {
    delete static_cast<Scale*>(self);
    --alive;
  }

  static TfLiteStatus prepare(TfLiteContext* context, TfLiteNode* node) {
    TF_LITE_ENSURE_EQ(context, tflite::NumInputs(node), 3);
    TF_LITE_ENSURE(context, tflite::IsConstantTensor(tflite::GetInput(context, node, 0)));
    TF_LITE_ENSURE(context, tflite::GetOptionalInputTensor(context, node, 1) == nullptr);
    const TfLiteTensor* x = nullptr;
    TF_LITE_ENSURE_OK(context, tflite::GetInputSafe(context, node, 2, &x));
    TF_LITE_ENSURE_EQ(context, tflite::NumDimensions(x), 1);
    TfLiteIntArrayFree(node->temporaries);
    node->temporaries =
        tflite::ConvertVectorToTfLiteIntArray({static_cast<Scale*>(node->user_data)->temporary});
    TfLiteTensor* temporary = tflite::GetTemporary(context, node, 0);
    temporary->type = kTfLiteFloat32;
    temporary->allocation_type = kTfLiteArenaRw;
    TF_LITE_ENSURE_STATUS(context->ResizeTensor(context, temporary, TfLiteIntArrayCopy(x->dims)));
    return context->ResizeTensor(context, tflite::GetOutput(context, node, 0),
                                 TfLiteIntArrayCopy(x->dims));
  }

  static TfLiteStatus invoke(TfLiteContext* context, TfLiteNode* node) {
    const TfLiteTensor* x = tflite::GetInput(context, node, 2);
    auto* products = tflite::GetTensorData<float>(tflite::GetTemporary(context, node, 0));
    for (int i = 0; i < tflite::NumElements(x); ++i) {
      products[i] = static_cast<Scale*>(node->user_data)->factor * x->data.f[i];
      tflite::GetOutput(context, node, 0)->data.f[i] =
          tflite::GetInput(context, node, 0)->data.f[0] + products[i];
    }
    return kTfLiteOk;
  }
};

TfLiteRegistration kernel_of(decltype(TfLiteRegistration::prepare) prepare,
                             decltype(TfLiteRegistration::invoke) invoke) {
  TfLiteRegistration registration = {};
  registration.prepare = prepare;
  registration.invoke = invoke;
  return registration;
}

TEST_F(LiteRt, ACustomOperatorGivesTheShapesAfterIt) {
  ASSERT_EQ(build("custom_then_add"), kTfLiteOk);
  EXPECT_EQ(net->AllocateTensors(), kTfLiteUnresolvedOps);
  EXPECT_THAT(log.take(), testing::AllOf(HasSubstr("Scale"), HasSubstr("AddCustom()")));

  TfLiteRegistration kernel = kernel_of(Scale::prepare, Scale::invoke);
  kernel.init = Scale::init;
  kernel.free = Scale::release;
  resolver.AddCustom(std::string("Scale").c_str(), &kernel);
  allocate("custom_then_add");
  EXPECT_THAT(run({1, 2}), ElementsAre(104, 108));
  ASSERT_EQ(net->ResizeInputTensor(net->inputs()[0], {3}), kTfLiteOk);
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(run({1, 2, 3}), ElementsAre(104, 108, 112));
  EXPECT_EQ(Scale::alive, 1);

  ASSERT_EQ(net->ResizeInputTensor(net->inputs()[0], {1, 3}), kTfLiteOk);
  EXPECT_EQ(net->AllocateTensors(), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("NumDimensions(x) is 2, but 1 is 1"));
  net.reset();
  EXPECT_EQ(Scale::alive, 0);
}

TEST_F(LiteRt, ACustomOperatorCanSizeAnOutputWhileItRuns) {
  const TfLiteRegistration positives = kernel_of(
      [](TfLiteContext* context, TfLiteNode* node) {
        tflite::SetTensorToDynamic(tflite::GetOutput(context, node, 0));
        return kTfLiteOk;
      },
      [](TfLiteContext* context, TfLiteNode* node) {
        std::vector<float> kept;
        for (const float value : values_of(tflite::GetInput(context, node, 0))) {
          if (value > 0) kept.insert(kept.end(), 2, value);
        }
        TfLiteTensor* output = tflite::GetOutput(context, node, 0);
        context->ResizeTensor(
            context, output,
            tflite::ConvertVectorToTfLiteIntArray({static_cast<int>(kept.size())}));
        fill(output, kept);
        return kTfLiteOk;
      });
  resolver.AddCustom("Positives", &positives);
  allocate("custom");
  EXPECT_THAT(run({1, -2, -3, -4}), ElementsAre(1, 1));
  EXPECT_THAT(run({1, 2, -3, 4}), ElementsAre(1, 1, 2, 2, 4, 4));
  EXPECT_THAT(run({0, 0, 0, 0}), ElementsAre());
  EXPECT_TRUE(tflite::IsDynamicTensor(net->output_tensor(0)));
}

TEST_F(LiteRt, AKernelCanTakeTheBuiltinOnesPlace) {
  const TfLiteRegistration first_operand =
      kernel_of(nullptr, [](TfLiteContext* context, TfLiteNode* node) {
        TF_LITE_ENSURE_EQ(context, static_cast<TfLiteAddParams*>(node->builtin_data)->activation,
                          kTfLiteActNone);
        return TfLiteTensorCopy(tflite::GetInput(context, node, 0),
                                tflite::GetOutput(context, node, 0));
      });
  resolver.AddBuiltin(tflite::BuiltinOperator_ADD, &first_operand);
  allocate("twice_plus_one");
  EXPECT_THAT(run({1, 2}), ElementsAre(1, 2));
}

TEST_F(LiteRt, TheCInterfaceRunsAnOpaqueOperator) {
  float addend = 10;
  TfLiteOperator* op = TfLiteOperatorCreate(kTfLiteBuiltinCustom, "Positives", 1, &addend);
  TfLiteOperatorSetInitWithData(
      op, [](void* data, TfLiteOpaqueContext*, const char*, size_t) { return data; });
  TfLiteOperatorSetInvoke(op, [](TfLiteOpaqueContext* context, TfLiteOpaqueNode* node) {
    float values[4];
    TF_LITE_ENSURE_STATUS(TfLiteOpaqueTensorCopyToBuffer(TfLiteOpaqueNodeGetInput(context, node, 0),
                                                         values, sizeof values));
    for (float& value : values) value += *static_cast<float*>(TfLiteOpaqueNodeGetUserData(node));
    return TfLiteOpaqueTensorCopyFromBuffer(TfLiteOpaqueNodeGetOutput(context, node, 0), values,
                                            sizeof values);
  });
  TfLiteModel* model = TfLiteModelCreateFromFile("custom.tflite");
  TfLiteInterpreterOptions* options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddOperator(options, op);
  TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(model, options);
  TfLiteInterpreterOptionsDelete(options);
  TfLiteModelDelete(model);
  ASSERT_EQ(TfLiteInterpreterAllocateTensors(interpreter), kTfLiteOk);
  fill(TfLiteInterpreterGetInputTensor(interpreter, 0), {1, 2, 3, 4});
  ASSERT_EQ(TfLiteInterpreterInvoke(interpreter), kTfLiteOk);
  EXPECT_THAT(values_of(TfLiteInterpreterGetOutputTensor(interpreter, 0)),
              ElementsAre(11, 12, 13, 14));
  TfLiteInterpreterDelete(interpreter);
  TfLiteOperatorDelete(op);
}

template <class Params>
void* on_the_heap(const Params& params) {
  return new (std::malloc(sizeof params)) Params(params);
}

TEST_F(LiteRt, AGraphThatIsPutTogetherCanTakeASizeAsAnInput) {
  net = std::make_unique<tflite::Interpreter>(&log);
  ASSERT_EQ(net->AddTensors(3), kTfLiteOk);
  net->SetInputs({0, 1});
  net->SetOutputs({2});
  const TfLiteQuantizationParams none = {};
  net->SetTensorParametersReadWrite(0, kTfLiteFloat32, "picture", {1, 1, 2, 1}, none);
  net->SetTensorParametersReadWrite(1, kTfLiteInt32, "size", {2}, none);
  net->SetTensorParametersReadWrite(2, kTfLiteFloat32, "resized", {1, 1, 3, 1}, none);
  net->AddNodeWithParameters({0, 1}, {2}, nullptr, 0,
                             on_the_heap(TfLiteResizeBilinearParams{true, false}),
                             resolver.FindOp(tflite::BuiltinOperator_RESIZE_BILINEAR, 1));
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk) << log.text;
  int* size = net->typed_tensor<int>(1);
  size[0] = 1;
  size[1] = 3;
  EXPECT_THAT(run({0, 8}), ElementsAre(0, 4, 8));
  size[1] = 5;
  EXPECT_THAT(run({0, 8}), ElementsAre(0, 2, 4, 6, 8));
}

TEST_F(LiteRt, AGraphThatIsPutTogetherKeepsOptionsConstantsAndQuantisation) {
  net = std::make_unique<tflite::Interpreter>(&log);
  const int8_t weights[] = {2, -4};
  net->AddTensors(4);
  net->SetInputs({0});
  net->SetOutputs({3});
  const TfLiteQuantizationParams half = {0.5F, 0};
  net->SetTensorParametersReadWrite(0, kTfLiteInt8, "", {1, 1, 1, 1}, half);
  const auto* bytes = reinterpret_cast<const char*>(weights);
  EXPECT_EQ(net->SetTensorParametersReadOnly(1, kTfLiteInt8, "", {2}, half, bytes, 1),
            kTfLiteError);
  net->SetTensorParametersReadOnly(1, kTfLiteInt8, "", {2}, half, bytes, 2);
  net->SetTensorParametersReadWrite(2, kTfLiteInt8, "", {}, TfLiteQuantizationParams{1, 5});
  net->SetTensorParametersReadWrite(3, kTfLiteInt8, "", {}, TfLiteQuantizationParams{1, 5});
  net->AddNodeWithParameters({0, 1}, {2}, nullptr, 0, on_the_heap(TfLiteMulParams{kTfLiteActRelu}),
                             resolver.FindOp(tflite::BuiltinOperator_MUL, 1));
  net->AddNodeWithParameters({2}, {3}, nullptr, 0, on_the_heap(TfLiteReshapeParams{{2, 1}, 2}),
                             resolver.FindOp(tflite::BuiltinOperator_RESHAPE, 1));
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk) << log.text;
  net->typed_input_tensor<int8_t>(0)[0] = 6;
  ASSERT_EQ(net->Invoke(), kTfLiteOk);
  EXPECT_THAT(dims_of(net->output_tensor(0)), ElementsAre(2, 1));
  EXPECT_THAT(values_of<int8_t>(net->output_tensor(0)), ElementsAre(5 + 3, 5));

  allocate("reshape");
  EXPECT_EQ(net->AddTensors(1), kTfLiteError);
}

}  // namespace
