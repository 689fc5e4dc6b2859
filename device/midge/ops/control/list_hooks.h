// Lets IF and WHILE pass on TensorLists that have no memory yet, as reserved_lists.h explains. Such
// a list brings these functions with it, so firmware without one links none of their code.
#pragma once

#include "midge/loader/loader.h"
#include "midge/loader/node.h"

namespace midge {

struct ListHooks {
  // Before a loop's first step, and after its body's last. The node's outputs are its variables.
  Status (*enter_loop)(Node& node);
  Status (*leave_loop)(Node& node, const Graph& body);
  // Gives the list its memory. Its items are shaped as those of `like`, if that has any.
  Status (*settle)(Node& node, Operand list, Operand like);
};

// How the record of a reserved list starts. It is padded, so that every target needs one arena
// size.
struct alignas(8) ListHeader {
  const ListHooks* hooks;
};

inline bool is_reserved(Operand list) { return list.type() == Type::kVariant && list.rank() == 0; }

// Null unless the tensor is a reserved list.
inline const ListHooks* list_hooks_of(const Node& node, Operand tensor) {
  return is_reserved(tensor) ? node.loader().at<ListHeader>(tensor.memory().ref)->hooks : nullptr;
}

}  // namespace midge
