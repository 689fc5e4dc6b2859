// QUANTIZE, DEQUANTIZE and CAST.
#include <float.h>

#include "midge/kernels/elementwise/cast.h"
#include "midge/kernels/elementwise/quantize.h"
#include "midge/ops/common/block_scales.h"
#include "midge/ops/common/in_model.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/elementwise/half_constants.h"
#include "midge/ops/elementwise/unary.h"

namespace midge {
namespace {

// Where a tensor's scales and zero points lie in the file, and which values each is for.
struct ChannelTables {
  Channels layout;
  Memory scales;
  Memory zeros;
};

bool has_channels(Operand tensor) {
  return tensor.stored().quantization().scales().size() > 1 || has_blocks(tensor);
}

Status read_channels(Node& node, Operand tensor, ChannelTables& tables) {
  const Quantization quantization = tensor.stored().quantization();
  const Vector<float> scales = quantization.scales();
  const Vector<int64_t> zeros = quantization.zero_points();
  const Shape shape = tensor.shape();
  const int32_t axis = quantization.axis();
  Channels layout = {1, 1, tensor.count(), false};
  if (scales.size() != 1) {
    MIDGE_REQUIRE(axis >= 0 && axis < shape.rank(), node.bad_quantization(tensor));
    layout = {shape.product(0, axis), shape[axis], shape.product(axis + 1, shape.rank()), false};
  }
  MIDGE_REQUIRE(scales.size() == layout.channels, node.bad_quantization(tensor));

  const int32_t values = int32_t{1} << type_bits(tensor.type());
  const bool is_unsigned = tensor.type() == Type::kUint8 || tensor.type() == Type::kUint4;
  const int32_t least = is_unsigned ? 0 : -values / 2;
  const bool is_stored = tensor.is_constant() && tensor.index() == node.input(0).index();
  bool symmetric = true;
  for (int32_t i = 0; i < scales.size(); ++i) {
    // A channel of zeros may have a scale of 0, but nothing can be divided by that.
    const bool usable = scales[i] > 0 || (scales[i] == 0 && is_stored);
    MIDGE_REQUIRE(usable && scales[i] <= FLT_MAX && zeros[i] >= least && zeros[i] < least + values,
                  node.bad_quantization(tensor));
    symmetric = symmetric && zeros[i] == 0;
  }
  MIDGE_REQUIRE(symmetric || zeros.size() == scales.size(), node.bad_quantization(tensor));
  tables = {layout, in_model(node, scales), symmetric ? Memory() : in_model(node, zeros)};
  return Status::kOk;
}

Status read_blocks(Node& node, Operand tensor, ChannelTables& tables) {
  BlockScales blocks;
  MIDGE_TRY(read_block_scales(node, tensor, tensor.dim(-1), blocks));
  const int32_t count = tensor.count() / blocks.block_size;
  tables = {{1, count, blocks.block_size, blocks.is_float16}, blocks.scales, Memory()};
  return Status::kOk;
}

template <class Kernel>
Status emit_channels(Node& node, const ChannelTables& tables) {
  return node.emit<Kernel>(tables.layout, node.input(0), tables.scales, tables.zeros,
                           node.output(0));
}

template <class Kernel>
Status emit_dequantize_channels(Node& node) {
  const Operand input = node.input(0);
  ChannelTables tables;
  MIDGE_TRY(has_blocks(input) ? read_blocks(node, input, tables)
                              : read_channels(node, input, tables));
  return emit_channels<Kernel>(node, tables);
}

template <class T>
Status emit_quantize(Node& node) {
  const Operand output = node.output(0);
  if (!has_channels(output)) {
    MIDGE_TRY(node.expect_quantized(output));
    // A scale of 0 is for a tensor of zeros. Here it would wipe out whatever values arrive.
    MIDGE_REQUIRE(output.scale() != FLT_MIN || node.input(0).is_constant(),
                  node.bad_quantization(output));
    return emit_unary(node, Quantize<T>{output.scale(), output.zero_point()});
  }
  ChannelTables tables;
  MIDGE_TRY(read_channels(node, output, tables));
  return emit_channels<QuantizeChannels<T>>(node, tables);
}

template <class In, class Out>
Status emit_rescale(Node& node) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_quantized(input, output));
  const Multiplier factor = ratio(input.scale(), output.scale());
  if constexpr (kIsQuantized<Out>) {
    return emit_unary(node,
                      Rescale<In, Out>{input.zero_point(), requantize_to<Out>(output, factor)});
  } else {
    return emit_unary(node, RescaleToInt32<In>{input.zero_point(), factor, output.zero_point()});
  }
}

template <class T>
Status emit_quantize_to_bytes(Node& node) {
  const Type from = node.input(0).type();
  if constexpr (kIsQuantized<T>) {
    if (from == Type::kFloat32) return emit_quantize<T>(node);
    if (from == Type::kInt32) return emit_rescale<int32_t, T>(node);
  }
  if (from == Type::kInt8) return emit_rescale<int8_t, T>(node);
  if (from == Type::kUint8) return emit_rescale<uint8_t, T>(node);
  if (from == Type::kInt16) return emit_rescale<int16_t, T>(node);
  return node.bad_type(node.input(0));
}

template <class T>
constexpr bool kHas4Bits = kIsSame<T, scheme::int4> || kIsSame<T, scheme::uint4>;

// What holds one 4-bit value.
template <class T>
using ByteOf = Conditional<kIsSame<T, scheme::int4>, int8_t, uint8_t>;

template <class T>
using FormatOf = Conditional<kIsSame<T, bool>, BoolFormat,
                             Conditional<kIsSame<T, scheme::float16>, HalfFormat, PlainFormat<T>>>;

template <class From, class To>
Status emit_cast(Node& node) {
  const Operand input = node.input(0);
  return node.emit<Unary<Cast<FormatOf<From>, FormatOf<To>>>>({input.count(), {}}, input,
                                                              node.output(0));
}

// From an integer the bits do not depend on the output's sign, so one kernel serves for both.
template <class From, class Signed, class Unsigned>
Status emit_cast_to_integer(Node& node) {
  if constexpr (kIsFloat<From> || kIsSame<From, scheme::float16>) {
    if (node.output(0).type() == TypeOf<Unsigned>::kValue) return emit_cast<From, Unsigned>(node);
  }
  return emit_cast<From, Signed>(node);
}

// A cast between integers of one size wraps, and so changes no bit.
constexpr Type without_sign(Type type) {
  if (type == Type::kInt8) return Type::kUint8;
  if (type == Type::kInt16) return Type::kUint16;
  return type == Type::kInt32 ? Type::kUint32 : type;
}

template <class From>
Status emit_cast_from(Node& node) {
  switch (node.output(0).type()) {
    case Type::kBool:
      return emit_cast<From, bool>(node);
    case Type::kInt8:
    case Type::kUint8:
      return emit_cast_to_integer<From, int8_t, uint8_t>(node);
    case Type::kInt16:
    case Type::kUint16:
      return emit_cast_to_integer<From, int16_t, uint16_t>(node);
    case Type::kInt32:
    case Type::kUint32:
      return emit_cast_to_integer<From, int32_t, uint32_t>(node);
    case Type::kInt64:
      return emit_cast<From, int64_t>(node);
    case Type::kFloat16:
      return emit_cast<From, scheme::float16>(node);
    case Type::kFloat32:
      return emit_cast<From, float>(node);
    case Type::kFloat64:
      return emit_cast<From, double>(node);
    default:
      return node.bad_type(node.output(0));
  }
}

}  // namespace

// T is the output's type.
template <class T>
Status prepare_quantize(Node& node) {
  MIDGE_TRY(define_like_input(node));
  if constexpr (kHas4Bits<T>) {
    MIDGE_TRY(node.expect_type(Type::kFloat32, node.input(0)));
    ChannelTables tables;
    MIDGE_TRY(read_channels(node, node.output(0), tables));
    return emit_channels<QuantizeTo4Bits<ByteOf<T>>>(node, tables);
  } else {
    return emit_quantize_to_bytes<T>(node);
  }
}

template <class T>
Status prepare_dequantize(Node& node) {
  if constexpr (kIsSame<T, scheme::float16>) {
    if (may_widen_later(node)) return widen_later(node);
  }
  MIDGE_TRY(define_like_input(node));
  MIDGE_TRY(node.expect_type(Type::kFloat32, node.output(0)));
  if constexpr (kIsSame<T, scheme::float16>) {
    return emit_cast<T, float>(node);
  } else if constexpr (kHas4Bits<T>) {
    return emit_dequantize_channels<DequantizeChannels<ByteOf<T>, 1>>(node);
  } else {
    const Operand input = node.input(0);
    if (has_channels(input)) return emit_dequantize_channels<DequantizeChannels<T>>(node);
    MIDGE_TRY(node.expect_quantized(input));
    return emit_unary(node, Dequantize<T>{input.scale(), input.zero_point()});
  }
}

template <class T>
Status prepare_cast(Node& node) {
  const Operand input = node.input(0);
  const Operand output = node.output(0);
  MIDGE_TRY(node.expect_operands(1, 1, 1));
  if (without_sign(output.type()) == without_sign(input.type())) {
    return node.define_view(output, input.shape(), input);
  }
  MIDGE_TRY(define_like_input(node));
  if constexpr (kIsSame<T, scheme::int4>) {
    MIDGE_TRY(node.expect_type(Type::kFloat32, output));
    return emit_channels<DequantizeChannels<int8_t, 1>>(node,
                                                        {{1, 1, input.count(), false}, {}, {}});
  } else if constexpr (kIsSame<T, scheme::complex64>) {
    MIDGE_TRY(node.expect_type(Type::kFloat32, output));
    return node.emit<CastComplex>({input.count(), false}, input, output);
  } else {
    if (kIsSame<T, float> && output.type() == Type::kComplex64) {
      return node.emit<CastComplex>({input.count(), true}, input, output);
    }
    return emit_cast_from<T>(node);
  }
}

}  // namespace midge

#define MIDGE_THIS_IS_convert 1
#include "midge/ops/common/instantiate.inc"
