// LiteRT's interpreter, over a midge session: see docs/moving-from-litert.md.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tensorflow/lite/allocation.h"
#include "tensorflow/lite/core/api/error_reporter.h"
#include "tensorflow/lite/core/api/profiler.h"
#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/core/signature_runner.h"
#include "tensorflow/lite/core/subgraph.h"
#include "tensorflow/lite/interpreter_options.h"
#include "tensorflow/lite/schema/schema_generated.h"
#include "tensorflow/lite/string_type.h"
#include "tensorflow/lite/type_to_tflitetype.h"

namespace edgetpu {
class EdgeTpuManager;
}

namespace tflite {

// No call throws: a failure is a status, and the reporter is told its cause and its fix. One thread
// at a time may use an interpreter, except for Cancel(). Subgraph says how long pointers last.
class Interpreter {
 public:
  using Ptr = std::unique_ptr<Interpreter>;
  using TfLiteDelegatePtr = std::unique_ptr<TfLiteDelegate, void (*)(TfLiteDelegate*)>;

  // For a graph that the program puts together. InterpreterBuilder makes one for a model.
  explicit Interpreter(ErrorReporter* reporter = DefaultErrorReporter());
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  // --- The main graph's tensors. One that does not exist or has another type gives null.

  const std::vector<int>& inputs() const { return main_->inputs(); }
  const std::vector<int>& outputs() const { return main_->outputs(); }
  const std::vector<int>& variables() const { return main_->variables(); }
  size_t tensors_size() const { return main_->tensors_size(); }

  TfLiteTensor* tensor(int index) { return main_->tensor(index); }
  const TfLiteTensor* tensor(int index) const { return main_->tensor(index); }
  TfLiteTensor* input_tensor(size_t position) { return listed(inputs(), position); }
  const TfLiteTensor* input_tensor(size_t position) const { return listed(inputs(), position); }
  TfLiteTensor* output_tensor(size_t position) { return listed(outputs(), position); }
  const TfLiteTensor* output_tensor(size_t position) const { return listed(outputs(), position); }
  const char* GetInputName(int position) const { return name_of(input_tensor(position)); }
  const char* GetOutputName(int position) const { return name_of(output_tensor(position)); }

  template <class T>
  T* typed_tensor(int index) {
    return data_of<T>(tensor(index));
  }
  template <class T>
  const T* typed_tensor(int index) const {
    return data_of<T>(tensor(index));
  }
  template <class T>
  T* typed_input_tensor(int position) {
    return data_of<T>(input_tensor(position));
  }
  template <class T>
  const T* typed_input_tensor(int position) const {
    return data_of<T>(input_tensor(position));
  }
  template <class T>
  T* typed_output_tensor(int position) {
    return data_of<T>(output_tensor(position));
  }
  template <class T>
  const T* typed_output_tensor(int position) const {
    return data_of<T>(output_tensor(position));
  }

  // --- Running it

  TfLiteStatus ResizeInputTensor(int index, const std::vector<int>& dims) {
    return main_->ResizeInputTensor(index, dims);
  }
  TfLiteStatus ResizeInputTensorStrict(int index, const std::vector<int>& dims) {
    return main_->ResizeInputTensorStrict(index, dims);
  }
  TfLiteStatus SetCustomAllocationForTensor(int index, const TfLiteCustomAllocation& allocation,
                                            int64_t flags = kTfLiteCustomAllocationFlagsNone) {
    return main_->SetCustomAllocationForTensor(index, allocation, flags);
  }
  TfLiteStatus AllocateTensors() { return main_->AllocateTensors(); }
  TfLiteStatus Invoke() { return main_->Invoke(); }
  TfLiteStatus ResetVariableTensors() { return main_->ResetVariableTensors(); }

  // -1 and 0 mean one.
  TfLiteStatus SetNumThreads(int count);
  TfLiteStatus ApplyOptions(InterpreterOptions* options);
  // Delegates are told of this. midge's own kernels always compute in 32 bits.
  void SetAllowFp16PrecisionForFp32(bool allow);
  bool GetAllowFp16PrecisionForFp32() const;

  // The function is called before each node. If it returns true, Invoke() fails.
  void SetCancellationFunction(void* data, bool (*is_cancelled)(void* data));
  // After the first, the second makes an Invoke() that is under way return kTfLiteCancelled.
  TfLiteStatus EnableCancellation();
  TfLiteStatus Cancel();

  void SetProfiler(Profiler* profiler);
  void SetProfiler(std::unique_ptr<Profiler> profiler) {
    SetProfiler(profiler.get());
    owned_.emplace_back(std::move(profiler));
  }
  Profiler* GetProfiler();
  ErrorReporter* error_reporter() const;

  // --- Signatures

  std::vector<const std::string*> signature_keys() const;
  // A null key stands for the main graph. Gives null for a key that the model does not have.
  SignatureRunner* GetSignatureRunner(const char* key);
  int GetSubgraphIndexFromSignature(const char* key) const;
  const std::map<std::string, uint32_t>& signature_inputs(const char* key) const;
  const std::map<std::string, uint32_t>& signature_outputs(const char* key) const;
  TfLiteTensor* input_tensor_by_signature(const char* name, const char* key);
  const TfLiteTensor* output_tensor_by_signature(const char* name, const char* key) const;

  // --- Accelerators

  // The delegate must outlive the interpreter. After kTfLiteDelegateError, the model runs as
  // before.
  TfLiteStatus ModifyGraphWithDelegate(TfLiteDelegate* delegate);
  template <class Delegate, class Deleter>
  TfLiteStatus ModifyGraphWithDelegate(std::unique_ptr<Delegate, Deleter> delegate) {
    TfLiteDelegate* const plain = delegate.get();
    owned_.emplace_back(std::make_shared<std::unique_ptr<Delegate, Deleter>>(std::move(delegate)));
    return ModifyGraphWithDelegate(plain);
  }

  // The context must outlive the interpreter.
  void SetExternalContext(TfLiteExternalContextType type, TfLiteExternalContext* context) {
    bind_context(type, context, nullptr);
  }
  // But given libedgetpu's own type, the interpreter takes a context of its own for the same
  // device, which keeps that open. libedgetpu has none to give for a device that is not shared.
  template <
      class Context, class Manager = edgetpu::EdgeTpuManager,
      class = decltype(Manager::GetSingleton()->GetOpenedDevices()[0]->GetDeviceEnumRecord() ==
                       std::declval<Context&>().GetDeviceEnumRecord())>
  void SetExternalContext(TfLiteExternalContextType type, Context* context) {
    if (context != nullptr) {
      for (const auto& own : Manager::GetSingleton()->GetOpenedDevices()) {
        if (own->GetDeviceEnumRecord() == context->GetDeviceEnumRecord())
          return bind_context(type, own.get(), own);
      }
    }
    bind_context(type, context, nullptr);
  }

  // midge has no NNAPI, and says so if it is asked for.
  void UseNNAPI(bool enable);
  // An invocation always ends with its outputs fetched from the device.
  TfLiteStatus EnsureTensorDataIsReadable(int index) {
    return tensor(index) != nullptr ? kTfLiteOk : kTfLiteError;
  }
  void SetAllowBufferHandleOutput(bool /*allow*/) {}

  // --- Nodes and subgraphs

  size_t nodes_size() const { return main_->nodes_size(); }
  const std::vector<int>& execution_plan() const { return main_->execution_plan(); }
  const Subgraph::NodeAndRegistration* node_and_registration(int index) const {
    return main_->node_and_registration(index);
  }
  const Subgraph::NodeAndRegistration* node_and_registration(int graph, int index) const {
    return subgraph(graph) != nullptr ? subgraph(graph)->node_and_registration(index) : nullptr;
  }
  size_t subgraphs_size() const;
  Subgraph* subgraph(int index) const;
  Subgraph& primary_subgraph() const { return *main_; }

  // --- Putting a graph together. Of these, a model from a file takes only SetOutputs().

  // Pointers to tensors do not outlast this.
  TfLiteStatus AddTensors(int count, int* first = nullptr);
  TfLiteStatus SetInputs(std::vector<int> indices);
  TfLiteStatus SetOutputs(std::vector<int> indices);
  // The name and the data are not copied. A TfLiteQuantization's parts become the interpreter's.
  TfLiteStatus SetTensorParametersReadWrite(int index, TfLiteType type, const char* name,
                                            const std::vector<int>& dims,
                                            TfLiteQuantizationParams params,
                                            bool is_variable = false);
  TfLiteStatus SetTensorParametersReadWrite(int index, TfLiteType type, const char* name,
                                            const std::vector<int>& dims,
                                            TfLiteQuantization quantization,
                                            bool is_variable = false);
  TfLiteStatus SetTensorParametersReadOnly(int index, TfLiteType type, const char* name,
                                           const std::vector<int>& dims,
                                           TfLiteQuantizationParams params, const char* data,
                                           size_t bytes, const Allocation* = nullptr);
  TfLiteStatus SetTensorParametersReadOnly(int index, TfLiteType type, const char* name,
                                           const std::vector<int>& dims,
                                           TfLiteQuantization quantization, const char* data,
                                           size_t bytes, const Allocation* = nullptr);
  // `builtin_data` is null or from malloc(), and becomes the interpreter's.
  TfLiteStatus AddNodeWithParameters(const std::vector<int>& inputs,
                                     const std::vector<int>& outputs, const char* custom_options,
                                     size_t custom_options_size, void* builtin_data,
                                     const TfLiteRegistration* registration, int* index = nullptr);

 private:
  friend class InterpreterBuilder;

  explicit Interpreter(std::unique_ptr<midge::litert::Engine> engine);

  TfLiteTensor* listed(const std::vector<int>& indices, size_t position) const {
    return position < indices.size() ? main_->tensor(indices[position]) : nullptr;
  }
  static const char* name_of(const TfLiteTensor* found) {
    return found != nullptr ? found->name : nullptr;
  }
  template <class T>
  static T* data_of(const TfLiteTensor* found) {
    const TfLiteType type = typeToTfLiteType<typename std::decay<T>::type>();
    return found != nullptr && found->type == type ? static_cast<T*>(found->data.data) : nullptr;
  }
  SignatureRunner* find_signature(const char* key) const;
  void bind_context(TfLiteExternalContextType type, TfLiteExternalContext* context,
                    std::shared_ptr<void> owner);

  std::vector<std::shared_ptr<void>> owned_;  // First, so that delegates outlast their kernels.
  std::unique_ptr<midge::litert::Engine> engine_;
  Subgraph* main_;
  std::vector<std::unique_ptr<SignatureRunner>> signatures_;
  std::unique_ptr<SignatureRunner> stand_in_;  // For a model that has no signature.
};

namespace impl {
using Interpreter = tflite::Interpreter;
}

}  // namespace tflite
