// The structs that LiteRT shares with programs, kernels and delegate plugins. Libraries that others
// have compiled index and copy them, so no member may move, whatever macros a program defines.
//
// midge::session hosts plugins with the structs alone. The functions are in midge::litert.
#pragma once

// NOLINTBEGIN(modernize-use-using, modernize-redundant-void-arg): this is C.

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "tensorflow/lite/core/c/c_api_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfLiteContext TfLiteContext;

// --- Arrays. Each comes from malloc(), so that either side of a library may free it.

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#endif
typedef struct TfLiteIntArray {
  int size;
  int data[];
} TfLiteIntArray;

typedef struct TfLiteFloatArray {
  int size;
  float data[];
} TfLiteFloatArray;
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

TFL_CAPI_EXPORT size_t TfLiteIntArrayGetSizeInBytes(int size);
TFL_CAPI_EXPORT TfLiteIntArray* TfLiteIntArrayCreate(int size);
TFL_CAPI_EXPORT TfLiteIntArray* TfLiteIntArrayCopy(const TfLiteIntArray* array);
TFL_CAPI_EXPORT int TfLiteIntArrayEqual(const TfLiteIntArray* a, const TfLiteIntArray* b);
TFL_CAPI_EXPORT int TfLiteIntArrayEqualsArray(const TfLiteIntArray* array, int size,
                                              const int values[]);
TFL_CAPI_EXPORT void TfLiteIntArrayFree(TfLiteIntArray* array);

TFL_CAPI_EXPORT int TfLiteFloatArrayGetSizeInBytes(int size);
TFL_CAPI_EXPORT TfLiteFloatArray* TfLiteFloatArrayCreate(int size);
TFL_CAPI_EXPORT TfLiteFloatArray* TfLiteFloatArrayCopy(const TfLiteFloatArray* array);
TFL_CAPI_EXPORT void TfLiteFloatArrayFree(TfLiteFloatArray* array);

// --- Tensors

#define kTfLiteOptionalTensor (-1)

// clang-format off
typedef struct TfLiteFloat16 { uint16_t data; } TfLiteFloat16;
typedef struct TfLiteBFloat16 { uint16_t data; } TfLiteBFloat16;
typedef struct TfLiteComplex64 { float re, im; } TfLiteComplex64;
typedef struct TfLiteComplex128 { double re, im; } TfLiteComplex128;
// clang-format on

typedef union TfLitePtrUnion {
  void* data;
  char* raw;
  const char* raw_const;
  bool* b;
  int8_t* int8;
  uint8_t* uint8;
  int16_t* i16;
  uint16_t* ui16;
  int32_t* i32;
  uint32_t* u32;
  int64_t* i64;
  uint64_t* u64;
  TfLiteFloat16* f16;
  TfLiteBFloat16* bf16;
  float* f;
  double* f64;
  TfLiteComplex64* c64;
  TfLiteComplex128* c128;
} TfLitePtrUnion;

typedef enum TfLiteQuantizationType {
  kTfLiteNoQuantization,
  kTfLiteAffineQuantization,
  kTfLiteBlockwiseQuantization,
} TfLiteQuantizationType;

typedef struct TfLiteAffineQuantization {
  TfLiteFloatArray* scale;
  TfLiteIntArray* zero_point;
  int32_t quantized_dimension;
} TfLiteAffineQuantization;

typedef struct TfLiteQuantization {
  TfLiteQuantizationType type;
  void* params;  // A TfLiteAffineQuantization, or null.
} TfLiteQuantization;

typedef enum TfLiteAllocationType {
  kTfLiteMemNone,
  kTfLiteMmapRo,             // A constant in the model.
  kTfLiteArenaRw,            // Planned memory.
  kTfLiteArenaRwPersistent,  // It lasts between invocations.
  kTfLiteDynamic,            // From malloc(), at each resize.
  kTfLitePersistentRo,       // The same, but constant once it is prepared.
  kTfLiteCustom,             // The program's own memory.
  kTfLiteVariantObject,
  kTfLiteNonCpu,
} TfLiteAllocationType;

typedef struct TfLiteCustomAllocation {
  void* data;
  size_t bytes;
} TfLiteCustomAllocation;

typedef enum TfLiteCustomAllocationFlags {
  kTfLiteCustomAllocationFlagsNone,
  kTfLiteCustomAllocationFlagsSkipAlignCheck,
} TfLiteCustomAllocationFlags;

typedef int TfLiteBufferHandle;
enum { kTfLiteNullBufferHandle = -1 };  // 0 would be a file descriptor to libedgetpu.

typedef struct TfLiteSparsity TfLiteSparsity;

struct TfLiteTensor {
  TfLiteType type;
  TfLitePtrUnion data;
  TfLiteIntArray* dims;
  TfLiteQuantizationParams params;  // Zeros unless there is exactly one scale.
  TfLiteAllocationType allocation_type;
  size_t bytes;
  const void* allocation;
  const char* name;
  TfLiteDelegate* delegate;
  TfLiteBufferHandle buffer_handle;
  bool data_is_stale;
  bool is_variable;
  TfLiteQuantization quantization;
  TfLiteSparsity* sparsity;
  const TfLiteIntArray* dims_signature;  // -1 where a size is open. Empty if none is.
};

// Such as "INT8".
TFL_CAPI_EXPORT const char* TfLiteTypeGetName(TfLiteType type);
// `dims_signature`, or `dims` if that is empty.
TFL_CAPI_EXPORT const TfLiteIntArray* TfLiteTensorGetDimsSignature(const TfLiteTensor* tensor);
// These two change only a tensor whose data comes from malloc().
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorRealloc(size_t bytes, TfLiteTensor* tensor);
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorResizeMaybeCopy(size_t bytes, TfLiteTensor* tensor,
                                                         bool preserve_data);
TFL_CAPI_EXPORT void TfLiteTensorDataFree(TfLiteTensor* tensor);
TFL_CAPI_EXPORT void TfLiteQuantizationFree(TfLiteQuantization* quantization);
// Frees what the tensor points to, and not the struct.
TFL_CAPI_EXPORT void TfLiteTensorFree(TfLiteTensor* tensor);
// Copies the type, the shape and the values to a tensor with as many bytes.
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorCopy(const TfLiteTensor* from, TfLiteTensor* to);

// --- Kernels

typedef struct TfLiteNode {
  TfLiteIntArray* inputs;
  TfLiteIntArray* outputs;
  TfLiteIntArray* intermediates;
  TfLiteIntArray* temporaries;
  void* user_data;     // What `init` returned.
  void* builtin_data;  // A struct of builtin_op_data.h, or null.
  const void* custom_initial_data;
  int custom_initial_data_size;
  TfLiteDelegate* delegate;
  bool might_have_side_effect;
} TfLiteNode;

#define MIDGE_LITERT_FIRST_REGISTRATION_MEMBERS                                          \
  void* (*init)(TfLiteContext * context, const char* buffer, size_t length);             \
  void (*free)(TfLiteContext * context, void* user_data);                                \
  TfLiteStatus (*prepare)(TfLiteContext * context, TfLiteNode * node);                   \
  TfLiteStatus (*invoke)(TfLiteContext * context, TfLiteNode * node);                    \
  const char* (*profiling_string)(const TfLiteContext* context, const TfLiteNode* node); \
  int32_t builtin_code;                                                                  \
  const char* custom_name;                                                               \
  int version;

// All that a library built before April 2022 has, and so all that midge reads of a registration.
typedef struct TfLiteRegistration_V1 {
  MIDGE_LITERT_FIRST_REGISTRATION_MEMBERS
} TfLiteRegistration_V1;

typedef struct TfLiteRegistration {
  MIDGE_LITERT_FIRST_REGISTRATION_MEMBERS
  TfLiteOperator* registration_external;
  struct TfLiteAsyncKernel* (*async_kernel)(TfLiteContext* context, TfLiteNode* node);
  uint64_t inplace_operator;
} TfLiteRegistration;

enum { kTfLiteInplaceOpNone = 0 };

// --- Delegates

typedef enum TfLiteDelegateFlags {
  kTfLiteDelegateFlagsNone = 0,
  kTfLiteDelegateFlagsAllowDynamicTensors = 1,
  kTfLiteDelegateFlagsRequirePropagatedShapes = 2,
  kTfLiteDelegateFlagsPerOperatorProfiling = 4,
} TfLiteDelegateFlags;

struct TfLiteDelegate {
  void* data_;
  TfLiteStatus (*Prepare)(TfLiteContext* context, TfLiteDelegate* delegate);
  TfLiteStatus (*CopyFromBufferHandle)(TfLiteContext* context, TfLiteDelegate* delegate,
                                       TfLiteBufferHandle handle, TfLiteTensor* to);
  TfLiteStatus (*CopyToBufferHandle)(TfLiteContext* context, TfLiteDelegate* delegate,
                                     TfLiteBufferHandle handle, TfLiteTensor* from);
  void (*FreeBufferHandle)(TfLiteContext* context, TfLiteDelegate* delegate,
                           TfLiteBufferHandle* handle);
  int64_t flags;
  // Older libraries end before this, so midge never reads it.
  struct TfLiteOpaqueDelegateBuilder* opaque_delegate_builder;
};

// One that is all zeros.
TFL_CAPI_EXPORT TfLiteDelegate TfLiteDelegateCreate(void);

typedef struct TfLiteDelegateParams {
  TfLiteDelegate* delegate;
  TfLiteIntArray* nodes_to_replace;
  TfLiteIntArray* input_tensors;
  TfLiteIntArray* output_tensors;
} TfLiteDelegateParams;

// --- What a kernel or a delegate can ask of the runtime

typedef enum TfLiteExternalContextType {
  kTfLiteEigenContext,
  kTfLiteGemmLowpContext,
  kTfLiteEdgeTpuContext,
  kTfLiteCpuBackendContext,
  kTfLiteLiteRtBufferContext,
  kTfLiteMaxExternalContexts,
} TfLiteExternalContextType;

typedef struct TfLiteExternalContext {
  TfLiteExternalContextType type;
  TfLiteStatus (*Refresh)(TfLiteContext* context);
} TfLiteExternalContext;

struct TfLiteContext {
  size_t tensors_size;
  TfLiteStatus (*GetExecutionPlan)(TfLiteContext* context, TfLiteIntArray** plan);
  TfLiteTensor* tensors;
  void* impl_;
  // Takes `dims` over.
  TfLiteStatus (*ResizeTensor)(TfLiteContext* context, TfLiteTensor* tensor, TfLiteIntArray* dims);
  void (*ReportError)(TfLiteContext* context, const char* format, ...);
  TfLiteStatus (*AddTensors)(TfLiteContext* context, int count, int* first);
  TfLiteStatus (*GetNodeAndRegistration)(TfLiteContext* context, int index, TfLiteNode** node,
                                         TfLiteRegistration** registration);
  TfLiteStatus (*ReplaceNodeSubsetsWithDelegateKernels)(TfLiteContext* context,
                                                        TfLiteRegistration registration,
                                                        const TfLiteIntArray* nodes,
                                                        TfLiteDelegate* delegate);
  int recommended_num_threads;
  TfLiteExternalContext* (*GetExternalContext)(TfLiteContext* context,
                                               TfLiteExternalContextType type);
  void (*SetExternalContext)(TfLiteContext* context, TfLiteExternalContextType type,
                             TfLiteExternalContext* value);
  bool allow_fp32_relax_to_fp16;
  void* profiler;
  void* only_in_tflm[5];  // Null in LiteRT too.
  TfLiteStatus (*PreviewDelegatePartitioning)(TfLiteContext* context, const TfLiteIntArray* nodes,
                                              TfLiteDelegateParams** partitions, int* count);
  TfLiteTensor* (*GetTensor)(const TfLiteContext* context, int index);  // These two are the same.
  struct TfLiteEvalTensor* (*GetEvalTensor)(const TfLiteContext* context, int index);
  TfLiteStatus (*GetModelMetadata)(const TfLiteContext* context, const char* name,
                                   const char** data, size_t* size);
  TfLiteStatus (*AcquireSubgraphContext)(TfLiteContext* context, int subgraph,
                                         TfLiteContext** acquired);
  TfLiteStatus (*ReleaseSubgraphContext)(TfLiteContext* context, int subgraph);
};

#ifdef __cplusplus
}
#endif

// --- A kernel's checks. Each reports what is wrong, and returns from the function.

#define TF_LITE_KERNEL_LOG(context, ...) (context)->ReportError((context), __VA_ARGS__)
#define TF_LITE_MAYBE_KERNEL_LOG(context, ...)             \
  do {                                                     \
    if (context) TF_LITE_KERNEL_LOG(context, __VA_ARGS__); \
  } while (0)

#define TF_LITE_ENSURE_MSG(context, condition, ...)           \
  do {                                                        \
    if (!(condition)) {                                       \
      TF_LITE_KERNEL_LOG(context, __FILE__ ": " __VA_ARGS__); \
      return kTfLiteError;                                    \
    }                                                         \
  } while (0)
#define TF_LITE_ENSURE(context, condition) \
  TF_LITE_ENSURE_MSG(context, condition, "line %d: %s is false", __LINE__, #condition)
#define TF_LITE_ENSURE_EQ(context, a, b)                                                       \
  TF_LITE_ENSURE_MSG(context, (a) == (b), "line %d: %s is %lld, but %s is %lld", __LINE__, #a, \
                     (long long)(a), #b, (long long)(b))
#define TF_LITE_ENSURE_TYPES_EQ(context, a, b)                                             \
  TF_LITE_ENSURE_MSG(context, (a) == (b), "line %d: %s is %s, but %s is %s", __LINE__, #a, \
                     TfLiteTypeGetName(a), #b, TfLiteTypeGetName(b))
#define TF_LITE_ENSURE_NEAR(context, a, b, epsilon)                             \
  TF_LITE_ENSURE_MSG(context, ((a) > (b) ? (a) - (b) : (b) - (a)) <= (epsilon), \
                     "line %d: %s is not near %s", __LINE__, #a, #b)

#define TF_LITE_ENSURE_STATUS(call)                                   \
  do {                                                                \
    const TfLiteStatus midge_litert_status = (call);                  \
    if (midge_litert_status != kTfLiteOk) return midge_litert_status; \
  } while (0)
#define TF_LITE_ENSURE_OK(context, call) TF_LITE_ENSURE_STATUS(call)

// NOLINTEND(modernize-use-using, modernize-redundant-void-arg)
