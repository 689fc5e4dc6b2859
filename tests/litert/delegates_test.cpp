// Delegates, and the three ways to an Edge TPU, with the tests' plugin as libedgetpu.
#include <dlfcn.h>

#include "fixture.h"
#include "tensorflow/lite/delegates/external/external_delegate.h"
#include "tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h"

// As much of libedgetpu's C++ interface as the interpreter uses. A device is open while it has a
// context.
namespace edgetpu {

struct EdgeTpuContext : TfLiteExternalContext {
  explicit EdgeTpuContext(std::shared_ptr<int> opened) : device(std::move(opened)) {}
  virtual ~EdgeTpuContext() = default;
  int GetDeviceEnumRecord() const { return *device; }

  std::shared_ptr<int> device;
};

class EdgeTpuManager {
 public:
  static EdgeTpuManager* GetSingleton() {
    static EdgeTpuManager manager;
    return &manager;
  }
  std::shared_ptr<EdgeTpuContext> OpenDevice(int number) {
    const auto device = std::make_shared<int>(number);
    devices_.push_back(device);
    return std::make_shared<EdgeTpuContext>(device);
  }
  std::vector<std::shared_ptr<EdgeTpuContext>> GetOpenedDevices() const {
    std::vector<std::shared_ptr<EdgeTpuContext>> contexts;
    for (const auto& device : devices_) {
      if (!device.expired()) contexts.push_back(std::make_shared<EdgeTpuContext>(device.lock()));
    }
    return contexts;
  }

 private:
  std::vector<std::weak_ptr<int>> devices_;
};

}  // namespace edgetpu

namespace {

using DelegatePtr = tflite::Interpreter::TfLiteDelegatePtr;

template <class Function>
Function* from_plugin(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen(MIDGE_TEST_PLUGIN, RTLD_NOW), name));
}

const TfLiteRegistration* edge_tpu_operator() {
  return from_plugin<const TfLiteRegistration*()>("test_plugin_edge_tpu_operator")();
}

// As edgetpu_create_delegate() makes one.
DelegatePtr own_delegate(const char* key, const char* value) {
  using Create = TfLiteDelegate*(const char**, const char**, size_t, void*);
  return {from_plugin<Create>("tflite_plugin_create_delegate")(&key, &value, 1, nullptr),
          from_plugin<void(TfLiteDelegate*)>("tflite_plugin_destroy_delegate")};
}

DelegatePtr external_delegate(const char* key, const char* value) {
  TfLiteExternalDelegateOptions options = TfLiteExternalDelegateOptionsDefault(MIDGE_TEST_PLUGIN);
  options.insert(&options, key, value);
  return {TfLiteExternalDelegateCreate(&options), TfLiteExternalDelegateDelete};
}

class EdgeTpuRoute : public LiteRt, public testing::WithParamInterface<std::string> {
 protected:
  // Whatever the program made for the device is gone when this returns.
  void attach_and_build(const std::string& model) {
    if (GetParam() != "external") resolver.AddCustom("edgetpu-custom-op", edge_tpu_operator());
    ASSERT_EQ(build(model), kTfLiteOk);
    if (GetParam() == "context") {
      const auto other = manager.OpenDevice(1);
      net->SetExternalContext(kTfLiteEdgeTpuContext, manager.OpenDevice(2).get());
    } else if (GetParam() == "delegate") {
      ASSERT_EQ(net->ModifyGraphWithDelegate(own_delegate("device", "edgetpu")), kTfLiteOk);
    } else {
      ASSERT_EQ(net->ModifyGraphWithDelegate(external_delegate("device", "edgetpu").get()),
                kTfLiteOk);
    }
  }

  edgetpu::EdgeTpuManager& manager = *edgetpu::EdgeTpuManager::GetSingleton();
};

TEST_P(EdgeTpuRoute, RunsACompiledModel) {
  attach_and_build("edge_tpu");
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk) << log.text;
  // The plugin adds the node's option, 10, to each code. A code stands for a half.
  EXPECT_THAT(run({1, 2, 3, 4}), ElementsAre(6, 7, 8));
  EXPECT_EQ(log.text, "");
  if (GetParam() != "context") return;
  ASSERT_EQ(manager.GetOpenedDevices().size(), 1U);
  EXPECT_EQ(manager.GetOpenedDevices()[0]->GetDeviceEnumRecord(), 2);
  net.reset();
  EXPECT_TRUE(manager.GetOpenedDevices().empty());
}

TEST_P(EdgeTpuRoute, RefusesAnUncompiledModel) {
  attach_and_build("twice_plus_one");
  EXPECT_EQ(net->AllocateTensors(), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("edgetpu_compiler"));
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  EXPECT_THAT(log.take(), HasSubstr("edgetpu_compiler"));
}

INSTANTIATE_TEST_SUITE_P(, EdgeTpuRoute, testing::Values("context", "delegate", "external"));

TEST_F(LiteRt, AnEdgeTpuThatComesLateIsNoticed) {
  allocate("twice_plus_one");
  TfLiteExternalContext device = {};
  net->SetExternalContext(kTfLiteEdgeTpuContext, &device);
  EXPECT_EQ(net->Invoke(), kTfLiteError);
  net->SetExternalContext(kTfLiteEdgeTpuContext, nullptr);
  ASSERT_EQ(net->AllocateTensors(), kTfLiteOk);
  EXPECT_THAT(run({1, 2}), ElementsAre(3, 5));
}

TEST_F(LiteRt, ADelegatesPartitionIsANode) {
  allocate("twice_plus_one");
  const float* output = net->typed_output_tensor<float>(0);
  ASSERT_EQ(net->ModifyGraphWithDelegate(own_delegate("nodes", "0")), kTfLiteOk);
  EXPECT_THAT(net->execution_plan(), ElementsAre(2, 1));
  EXPECT_NE(net->node_and_registration(2)->first.delegate, nullptr);
  run({1, 2});
  EXPECT_EQ(output[1], 5);
}

TEST_F(LiteRt, ADelegateThatFailsLeavesTheModelOnTheCpu) {
  allocate("twice_plus_one");
  for (const char* stage : {"claim", "prepare"}) {
    EXPECT_EQ(net->ModifyGraphWithDelegate(own_delegate("fail", stage)), kTfLiteDelegateError);
    EXPECT_THAT(log.take(), HasSubstr(std::string("error 42 in ") + stage));
  }
  EXPECT_EQ(net->ModifyGraphWithDelegate(external_delegate("device", "none")),
            kTfLiteDelegateError);
  EXPECT_THAT(log.take(), HasSubstr("The delegate is null"));
  EXPECT_EQ(net->ModifyGraphWithDelegate(own_delegate("device", "opaque")), kTfLiteDelegateError);
  EXPECT_THAT(run({1, 2}), ElementsAre(3, 5));
}

TEST_F(LiteRt, ADelegateThatTakesNothingIsPointedOut) {
  allocate("twice_plus_one");
  testing::internal::CaptureStderr();
  EXPECT_EQ(net->ModifyGraphWithDelegate(own_delegate("nodes", "")), kTfLiteOk);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("Nothing runs on the delegate"));
  EXPECT_THAT(run({1, 2}), ElementsAre(3, 5));
}

TEST_F(LiteRt, XnnpacksOptionsSetTheThreads) {
  TfLiteRegistration threads = {};
  threads.invoke = [](TfLiteContext* context, TfLiteNode* node) {
    tflite::GetOutput(context, node, 0)->data.f[0] =
        static_cast<float>(context->recommended_num_threads);
    return kTfLiteOk;
  };
  resolver.AddCustom("Positives", &threads);
  allocate("custom");
  TfLiteXNNPackDelegateOptions options = TfLiteXNNPackDelegateOptionsDefault();
  options.num_threads = 3;
  DelegatePtr delegate(TfLiteXNNPackDelegateCreate(&options), TfLiteXNNPackDelegateDelete);
  ASSERT_EQ(net->ModifyGraphWithDelegate(delegate.get()), kTfLiteOk);
  delegate.reset();
  EXPECT_EQ(run({0, 0, 0, 0})[0], 3);
}

}  // namespace
