// A few operators in real numbers, on float32 or int8 tensors, from what the host says of them.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "plugin.h"

namespace test_plugin {
namespace {

enum Code {
  kAdd = 0,
  kConv = 3,
  kDense = 9,
  kMaxPool = 17,
  kMul = 18,
  kRelu = 19,
  kReshape = 22,
  kSub = 41
};
enum Activation : int { kActivationNone, kActivationRelu, kActivationUnit, kActivationRelu6 };
constexpr int kSamePadding = 1;

struct ConvOptions {
  int padding, stride_x, stride_y, activation, dilation_x, dilation_y;
};
struct PoolOptions {
  int padding, stride_x, stride_y, width, height, activation;
};

int dim(const TfLiteTensor& tensor, int axis) { return tensor.dims->data[axis]; }

int count_from(const TfLiteTensor& tensor, int first_axis) {
  int count = 1;
  for (int axis = first_axis; axis < tensor.dims->size; ++axis) count *= dim(tensor, axis);
  return count;
}

double get(const TfLiteTensor* tensor, int index) {
  if (tensor == nullptr) return 0;
  if (tensor->type == kTfLiteFloat32) return static_cast<const float*>(tensor->data.data)[index];
  const double code = tensor->type == kTfLiteInt8
                          ? static_cast<const int8_t*>(tensor->data.data)[index]
                          : static_cast<const int32_t*>(tensor->data.data)[index];
  if (tensor->params.scale != 0) return tensor->params.scale * (code - tensor->params.zero_point);
  const auto& affine = *static_cast<TfLiteAffineQuantization*>(tensor->quantization.params);
  const int channel =
      index / count_from(*tensor, affine.quantized_dimension + 1) % affine.scale->size;
  return affine.scale->data[channel] * (code - affine.zero_point->data[channel]);
}

void put(TfLiteTensor& tensor, int index, double value, int activation) {
  if (activation == kActivationRelu) value = std::max(value, 0.0);
  if (activation == kActivationUnit) value = std::clamp(value, -1.0, 1.0);
  if (activation == kActivationRelu6) value = std::clamp(value, 0.0, 6.0);
  if (tensor.type == kTfLiteFloat32) {
    static_cast<float*>(tensor.data.data)[index] = static_cast<float>(value);
  } else {
    const double code = std::round(value / tensor.params.scale) + tensor.params.zero_point;
    static_cast<int8_t*>(tensor.data.data)[index] =
        static_cast<int8_t>(std::clamp(code, -128.0, 127.0));
  }
}

// Calls visit(pixel, tap) for the input pixels under the window of an output pixel.
template <class Visit>
void slide(const TfLiteTensor& input, const TfLiteTensor& output, int pixel,
           const ConvOptions& options, int height, int width, Visit visit) {
  const auto start = [&](int axis, int at, int stride, int span) {
    const int excess = (dim(output, axis) - 1) * stride + span - dim(input, axis);
    return at * stride - (options.padding == kSamePadding ? std::max(excess, 0) / 2 : 0);
  };
  const int batch = pixel / dim(output, 2) / dim(output, 1);
  const int top = start(1, pixel / dim(output, 2) % dim(output, 1), options.stride_y,
                        (height - 1) * options.dilation_y + 1);
  const int left =
      start(2, pixel % dim(output, 2), options.stride_x, (width - 1) * options.dilation_x + 1);
  for (int tap = 0; tap < height * width; ++tap) {
    const int y = top + tap / width * options.dilation_y;
    const int x = left + tap % width * options.dilation_x;
    if (y >= 0 && y < dim(input, 1) && x >= 0 && x < dim(input, 2))
      visit((batch * dim(input, 1) + y) * dim(input, 2) + x, tap);
  }
}

const TfLiteTensor* bias_of(const Tensors& inputs) {
  return inputs.size() > 2 ? inputs[2] : nullptr;
}

void convolve(const ConvOptions& options, const Tensors& inputs, TfLiteTensor& output, int index) {
  const TfLiteTensor& filters = *inputs[1];
  const int channel = index % dim(output, 3);
  const int depth = dim(filters, 3);
  double sum = get(bias_of(inputs), channel);
  slide(*inputs[0], output, index / dim(output, 3), options, dim(filters, 1), dim(filters, 2),
        [&](int pixel, int tap) {
          for (int i = 0; i < depth; ++i) {
            sum += get(inputs[0], pixel * depth + i) *
                   get(&filters, channel * count_from(filters, 1) + tap * depth + i);
          }
        });
  put(output, index, sum, options.activation);
}

void pool(const PoolOptions& options, const TfLiteTensor& input, TfLiteTensor& output, int index) {
  const int depth = dim(output, 3);
  double most = -HUGE_VAL;
  slide(input, output, index / depth,
        {options.padding, options.stride_x, options.stride_y, 0, 1, 1}, options.height,
        options.width, [&](int pixel, int /*tap*/) {
          most = std::max(most, get(&input, pixel * depth + index % depth));
        });
  put(output, index, most, options.activation);
}

double dot(const Tensors& inputs, int index) {
  const int units = dim(*inputs[1], 0);
  const int depth = dim(*inputs[1], 1);
  double sum = get(bias_of(inputs), index % units);
  for (int i = 0; i < depth; ++i)
    sum += get(inputs[0], index / units * depth + i) * get(inputs[1], index % units * depth + i);
  return sum;
}

bool same_shape(const TfLiteTensor& a, const TfLiteTensor& b) {
  return abi::has_shape(a, abi::values_of(b.dims));
}

}  // namespace

bool can_compute(const Layer& layer, const Tensors& inputs, const TfLiteTensor& output) {
  if (output.type != kTfLiteFloat32 && output.type != kTfLiteInt8) return false;
  const auto all_match = [&] {
    return inputs[0]->type == output.type && inputs[1]->type == output.type;
  };
  switch (layer.registration.builtin_code) {
    case kAdd:
    case kMul:
    case kSub:
      return all_match() && same_shape(*inputs[0], *inputs[1]);
    case kConv:
      return all_match() && dim(*inputs[0], 3) == dim(*inputs[1], 3);
    case kDense:
      return all_match();
    case kMaxPool:
    case kRelu:
    case kReshape:
      return true;
    default:
      return false;
  }
}

void compute(const Layer& layer, const Tensors& inputs, TfLiteTensor& output) {
  const int code = layer.registration.builtin_code;
  const void* options = layer.node.builtin_data;
  const auto first_option = [&] { return *static_cast<const int*>(options); };
  for (int i = 0; i < count_from(output, 0); ++i) {
    if (code == kAdd) put(output, i, get(inputs[0], i) + get(inputs[1], i), first_option());
    if (code == kSub) put(output, i, get(inputs[0], i) - get(inputs[1], i), first_option());
    if (code == kMul) put(output, i, get(inputs[0], i) * get(inputs[1], i), first_option());
    if (code == kDense) put(output, i, dot(inputs, i), first_option());
    if (code == kRelu) put(output, i, get(inputs[0], i), kActivationRelu);
    if (code == kReshape) put(output, i, get(inputs[0], i), kActivationNone);
    if (code == kConv) convolve(*static_cast<const ConvOptions*>(options), inputs, output, i);
    if (code == kMaxPool) pool(*static_cast<const PoolOptions*>(options), *inputs[0], output, i);
  }
}

}  // namespace test_plugin
