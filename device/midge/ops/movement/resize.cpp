// RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR.
#include "midge/kernels/movement/resize.h"

#include "midge/loader/loader.h"
#include "midge/ops/common/tuned.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

template <class Scale>
ResizeAxis<Scale> fit_axis(int32_t input, int32_t output, bool align_corners) {
  const int32_t shared = align_corners && output > 1 ? 1 : 0;
  const int32_t from = input - shared;
  const int32_t to = output - shared;
  if constexpr (kIsFloat<Scale>) {
    return {input, output, static_cast<float>(from) / static_cast<float>(to)};
  } else {
    return {input, output, (from * 1024 + to / 2) / to};
  }
}

// `first_option` is where the table has align_corners, with half_pixel_centers after it.
template <class Scale>
Status define_resized(Node& node, int first_option, ResizeParams<Scale>& params) {
  MIDGE_TRY(expect_mover(node, 2));
  const Operand input = node.input(0);
  MIDGE_TRY(node.expect_rank(input, 4));
  Shape size;
  MIDGE_TRY(node.read_integers(node.input(1), size));
  MIDGE_REQUIRE(size.rank() == 2, node.bad_shape(node.input(1)));
  for (int i = 0; i < 2; ++i) {
    MIDGE_REQUIRE(size[i] > 0, node.bad_value(node.input(1), size[i]));
    MIDGE_REQUIRE(input.dim(1 + i) > 0, node.bad_shape(input));
    MIDGE_REQUIRE(greater(size[i], input.dim(1 + i)) <= kMaxResizedSide,
                  node.loader().exceeds("pixels along a side", kMaxResizedSide));
  }
  const bool align_corners = node.options().flag(first_option);
  params = {input.dim(0),
            fit_axis<Scale>(input.dim(1), size[0], align_corners),
            fit_axis<Scale>(input.dim(2), size[1], align_corners),
            input.dim(3),
            align_corners,
            node.options().flag(first_option + 1)};
  return node.define(node.output(0), Shape::of(input.dim(0), size[0], size[1], input.dim(3)));
}

}  // namespace

template <class T>
Status prepare_resize_bilinear(Node& node) {
  constexpr bool kInFloat = kIsFloat<T> || kIsSame<T, uint8_t>;
  using Kernel = ResizeBilinear<Conditional<kInFloat, FloatBlend<T>, FixedPointBlend<T>>>;
  typename Kernel::Params params = {};
  MIDGE_TRY(define_resized(node, 2, params));
  MIDGE_TRY(node.expect_type(TypeOf<T>::kValue, node.input(0)));
  MIDGE_REQUIRE(!params.align_corners || !params.half_pixel_centers,
                node.unsupported("It has both align_corners and half_pixel_centers. Choose one."));
  return emit_tuned<Kernel>(node, params, node.input(0), node.output(0));
}

template <class>
Status prepare_resize_nearest_neighbor(Node& node) {
  ResizeNearest::Params params = {};
  MIDGE_TRY(define_resized(node, 0, params));
  params.channels *= bytes_per_element(node.input(0));
  return node.emit<ResizeNearest>(params, node.input(0), node.output(0));
}

}  // namespace midge

#define MIDGE_THIS_IS_resize 1
#include "midge/ops/common/instantiate.inc"
