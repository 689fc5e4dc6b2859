// Tensors, and what a kernel is given.
//
// Each struct has one layout, with or without TF_LITE_STATIC_MEMORY, so the library and the program
// need not agree on that macro.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "tensorflow/lite/core/c/c_api_types.h"

constexpr int kTfLiteOptionalTensor = -1;

// clang-format off
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#endif
struct TfLiteIntArray { int size; int data[]; };
struct TfLiteFloatArray { int size; float data[]; };
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

struct TfLiteFloat16 { uint16_t data; };
struct TfLiteBFloat16 { uint16_t data; };
struct TfLiteComplex64 { float re, im; };
struct TfLiteComplex128 { double re, im; };
// clang-format on

union TfLitePtrUnion {
  int32_t* i32;
  uint32_t* u32;
  int64_t* i64;
  uint64_t* u64;
  float* f;
  TfLiteFloat16* f16;
  TfLiteBFloat16* bf16;
  double* f64;
  char* raw;
  const char* raw_const;
  uint8_t* uint8;
  bool* b;
  int16_t* i16;
  uint16_t* ui16;
  TfLiteComplex64* c64;
  TfLiteComplex128* c128;
  int8_t* int8;
  void* data;
};

enum TfLiteQuantizationType { kTfLiteNoQuantization, kTfLiteAffineQuantization };

struct TfLiteAffineQuantization {
  TfLiteFloatArray* scale;
  TfLiteIntArray* zero_point;
  int32_t quantized_dimension;
};

struct TfLiteQuantization {
  TfLiteQuantizationType type;
  void* params;  // A TfLiteAffineQuantization, or null.
};

enum TfLiteAllocationType : uint8_t {
  kTfLiteMemNone,
  kTfLiteMmapRo,  // A constant.
  kTfLiteArenaRw,
  kTfLiteArenaRwPersistent,
  kTfLiteDynamic,
  kTfLitePersistentRo,
  kTfLiteCustom,
};

struct TfLiteDelegate;
struct TfLiteSparsity;

struct TfLiteTensor {
  TfLiteQuantization quantization;
  TfLiteQuantizationParams params;
  TfLitePtrUnion data;
  TfLiteIntArray* dims;
  size_t bytes;
  TfLiteType type;
  TfLiteAllocationType allocation_type;
  bool is_variable;
  const char* name;

  // TFLM never sets these, so they take no room in the arena.
  static constexpr const void* allocation = nullptr;
  static constexpr TfLiteDelegate* delegate = nullptr;
  static constexpr int buffer_handle = 0;
  static constexpr bool data_is_stale = false;
  static constexpr TfLiteSparsity* sparsity = nullptr;
  static constexpr const TfLiteIntArray* dims_signature = nullptr;
};

struct TfLiteEvalTensor {
  TfLitePtrUnion data;
  TfLiteIntArray* dims;
  TfLiteType type;
};

struct TfLiteNode {
  TfLiteIntArray* inputs;
  TfLiteIntArray* outputs;
  TfLiteIntArray* intermediates;
  void* user_data;
  void* builtin_data;  // A struct of builtin_op_data.h, or null.
  const void* custom_initial_data;
  int custom_initial_data_size;
};

struct TfLiteContext {
  void* impl_;
  void (*ReportError)(TfLiteContext* context, const char* format, ...);
  TfLiteTensor* (*GetTensor)(const TfLiteContext* context, int tensor);
  TfLiteEvalTensor* (*GetEvalTensor)(const TfLiteContext* context, int tensor);
  void* (*AllocatePersistentBuffer)(TfLiteContext* context, size_t bytes);
  TfLiteStatus (*RequestScratchBufferInArena)(TfLiteContext* context, size_t bytes, int* index);
  void* (*GetScratchBuffer)(TfLiteContext* context, int index);
  void* profiler;
};

// Such as "INT8".
extern "C" const char* TfLiteTypeGetName(TfLiteType type);

#ifdef TF_LITE_STRIP_ERROR_STRINGS
#define TF_LITE_KERNEL_LOG(context, ...) static_cast<void>(context)
#else
#define TF_LITE_KERNEL_LOG(context, ...) (context)->ReportError((context), __VA_ARGS__)
#endif

#define MIDGE_TFLM_ENSURE(context, condition, ...) \
  do {                                             \
    if (!(condition)) {                            \
      TF_LITE_KERNEL_LOG(context, __VA_ARGS__);    \
      return kTfLiteError;                         \
    }                                              \
  } while (false)

#define TF_LITE_ENSURE_MSG(context, condition, ...) \
  MIDGE_TFLM_ENSURE(context, condition, __FILE__ " " __VA_ARGS__)
#define TF_LITE_ENSURE(context, condition) \
  MIDGE_TFLM_ENSURE(context, condition, "%s:%d %s is false", __FILE__, __LINE__, #condition)
#define TF_LITE_ENSURE_EQ(context, a, b)                                                         \
  MIDGE_TFLM_ENSURE(context, (a) == (b), "%s:%d %s is %d, but %s is %d", __FILE__, __LINE__, #a, \
                    static_cast<int>(a), #b, static_cast<int>(b))
#define TF_LITE_ENSURE_TYPES_EQ(context, a, b)                                                   \
  MIDGE_TFLM_ENSURE(context, (a) == (b), "%s:%d %s is %s, but %s is %s", __FILE__, __LINE__, #a, \
                    TfLiteTypeGetName(a), #b, TfLiteTypeGetName(b))
#define TF_LITE_ENSURE_NEAR(context, a, b, epsilon)                            \
  MIDGE_TFLM_ENSURE(context, ((a) > (b) ? (a) - (b) : (b) - (a)) <= (epsilon), \
                    "%s:%d %s is not near %s", __FILE__, __LINE__, #a, #b)

#define TF_LITE_ENSURE_STATUS(call)                               \
  do {                                                            \
    const TfLiteStatus midge_tflm_status = (call);                \
    if (midge_tflm_status != kTfLiteOk) return midge_tflm_status; \
  } while (false)
#define TF_LITE_ENSURE_OK(context, call) TF_LITE_ENSURE_STATUS(call)
