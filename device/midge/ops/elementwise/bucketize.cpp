// BUCKETIZE.
#include "midge/kernels/elementwise/bucketize.h"

#include "midge/ops/common/in_model.h"
#include "midge/ops/common/prepare.h"
#include "midge/ops/elementwise/unary.h"

namespace midge {

template <class T>
Status prepare_bucketize(Node& node) {
  MIDGE_TRY(define_like_input(node));
  MIDGE_TRY(node.expect_type(Type::kInt32, node.output(0)));
  const Vector<float> boundaries = node.options().vector<float>(0);
  for (int32_t i = 1; i < boundaries.size(); ++i) {
    MIDGE_REQUIRE(boundaries[i - 1] <= boundaries[i],
                  node.unsupported("Its boundaries must be in ascending order."));
  }
  return node.emit<Bucketize<T>>({node.input(0).count(), boundaries.size()}, node.input(0),
                                 in_model(node, boundaries), node.output(0));
}

}  // namespace midge

#define MIDGE_THIS_IS_bucketize 1
#include "midge/ops/common/instantiate.inc"
