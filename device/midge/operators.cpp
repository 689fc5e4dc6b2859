#include "midge/operators.h"

namespace midge {

Span<const Operator> all_operators() {
#define MIDGE_LIST_ENTRY(id, name, suffix) ops::name##_##suffix,
#define MIDGE_TYPED(id, name, source, ...) MIDGE_FOR_EACH(MIDGE_LIST_ENTRY, id, name, __VA_ARGS__)
#define MIDGE_UNTYPED(id, name, source) ops::name,
  static constexpr Operator kAll[] = {
#include "midge/operators.def"
  };
  return kAll;
}

}  // namespace midge
