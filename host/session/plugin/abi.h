// What TFLite's external-delegate plugins expect in memory. Only layouts and numbers matter, so
// the names are midge's own, and cannot meet the smaller TfLite* structs of midge::tflm.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace midge::host::abi {

enum class Status : int { kOk = 0, kError = 1 };

// A count with its elements after it, from malloc(). Either side may free the other's.
template <class T>
struct Array {
  int size;

  T* begin() { return reinterpret_cast<T*>(this + 1); }
  T* end() { return begin() + size; }
  const T* begin() const { return reinterpret_cast<const T*>(this + 1); }
  const T* end() const { return begin() + size; }
};
using IntArray = Array<int>;
using FloatArray = Array<float>;

// Not the file's numbers.
enum class Type : int {
  kNone,
  kFloat32,
  kInt32,
  kUint8,
  kInt64,
  kString,
  kBool,
  kInt16,
  kComplex64,
  kInt8,
  kFloat16,
  kFloat64,
  kComplex128,
  kUint64,
  kResource,
  kVariant,
  kUint32,
  kUint16,
  kInt4,
  kBfloat16,
  kInt2,
  kUint4,
};

enum class Allocation : int {
  kNone,
  kInModel,
  kPlanned,
  kPersistent,
  kDynamic,   // From malloc(), at each resize.
  kComputed,  // The same, but constant once it is prepared.
  kCustom,
};

struct AffineQuantization {
  FloatArray* scales;
  IntArray* zero_points;
  int32_t axis;
};

enum class QuantizationKind : int { kNone, kAffine };

constexpr int kNoBufferHandle = -1;  // 0 would be a file descriptor to libedgetpu.

struct Context;
struct Delegate;

struct Tensor {
  Type type;
  void* data;
  IntArray* dims;
  float scale;  // These two are 0 unless there is exactly one of each.
  int32_t zero_point;
  Allocation allocation;
  size_t bytes;
  const void* mapping;
  const char* name;
  Delegate* delegate;
  int buffer_handle;
  bool data_is_stale;
  bool is_variable;
  struct {
    QuantizationKind kind;
    AffineQuantization* affine;
  } quantization;
  void* sparsity;
  IntArray* dims_signature;
};

struct Node {
  IntArray* inputs;
  IntArray* outputs;
  IntArray* intermediates;
  IntArray* temporaries;
  void* user_data;
  void* builtin_data;
  const void* custom_options;
  int custom_options_size;
  Delegate* delegate;
  bool might_have_side_effect;
};

constexpr int32_t kDelegateCode = 51;  // The builtin operator that stands for a partition.

// All that a plugin built before April 2022 passes, and so all that can be trusted.
struct Registration {
  void* (*init)(Context* context, const char* buffer, size_t length);
  void (*free)(Context* context, void* user_data);
  Status (*prepare)(Context* context, Node* node);
  Status (*invoke)(Context* context, Node* node);
  const char* (*profiling_string)(const Context* context, const Node* node);
  int32_t builtin_code;
  const char* custom_name;
  int version;
};

// All that today's plugins may read.
struct FullRegistration {
  Registration common;
  void* opaque_operator;
  void* async_kernel;
  uint64_t in_place_flags;
};

// Newer ones have a further member, for opaque delegates, whose `prepare` is null.
struct Delegate {
  void* data;
  Status (*prepare)(Context* context, Delegate* delegate);
  Status (*copy_from_buffer_handle)(Context* context, Delegate* delegate, int handle, Tensor* to);
  Status (*copy_to_buffer_handle)(Context* context, Delegate* delegate, int handle, Tensor* from);
  void (*free_buffer_handle)(Context* context, Delegate* delegate, int* handle);
  int64_t flags;
};

struct DelegateParams {
  Delegate* delegate;
  IntArray* nodes;
  IntArray* inputs;
  IntArray* outputs;
};

constexpr int kEdgeTpuContext = 2;
constexpr int kExternalContextCount = 5;

struct Context {
  size_t tensors_size;
  Status (*get_execution_plan)(Context* context, IntArray** plan);
  Tensor* tensors;
  void* owner;
  Status (*resize_tensor)(Context* context, Tensor* tensor, IntArray* dims);
  void (*report_error)(Context* context, const char* format, ...);
  Status (*add_tensors)(Context* context, int count, int* first);
  Status (*get_node)(Context* context, int index, Node** node, FullRegistration** registration);
  void (*replace_nodes)();  // Its type depends on the plugin's age: see replace_call.h.
  int recommended_threads;
  void* (*get_external_context)(Context* context, int kind);
  void (*set_external_context)(Context* context, int kind, void* value);
  bool allows_float16;
  void* profiler;
  void* for_tflm[5];  // Null in LiteRT too.
  Status (*preview_partitions)(Context* context, const IntArray* nodes, DelegateParams** partitions,
                               int* count);
  void* tensor_getters[2];  // The same.
  Status (*get_metadata)(const Context* context, const char* name, const char** data, size_t* size);
  Status (*acquire_subgraph)(Context* context, int subgraph, Context** acquired);
  Status (*release_subgraph)(Context* context, int subgraph);
};

using CreateDelegate = Delegate* (*)(const char* const* keys, const char* const* values,
                                     size_t count, void (*report)(const char* message));
using DestroyDelegate = void (*)(Delegate* delegate);

static_assert(sizeof(void*) != 8 || (sizeof(Tensor) == 112 &&
                                     offsetof(Tensor, buffer_handle) == 72 && sizeof(Node) == 80 &&
                                     sizeof(Registration) == 64 && sizeof(FullRegistration) == 88 &&
                                     sizeof(Delegate) == 48 && sizeof(Context) == 200),
              "plugins index and copy these");

}  // namespace midge::host::abi
