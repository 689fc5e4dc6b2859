#include "litert/engine/opaque_operator.h"

#include <cstdio>
#include <functional>
#include <optional>
#include <string>

#include "tensorflow/lite/core/c/c_api_opaque.h"
#include "tensorflow/lite/kernels/kernel_util.h"

struct TfLiteOperator {
  using Stage = std::function<TfLiteStatus(TfLiteOpaqueContext*, TfLiteOpaqueNode*)>;

  TfLiteBuiltinOperator code;
  std::optional<std::string> name;
  int version;
  void* user_data;
  std::function<void*(TfLiteOpaqueContext*, const char*, size_t)> init = {};
  std::function<void(TfLiteOpaqueContext*, void*)> release = {};
  Stage prepare = {};
  Stage invoke = {};
};

namespace midge::litert {
namespace {

// A node's user_data. It has a copy of the operator, since programs delete that too early.
struct Instance {
  TfLiteOperator op;
  void* data;
};

TfLiteOpaqueContext* opaque(TfLiteContext* context) {
  return reinterpret_cast<TfLiteOpaqueContext*>(context);
}

TfLiteContext* plain(const TfLiteOpaqueContext* context) {
  return reinterpret_cast<TfLiteContext*>(const_cast<TfLiteOpaqueContext*>(context));
}

const TfLiteNode* plain(const TfLiteOpaqueNode* node) {
  return reinterpret_cast<const TfLiteNode*>(node);
}

template <TfLiteOperator::Stage TfLiteOperator::*kStage>
TfLiteStatus run(TfLiteContext* context, TfLiteNode* node) {
  const TfLiteOperator::Stage& stage = static_cast<Instance*>(node->user_data)->op.*kStage;
  if (stage) return stage(opaque(context), reinterpret_cast<TfLiteOpaqueNode*>(node));
  TF_LITE_ENSURE_MSG(context, kStage != &TfLiteOperator::invoke,
                     "The operator has no invoke function. Call TfLiteOperatorSetInvoke().");
  return kTfLiteOk;
}

void stop(TfLiteContext* context, void* user_data) {
  const auto* instance = static_cast<Instance*>(user_data);
  if (instance->op.release) instance->op.release(opaque(context), instance->data);
  delete instance;
}

// Makes `slot` call `function` with the operator's data first.
template <class Slot, class Function>
TfLiteStatus set_with_data(const TfLiteOperator& op, Slot& slot, Function function) {
  slot = nullptr;
  if (function != nullptr)
    slot = [function, data = op.user_data](auto... rest) { return function(data, rest...); };
  return kTfLiteOk;
}

}  // namespace

TfLiteRegistration registration_for(TfLiteOperator& op) {
  TfLiteRegistration registration = {};
  registration.free = &stop;
  registration.prepare = &run<&TfLiteOperator::prepare>;
  registration.invoke = &run<&TfLiteOperator::invoke>;
  registration.registration_external = &op;
  return registration;
}

bool stands_for_operator(const TfLiteRegistration& registration) {
  return registration.free == &stop;
}

void* start_operator(const TfLiteOperator& op, TfLiteContext* context, const char* options,
                     size_t size) {
  return new Instance{op, op.init ? op.init(opaque(context), options, size) : nullptr};
}

}  // namespace midge::litert

using midge::litert::plain;
using midge::litert::set_with_data;

TfLiteOperator* TfLiteOperatorCreate(TfLiteBuiltinOperator code, const char* name, int version,
                                     void* user_data) {
  auto* op = new TfLiteOperator{code, std::nullopt, version, user_data};
  if (name != nullptr) op->name = name;
  return op;
}

void TfLiteOperatorDelete(TfLiteOperator* op) { delete op; }
TfLiteBuiltinOperator TfLiteOperatorGetBuiltInCode(const TfLiteOperator* op) { return op->code; }
int TfLiteOperatorGetVersion(const TfLiteOperator* op) { return op != nullptr ? op->version : -1; }

const char* TfLiteOperatorGetCustomName(const TfLiteOperator* op) {
  return op->name ? op->name->c_str() : nullptr;
}

void* TfLiteOperatorGetUserData(const TfLiteOperator* op) {
  return op != nullptr ? op->user_data : nullptr;
}

void TfLiteOperatorSetInit(TfLiteOperator* op,
                           void* (*init)(TfLiteOpaqueContext*, const char*, size_t)) {
  op->init = init;
}

void TfLiteOperatorSetFree(TfLiteOperator* op, void (*release)(TfLiteOpaqueContext*, void*)) {
  op->release = release;
}

void TfLiteOperatorSetPrepare(TfLiteOperator* op,
                              TfLiteStatus (*prepare)(TfLiteOpaqueContext*, TfLiteOpaqueNode*)) {
  op->prepare = prepare;
}

void TfLiteOperatorSetInvoke(TfLiteOperator* op,
                             TfLiteStatus (*invoke)(TfLiteOpaqueContext*, TfLiteOpaqueNode*)) {
  op->invoke = invoke;
}

TfLiteStatus TfLiteOperatorSetInitWithData(TfLiteOperator* op,
                                           void* (*init)(void*, TfLiteOpaqueContext*, const char*,
                                                         size_t)) {
  return set_with_data(*op, op->init, init);
}

TfLiteStatus TfLiteOperatorSetFreeWithData(TfLiteOperator* op,
                                           void (*release)(void*, TfLiteOpaqueContext*, void*)) {
  return set_with_data(*op, op->release, release);
}

TfLiteStatus TfLiteOperatorSetPrepareWithData(TfLiteOperator* op,
                                              TfLiteStatus (*prepare)(void*, TfLiteOpaqueContext*,
                                                                      TfLiteOpaqueNode*)) {
  return set_with_data(*op, op->prepare, prepare);
}

TfLiteStatus TfLiteOperatorSetInvokeWithData(TfLiteOperator* op,
                                             TfLiteStatus (*invoke)(void*, TfLiteOpaqueContext*,
                                                                    TfLiteOpaqueNode*)) {
  return set_with_data(*op, op->invoke, invoke);
}

// --- What its functions ask of the node and the context

int TfLiteOpaqueNodeNumberOfInputs(const TfLiteOpaqueNode* node) {
  return plain(node)->inputs->size;
}

int TfLiteOpaqueNodeNumberOfOutputs(const TfLiteOpaqueNode* node) {
  return plain(node)->outputs->size;
}

const TfLiteOpaqueTensor* TfLiteOpaqueNodeGetInput(const TfLiteOpaqueContext* context,
                                                   const TfLiteOpaqueNode* node, int position) {
  return reinterpret_cast<const TfLiteOpaqueTensor*>(
      tflite::GetInput(plain(context), plain(node), position));
}

TfLiteOpaqueTensor* TfLiteOpaqueNodeGetOutput(TfLiteOpaqueContext* context,
                                              const TfLiteOpaqueNode* node, int position) {
  return reinterpret_cast<TfLiteOpaqueTensor*>(
      tflite::GetOutput(plain(context), plain(node), position));
}

void* TfLiteOpaqueNodeGetUserData(const TfLiteOpaqueNode* node) {
  return static_cast<midge::litert::Instance*>(plain(node)->user_data)->data;
}

void* TfLiteOpaqueNodeGetBuiltinData(const TfLiteOpaqueNode* node) {
  return plain(node)->builtin_data;
}

TfLiteStatus TfLiteOpaqueNodeGetCustomInitialData(const TfLiteOpaqueNode* node, const void** data,
                                                  int* size) {
  *data = plain(node)->custom_initial_data;
  *size = plain(node)->custom_initial_data_size;
  return kTfLiteOk;
}

TfLiteStatus TfLiteOpaqueContextResizeTensor(TfLiteOpaqueContext* context,
                                             TfLiteOpaqueTensor* tensor, TfLiteIntArray* dims) {
  return plain(context)->ResizeTensor(plain(context), reinterpret_cast<TfLiteTensor*>(tensor),
                                      dims);
}

void TfLiteOpaqueContextReportError(TfLiteOpaqueContext* context, const char* format, ...) {
  char text[2048] = {};
  va_list args;
  va_start(args, format);
  std::vsnprintf(text, sizeof text, format, args);
  va_end(args);
  TF_LITE_KERNEL_LOG(plain(context), "%s", text);
}
