// The numbers and handles of LiteRT's C interface. Other programs are compiled against them.
#pragma once

// NOLINTBEGIN(modernize-use-using, modernize-redundant-void-arg): this is C.

#include <stdint.h>

#if !defined(_WIN32)
#define TFL_CAPI_EXPORT __attribute__((visibility("default")))
#elif defined(TFL_COMPILE_LIBRARY)
#define TFL_CAPI_EXPORT __declspec(dllexport)
#else
#define TFL_CAPI_EXPORT
#endif

typedef enum TfLiteStatus {
  kTfLiteOk,
  kTfLiteError,
  kTfLiteDelegateError,  // The delegate was not applied, and the interpreter is as it was.
  kTfLiteApplicationError,
  kTfLiteDelegateDataNotFound,
  kTfLiteDelegateDataWriteError,
  kTfLiteDelegateDataReadError,
  kTfLiteUnresolvedOps,
  kTfLiteCancelled,
  kTfLiteOutputShapeNotKnown,
} TfLiteStatus;

// Not numbered as in a .tflite file.
typedef enum {
  kTfLiteNoType,
  kTfLiteFloat32,
  kTfLiteInt32,
  kTfLiteUInt8,
  kTfLiteInt64,
  kTfLiteString,
  kTfLiteBool,
  kTfLiteInt16,
  kTfLiteComplex64,
  kTfLiteInt8,
  kTfLiteFloat16,
  kTfLiteFloat64,
  kTfLiteComplex128,
  kTfLiteUInt64,
  kTfLiteResource,
  kTfLiteVariant,
  kTfLiteUInt32,
  kTfLiteUInt16,
  kTfLiteInt4,
  kTfLiteBFloat16,
  kTfLiteInt2,
  kTfLiteUInt4,
  kTfLiteFloat8E4M3FN,
  kTfLiteFloat8E5M2,
} TfLiteType;

// real value = scale * (stored value - zero_point)
typedef struct TfLiteQuantizationParams {
  float scale;
  int32_t zero_point;
} TfLiteQuantizationParams;

typedef struct TfLiteTensor TfLiteTensor;
typedef struct TfLiteDelegate TfLiteDelegate;
typedef TfLiteDelegate TfLiteOpaqueDelegate;
typedef struct TfLiteOperator TfLiteOperator;
typedef struct TfLiteOpaqueContext TfLiteOpaqueContext;
typedef struct TfLiteOpaqueNode TfLiteOpaqueNode;
typedef struct TfLiteOpaqueTensor TfLiteOpaqueTensor;

// NOLINTEND(modernize-use-using, modernize-redundant-void-arg)
