// The calls of the C interface on an interpreter and its signatures.
#include "litert/c_api/handles.h"

namespace {

template <class T>
T element(const std::vector<T>& list, int32_t position, T absent) {
  return static_cast<size_t>(position) < list.size() ? list[position] : absent;
}

template <class T>
int32_t count_of(const std::vector<T>& list) {
  return static_cast<int32_t>(list.size());
}

// A shape that cannot be read becomes one that the resize refuses.
std::vector<int> shape_of(const int* dims, int32_t rank) {
  if (rank < 0 || (rank > 0 && dims == nullptr)) return {-1};
  return {dims, dims + rank};
}

}  // namespace

TfLiteStatus TfLiteInterpreterResizeInputTensor(TfLiteInterpreter* interpreter, int32_t position,
                                                const int* dims, int32_t rank) {
  return interpreter->impl->ResizeInputTensor(
      TfLiteInterpreterGetInputTensorIndex(interpreter, position), shape_of(dims, rank));
}

TfLiteStatus TfLiteInterpreterAllocateTensors(TfLiteInterpreter* interpreter) {
  return interpreter->impl->AllocateTensors();
}

TfLiteStatus TfLiteInterpreterInvoke(TfLiteInterpreter* interpreter) {
  return interpreter->impl->Invoke();
}

TfLiteStatus TfLiteInterpreterCancel(const TfLiteInterpreter* interpreter) {
  return interpreter->impl->Cancel();
}

TfLiteStatus TfLiteInterpreterResetVariableTensors(TfLiteInterpreter* interpreter) {
  return interpreter->impl->ResetVariableTensors();
}

TfLiteStatus TfLiteInterpreterModifyGraphWithDelegate(const TfLiteInterpreter* interpreter,
                                                      TfLiteDelegate* delegate) {
  return interpreter->impl->ModifyGraphWithDelegate(delegate);
}

void TfLiteSetAllowBufferHandleOutput(const TfLiteInterpreter* interpreter, bool allow) {
  interpreter->impl->SetAllowBufferHandleOutput(allow);
}

// --- Tensors

int32_t TfLiteInterpreterGetInputTensorCount(const TfLiteInterpreter* interpreter) {
  return count_of(interpreter->impl->inputs());
}

int32_t TfLiteInterpreterGetOutputTensorCount(const TfLiteInterpreter* interpreter) {
  return count_of(interpreter->impl->outputs());
}

int32_t TfLiteInterpreterGetVariableTensorCount(const TfLiteInterpreter* interpreter) {
  return count_of(interpreter->impl->variables());
}

const int* TfLiteInterpreterInputTensorIndices(const TfLiteInterpreter* interpreter) {
  return interpreter->impl->inputs().data();
}

const int* TfLiteInterpreterOutputTensorIndices(const TfLiteInterpreter* interpreter) {
  return interpreter->impl->outputs().data();
}

int32_t TfLiteInterpreterGetInputTensorIndex(const TfLiteInterpreter* interpreter,
                                             int32_t position) {
  return element(interpreter->impl->inputs(), position, -1);
}

int32_t TfLiteInterpreterGetOutputTensorIndex(const TfLiteInterpreter* interpreter,
                                              int32_t position) {
  return element(interpreter->impl->outputs(), position, -1);
}

TfLiteTensor* TfLiteInterpreterGetTensor(const TfLiteInterpreter* interpreter, int index) {
  return interpreter->impl->tensor(index);
}

TfLiteTensor* TfLiteInterpreterGetInputTensor(const TfLiteInterpreter* interpreter,
                                              int32_t position) {
  return interpreter->impl->input_tensor(position);
}

const TfLiteTensor* TfLiteInterpreterGetOutputTensor(const TfLiteInterpreter* interpreter,
                                                     int32_t position) {
  return interpreter->impl->output_tensor(position);
}

TfLiteTensor* TfLiteInterpreterGetVariableTensor(const TfLiteInterpreter* interpreter,
                                                 int32_t position) {
  return interpreter->impl->tensor(element(interpreter->impl->variables(), position, -1));
}

TfLiteStatus TfLiteInterpreterEnsureTensorDataIsReadable(TfLiteInterpreter* interpreter,
                                                         int index) {
  return interpreter->impl->EnsureTensorDataIsReadable(index);
}

TfLiteStatus TfLiteInterpreterSetCustomAllocationForTensor(TfLiteInterpreter* interpreter,
                                                           int index,
                                                           const TfLiteCustomAllocation* allocation,
                                                           int64_t flags) {
  return interpreter->impl->SetCustomAllocationForTensor(
      index, allocation != nullptr ? *allocation : TfLiteCustomAllocation(), flags);
}

// --- Signatures

int32_t TfLiteInterpreterGetSignatureCount(const TfLiteInterpreter* interpreter) {
  return count_of(interpreter->impl->signature_keys());
}

const char* TfLiteInterpreterGetSignatureKey(const TfLiteInterpreter* interpreter,
                                             int32_t position) {
  const auto* key =
      element<const std::string*>(interpreter->impl->signature_keys(), position, nullptr);
  return key != nullptr ? key->c_str() : nullptr;
}

TfLiteSignatureRunner* TfLiteInterpreterGetSignatureRunner(const TfLiteInterpreter* interpreter,
                                                           const char* key) {
  tflite::SignatureRunner* runner = interpreter->impl->GetSignatureRunner(key);
  return runner != nullptr ? new TfLiteSignatureRunner{*runner} : nullptr;
}

void TfLiteSignatureRunnerDelete(TfLiteSignatureRunner* runner) { delete runner; }

size_t TfLiteSignatureRunnerGetInputCount(const TfLiteSignatureRunner* runner) {
  return runner->impl.input_size();
}

size_t TfLiteSignatureRunnerGetOutputCount(const TfLiteSignatureRunner* runner) {
  return runner->impl.output_size();
}

const char* TfLiteSignatureRunnerGetInputName(const TfLiteSignatureRunner* runner,
                                              int32_t position) {
  return element<const char*>(runner->impl.input_names(), position, nullptr);
}

const char* TfLiteSignatureRunnerGetOutputName(const TfLiteSignatureRunner* runner,
                                               int32_t position) {
  return element<const char*>(runner->impl.output_names(), position, nullptr);
}

TfLiteTensor* TfLiteSignatureRunnerGetInputTensor(TfLiteSignatureRunner* runner, const char* name) {
  return runner->impl.input_tensor(name);
}

const TfLiteTensor* TfLiteSignatureRunnerGetOutputTensor(const TfLiteSignatureRunner* runner,
                                                         const char* name) {
  return runner->impl.output_tensor(name);
}

TfLiteStatus TfLiteSignatureRunnerResizeInputTensor(TfLiteSignatureRunner* runner, const char* name,
                                                    const int* dims, int32_t rank) {
  return runner->impl.ResizeInputTensorStrict(name, shape_of(dims, rank));
}

TfLiteStatus TfLiteSignatureRunnerAllocateTensors(TfLiteSignatureRunner* runner) {
  return runner->impl.AllocateTensors();
}

TfLiteStatus TfLiteSignatureRunnerInvoke(TfLiteSignatureRunner* runner) {
  return runner->impl.Invoke();
}

TfLiteStatus TfLiteSignatureRunnerCancel(TfLiteSignatureRunner* runner) {
  return runner->impl.Cancel();
}
