// midge's own vector kernels take XNNPACK's place. So this delegate takes no nodes, and of its
// options only the number of threads has an effect.
#pragma once

#include "tensorflow/lite/core/c/common.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TFLITE_XNNPACK_DELEGATE_FLAG_QS8 0x1
#define TFLITE_XNNPACK_DELEGATE_FLAG_QU8 0x2
#define TFLITE_XNNPACK_DELEGATE_FLAG_FORCE_FP16 0x4
#define TFLITE_XNNPACK_DELEGATE_FLAG_DYNAMIC_FULLY_CONNECTED 0x8
#define TFLITE_XNNPACK_DELEGATE_FLAG_VARIABLE_OPERATORS 0x10
#define TFLITE_XNNPACK_DELEGATE_FLAG_TRANSIENT_INDIRECTION_BUFFER 0x20
#define TFLITE_XNNPACK_DELEGATE_FLAG_ENABLE_LATEST_OPERATORS 0x40
#define TFLITE_XNNPACK_DELEGATE_FLAG_ENABLE_SUBGRAPH_RESHAPING 0x80

// As in TensorFlow Lite 2.19. Only the first member has had the same place in every release, and
// it is the only one that midge reads.
typedef struct {
  int32_t num_threads;  // 0 or less leaves the interpreter's number as it is.
  uint32_t flags;
  struct TfLiteXNNPackDelegateWeightsCache* weights_cache;
  bool handle_variable_ops;
  const char* weight_cache_file_path;
} TfLiteXNNPackDelegateOptions;

TFL_CAPI_EXPORT TfLiteXNNPackDelegateOptions TfLiteXNNPackDelegateOptionsDefault(void);
// The options may be null.
TFL_CAPI_EXPORT TfLiteDelegate* TfLiteXNNPackDelegateCreate(
    const TfLiteXNNPackDelegateOptions* options);
TFL_CAPI_EXPORT void TfLiteXNNPackDelegateDelete(TfLiteDelegate* delegate);

#ifdef __cplusplus
}
#endif
