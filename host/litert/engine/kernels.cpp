#include "litert/engine/kernels.h"

#include <array>

#include "litert/engine/opaque_operator.h"
#include "tensorflow/lite/core/kernels/builtin_op_kernels.h"
#include "tensorflow/lite/schema/schema_generated.h"

namespace midge::litert {
namespace {

// Its address marks a registration as midge's own. It only runs if a program calls it.
template <Kernels kKernels>
TfLiteStatus refuse_call(TfLiteContext* context, TfLiteNode* /*node*/) {
  TF_LITE_KERNEL_LOG(context,
                     "One of midge's %s kernels was called from another kernel, but only an "
                     "interpreter can run it. Register it unchanged, or write all of yours.",
                     kKernels == Kernels::kPortable ? "portable" : "builtin");
  return kTfLiteError;
}

template <Kernels kKernels>
TfLiteRegistration* registration_of(int32_t code) {
  static auto registrations = [] {
    std::array<TfLiteRegistration, tflite::BuiltinOperator_MAX + 1> all = {};
    for (size_t i = 0; i < all.size(); ++i) {
      all[i].prepare = all[i].invoke = &refuse_call<kKernels>;
      all[i].builtin_code = static_cast<int32_t>(i);
      all[i].version = 1;
    }
    return all;
  }();
  return static_cast<size_t>(code) < registrations.size() ? &registrations[code] : nullptr;
}

}  // namespace

TfLiteRegistration* own_registration(int32_t code, Kernels kernels) {
  return kernels == Kernels::kPortable ? registration_of<Kernels::kPortable>(code)
                                       : registration_of<Kernels::kPacked>(code);
}

std::optional<Kernels> own_kernels_in(const TfLiteRegistration& registration) {
  for (const Kernels kernels : {Kernels::kPacked, Kernels::kPortable}) {
    const TfLiteRegistration& own = *own_registration(0, kernels);
    if (registration.prepare == own.prepare && registration.invoke == own.invoke) return kernels;
  }
  return std::nullopt;
}

TfLiteRegistration trusted_copy(const TfLiteRegistration* registration) {
  const TfLiteRegistration oldest = host::abi::oldest_part(registration);
  return stands_for_operator(oldest) ? *registration : oldest;
}

host::UserKernel user_kernel(const TfLiteRegistration* registration) {
  host::UserKernel kernel;
  kernel.registration = trusted_copy(registration);
  if (const TfLiteOperator* op = kernel.registration.registration_external) {
    kernel.init = [op](TfLiteContext* context, const char* options, size_t size) {
      return start_operator(*op, context, options, size);
    };
  }
  return kernel;
}

}  // namespace midge::litert

namespace tflite::ops {

using midge::litert::own_registration;

#define MIDGE_LITERT_BUILTIN(NAME, Name, code) \
  TfLiteRegistration* builtin::Register_##NAME() { return own_registration(code); }
#include "midge_litert/builtins.def"
#undef MIDGE_LITERT_BUILTIN

// The load finds midge's custom operators by their names in the model.
TfLiteRegistration* custom::Register_AUDIO_SPECTROGRAM() { return builtin::Register_CUSTOM(); }
TfLiteRegistration* custom::Register_DETECTION_POSTPROCESS() { return builtin::Register_CUSTOM(); }
TfLiteRegistration* custom::Register_MFCC() { return builtin::Register_CUSTOM(); }

}  // namespace tflite::ops
