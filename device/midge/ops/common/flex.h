// What the Flex operators share. Each has a line in operators.def under its custom name, such as
// "FlexErf", and is found like any other custom operator.
#pragma once

#include "midge/loader/loader.h"
#include "midge/loader/node.h"
#include "midge/model/flex_attributes.h"

namespace midge {

// Call it before using any of them:
//
//   const FlexAttributes attributes(node.custom_options());
//   MIDGE_TRY(expect_intact(node, attributes));
inline Status expect_intact(Node& node, const FlexAttributes& attributes) {
  if (!attributes.is_damaged()) return Status::kOk;
  return node.loader().fail(Problem::kInconsistent, -1, 0, 0,
                            "Its TensorFlow attributes are damaged.");
}

}  // namespace midge
