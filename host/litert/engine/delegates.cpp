// The two delegates that LiteRT itself provides. An interpreter knows them by their Prepare.
#include "litert/engine/delegates.h"

#include "litert/engine/report.h"
#include "tensorflow/lite/delegates/external/external_delegate.h"
#include "tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h"

namespace midge::litert {
namespace {

struct XnnpackDelegate : TfLiteDelegate {
  int threads;

  // It does some work, or a linker might fold it with a program's own Prepare that does none.
  static TfLiteStatus take_nothing(TfLiteContext* context, TfLiteDelegate* delegate) {
    context->recommended_num_threads = static_cast<XnnpackDelegate*>(delegate)->threads;
    return kTfLiteOk;
  }
};

struct ExternalDelegate : TfLiteDelegate {
  std::shared_ptr<host::Delegate> plugin;

  static TfLiteStatus refuse(TfLiteContext* context, TfLiteDelegate* /*delegate*/) {
    TF_LITE_KERNEL_LOG(context,
                       "An external delegate was prepared by another delegate. Give it to "
                       "ModifyGraphWithDelegate() itself.");
    return kTfLiteError;
  }
};

std::shared_ptr<host::Delegate> open_plugin(const TfLiteExternalDelegateOptions* options) {
  if (options == nullptr || options->lib_path == nullptr)
    throw Error("The external delegate has no library. Name one in its options.");
  host::Delegate::Options pairs;
  for (int i = 0; i < options->count && i < kExternalDelegateMaxOptions; ++i) {
    if (options->keys[i] == nullptr || options->values[i] == nullptr)
      throw Error("An option of the external delegate is a null pointer. Give it a string.");
    pairs[options->keys[i]] = options->values[i];
  }
  return host::load_delegate(options->lib_path, pairs);
}

}  // namespace

std::optional<int> xnnpack_threads(const TfLiteDelegate* delegate) {
  if (delegate == nullptr || delegate->Prepare != &XnnpackDelegate::take_nothing)
    return std::nullopt;
  return static_cast<const XnnpackDelegate*>(delegate)->threads;
}

std::shared_ptr<host::Delegate> delegate_for_session(TfLiteDelegate* delegate) {
  if (delegate != nullptr && delegate->Prepare == &ExternalDelegate::refuse)
    return static_cast<ExternalDelegate*>(delegate)->plugin;
  return host::borrow_delegate(delegate);
}

}  // namespace midge::litert

using midge::litert::ExternalDelegate;
using midge::litert::XnnpackDelegate;

TfLiteXNNPackDelegateOptions TfLiteXNNPackDelegateOptionsDefault() { return {}; }

TfLiteDelegate* TfLiteXNNPackDelegateCreate(const TfLiteXNNPackDelegateOptions* options) {
  auto* delegate = new XnnpackDelegate{{}, options != nullptr ? options->num_threads : 0};
  delegate->Prepare = &XnnpackDelegate::take_nothing;
  return delegate;
}

void TfLiteXNNPackDelegateDelete(TfLiteDelegate* delegate) {
  delete static_cast<XnnpackDelegate*>(delegate);
}

TfLiteExternalDelegateOptions TfLiteExternalDelegateOptionsDefault(const char* lib_path) {
  return {lib_path, 0, {}, {}, &TfLiteExternalDelegateOptionsInsert};
}

TfLiteStatus TfLiteExternalDelegateOptionsInsert(TfLiteExternalDelegateOptions* options,
                                                 const char* key, const char* value) {
  if (options->count >= kExternalDelegateMaxOptions) return kTfLiteError;
  options->keys[options->count] = key;
  options->values[options->count++] = value;
  return kTfLiteOk;
}

TfLiteDelegate* TfLiteExternalDelegateCreate(const TfLiteExternalDelegateOptions* options) {
  ExternalDelegate* delegate = nullptr;
  midge::litert::attempt(nullptr, [&] {
    delegate = new ExternalDelegate{{}, midge::litert::open_plugin(options)};
    delegate->Prepare = &ExternalDelegate::refuse;
  });
  return delegate;
}

void TfLiteExternalDelegateDelete(TfLiteDelegate* delegate) {
  delete static_cast<ExternalDelegate*>(delegate);
}
