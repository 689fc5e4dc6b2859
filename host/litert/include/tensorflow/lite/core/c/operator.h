// A kernel that sees its tensors only through the functions of c_api_opaque.h.
#pragma once

#include <stddef.h>

#include "tensorflow/lite/builtin_ops.h"
#include "tensorflow/lite/core/c/c_api_types.h"

#ifdef __cplusplus
extern "C" {
#endif

// `name` is null for a builtin operator. `user_data` goes to each function that is set WithData.
TFL_CAPI_EXPORT TfLiteOperator* TfLiteOperatorCreate(TfLiteBuiltinOperator code, const char* name,
                                                     int version, void* user_data);
TFL_CAPI_EXPORT void TfLiteOperatorDelete(TfLiteOperator* op);
TFL_CAPI_EXPORT TfLiteBuiltinOperator TfLiteOperatorGetBuiltInCode(const TfLiteOperator* op);
TFL_CAPI_EXPORT const char* TfLiteOperatorGetCustomName(const TfLiteOperator* op);
TFL_CAPI_EXPORT int TfLiteOperatorGetVersion(const TfLiteOperator* op);
TFL_CAPI_EXPORT void* TfLiteOperatorGetUserData(const TfLiteOperator* op);

TFL_CAPI_EXPORT void TfLiteOperatorSetInit(TfLiteOperator* op, void* (*init)(TfLiteOpaqueContext*,
                                                                             const char*, size_t));
TFL_CAPI_EXPORT void TfLiteOperatorSetFree(TfLiteOperator* op,
                                           void (*release)(TfLiteOpaqueContext*, void*));
TFL_CAPI_EXPORT void TfLiteOperatorSetPrepare(TfLiteOperator* op,
                                              TfLiteStatus (*prepare)(TfLiteOpaqueContext*,
                                                                      TfLiteOpaqueNode*));
TFL_CAPI_EXPORT void TfLiteOperatorSetInvoke(TfLiteOperator* op,
                                             TfLiteStatus (*invoke)(TfLiteOpaqueContext*,
                                                                    TfLiteOpaqueNode*));

TFL_CAPI_EXPORT TfLiteStatus TfLiteOperatorSetInitWithData(
    TfLiteOperator* op, void* (*init)(void*, TfLiteOpaqueContext*, const char*, size_t));
TFL_CAPI_EXPORT TfLiteStatus TfLiteOperatorSetFreeWithData(
    TfLiteOperator* op, void (*release)(void*, TfLiteOpaqueContext*, void*));
TFL_CAPI_EXPORT TfLiteStatus TfLiteOperatorSetPrepareWithData(
    TfLiteOperator* op, TfLiteStatus (*prepare)(void*, TfLiteOpaqueContext*, TfLiteOpaqueNode*));
TFL_CAPI_EXPORT TfLiteStatus TfLiteOperatorSetInvokeWithData(
    TfLiteOperator* op, TfLiteStatus (*invoke)(void*, TfLiteOpaqueContext*, TfLiteOpaqueNode*));

#ifdef __cplusplus
}
#endif
