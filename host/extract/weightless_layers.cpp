// Pools, softmax, arithmetic and data movement.
#include <array>

#include "extract/layer_reader.h"
#include "midge/kernels/elementwise/arithmetic.h"
#include "midge/kernels/movement/pad.h"
#include "midge/kernels/reduce/pool.h"
#include "midge/kernels/reduce/softmax_int16.h"

namespace midge::host {
namespace {

// Tensors of lower rank get leading axes of size 1.
constexpr int kRank = 4;
constexpr std::array<const char*, kRank> kAxisNames = {"N", "H", "W", "C"};

template <class T>
void define_pool(LayerReader& reader) {
  const auto& p = reader.step().params<PoolParams<T>>();
  reader.define_window(p.window, p.channels, p.channels);
  reader.define({{"OUTPUT_W", p.window.x.output},
                 {"OUTPUT_H", p.window.y.output},
                 {"INPUT_OFFSET", -int64_t{reader.input(0).zero_point}},
                 {"OUTPUT_OFFSET", reader.output().zero_point}});
  reader.define_activation(p.clamp.min, p.clamp.max);
}

ExtractedLayer read_pool(LayerReader& reader, Routine routine) {
  reader.add_input(0) == Type::kInt8 ? define_pool<int8_t>(reader) : define_pool<int16_t>(reader);
  return reader.finish(routine);
}

void define_softmax(LayerReader& reader, int32_t rows, int32_t depth, Multiplier by) {
  reader.define({{"OUT_CH", depth},
                 {"IN_CH", depth},
                 {"INPUT_W", depth},
                 {"INPUT_H", rows},
                 {"NUM_ROWS", rows},
                 {"ROW_SIZE", depth},
                 {"MULT", by.mantissa},
                 {"SHIFT", by.shift}});
}

Array curve_values(const int16_t* knots) {
  Array values = Array::zeros(Type::kInt16, {Curve::kKnots});
  std::memcpy(values.bytes.data(), knots, values.bytes.size());
  return values;
}

Type add_two_inputs(LayerReader& reader) {
  reader.add_input(0, "input1");
  return reader.add_input(1, "input2");
}

// Defines what becomes of the result, and returns the arithmetic.
template <class Op>
Op read_binary(LayerReader& reader) {
  require(reader.step().is<Binary<Op>>(), "its tensors are not quantised");
  const auto& [shape, op] = reader.step().params<typename Binary<Op>::Params>();
  require(shape.is_flat(), "its inputs differ in shape, and CMSIS-NN does not broadcast");
  reader.define({{"OUTPUT_OFFSET", op.output.zero},
                 {"OUTPUT_MULT", op.output.multiplier.mantissa},
                 {"OUTPUT_SHIFT", op.output.multiplier.shift}});
  reader.define_activation(op.output.clamp.min, op.output.clamp.max);
  return op;
}

template <class T>
void define_input_offsets(LayerReader& reader, int32_t a_zero, int32_t b_zero) {
  require(sizeof(T) == 1 || (a_zero == 0 && b_zero == 0 && reader.output().zero_point == 0),
          "CMSIS-NN needs zero points of 0 in an int16 layer");
  reader.define({{"INPUT1_OFFSET", -a_zero}, {"INPUT2_OFFSET", -b_zero}});
}

template <class T>
void define_add(LayerReader& reader) {
  const auto op = read_binary<QuantizedAdd<T>>(reader);
  define_input_offsets<T>(reader, op.a.zero, op.b.zero);
  reader.define({{"INPUT1_MULT", op.a.multiplier.mantissa},
                 {"INPUT1_SHIFT", op.a.multiplier.shift},
                 {"INPUT2_MULT", op.b.multiplier.mantissa},
                 {"INPUT2_SHIFT", op.b.multiplier.shift},
                 {"LEFT_SHIFT", QuantizedAdd<T>::Scale::kFractionBits}});
}

template <class T>
void define_multiply(LayerReader& reader) {
  const auto op = read_binary<QuantizedMultiply<T>>(reader);
  define_input_offsets<T>(reader, op.a_zero, op.b_zero);
}

// The number of leading axes that the input lacks.
int missing_axes(const LayerReader& reader) {
  const auto rank = static_cast<int>(reader.input(0).shape.size());
  require(rank <= kRank, "CMSIS-NN takes at most 4 axes");
  return kRank - rank;
}

}  // namespace

ExtractedLayer read_average_pool(LayerReader& reader) {
  return read_pool(reader, Routine::kAveragePool);
}

ExtractedLayer read_max_pool(LayerReader& reader) { return read_pool(reader, Routine::kMaxPool); }

ExtractedLayer read_softmax(LayerReader& reader) {
  if (reader.add_input(0) == Type::kInt8) {
    const auto& p = reader.step().params<Softmax8<int8_t>::Params>();
    require(p.exponential.to_q5.shift >= 0, "its beta times its scale is too small for CMSIS-NN");
    define_softmax(reader, p.rows, p.depth, p.exponential.to_q5);
    reader.define({{"DIFF_MIN", -p.exponential.widest}});
    return reader.finish(p.to_int16 ? Routine::kSoftmax8To16 : Routine::kSoftmax8);
  }
  const auto& p = reader.step().params<Softmax16::Params>();
  define_softmax(reader, p.rows, p.depth, p.to_curve);
  const midge::detail::SoftmaxCurves curves;
  reader.add_array("exp_lut", curve_values(curves.exponential));
  reader.add_array("one_by_one_lut", curve_values(curves.reciprocal));
  return reader.finish(Routine::kSoftmax16);
}

ExtractedLayer read_add(LayerReader& reader) {
  add_two_inputs(reader) == Type::kInt8 ? define_add<int8_t>(reader) : define_add<int16_t>(reader);
  return reader.finish(Routine::kAdd);
}

ExtractedLayer read_multiply(LayerReader& reader) {
  const bool is_int8 = add_two_inputs(reader) == Type::kInt8;
  is_int8 ? define_multiply<int8_t>(reader) : define_multiply<int16_t>(reader);
  return reader.finish(Routine::kMultiply);
}

ExtractedLayer read_pad(LayerReader& reader) {
  const bool is_int8 = reader.add_input(0) == Type::kInt8;
  const int missing = missing_axes(reader);
  require(reader.step().operands[1].is_absent(), "its padding value must be constant");
  const auto& p = reader.step().params<Pad::Params>();
  require(is_int8 || static_cast<int16_t>(p.value) == 0, "CMSIS-NN can pad int16 only with 0");
  for (int i = 0; i < kRank; ++i) {
    const PadAxis axis = i < missing ? PadAxis{1, 0, 0} : p.axes[i - missing];
    const std::string name = kAxisNames[i];
    reader.define({{"INPUT_" + name, axis.size},
                   {"PRE_PAD_" + name, axis.before},
                   {"POST_PAD_" + name, axis.after}});
  }
  reader.define({{"PAD_VALUE", static_cast<int8_t>(p.value)}});
  return reader.finish(Routine::kPad);
}

ExtractedLayer read_transpose(LayerReader& reader) {
  require(reader.add_input(0) == Type::kInt8, "CMSIS-NN has it only in int8");
  const int missing = missing_axes(reader);
  const Array order = reader.constant(1, "permutation");
  for (int i = 0; i < kRank; ++i) {
    const std::string name = kAxisNames[i];
    const int own = i - missing;
    const int from = own < 0 ? own : static_cast<int>(order.component(own));
    reader.define({{"INPUT_" + name, own < 0 ? 1 : reader.input(0).shape[own]},
                   {"OUTPUT_" + name, own < 0 ? 1 : reader.output().shape[own]},
                   // A negative axis counts from the end.
                   {"PERM_" + name, from < 0 && own >= 0 ? from + kRank : from + missing}});
  }
  return reader.finish(Routine::kTranspose8);
}

}  // namespace midge::host
