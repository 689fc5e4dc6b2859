// A TensorList is a plain tensor here, whose first axis runs along its items. The file declares it
// as a variant, and its record takes the items' type.
//
// A list that has only been reserved is the exception, since the shape of its items is often open:
//
//   empty = TensorListReserve(item shape [-1, 8], length 12)
//   full  = WHILE(empty) { list = TensorListSetItem(list, i, item of [1, 8]) }
//
// It stays a variant without memory, a handle to a Reservation, until something shows that shape.
// It then becomes a tensor of zeros. If a loop carries it, the step that writes those is put back
// before the loop, which from there on treats the list like any other of its variables.
#pragma once

#include <stdint.h>

#include "midge/loader/node.h"

namespace midge {

// What is known of the shape of a list's items. A size is negative where it is open.
struct ItemShape {
  bool has_rank = false;
  Shape sizes;
};

// Defines `output` as a list of zeros that has no memory yet.
Status reserve_list(Node& node, Operand output, Type type, int32_t length, const ItemShape& item);

// For a list in either form.
int32_t length_of_list(Node& node, Operand list);

// Makes sure that a list is a plain tensor, whose items agree with `item`.
Status settle_list(Node& node, Operand list, const ItemShape& item);

}  // namespace midge
