#include "midge/loader/catalog.h"

#include "midge/loader/requirement.h"
#include "midge/operators.h"

namespace midge {
namespace {

constexpr uint32_t bit(Scheme scheme) { return uint32_t{1} << static_cast<int>(scheme); }

#define MIDGE_SCHEME_BIT(id, name, suffix) | bit(scheme::of<scheme::suffix>())
#define MIDGE_TYPED(id, name, source, ...) \
  {id, #name, 0 MIDGE_FOR_EACH(MIDGE_SCHEME_BIT, id, name, __VA_ARGS__)},
#define MIDGE_UNTYPED(id, name, source) {id, #name, bit(Scheme::kAny)},
constexpr CatalogRow kRows[] = {
#include "midge/operators.def"
};

}  // namespace

Span<const CatalogRow> catalog() { return kRows; }

const CatalogRow* find_in_catalog(OperatorId id) {
  // From the back, since an operator's _bounded entry comes before its usual one.
  for (const CatalogRow* row = catalog().end(); row != kRows;) {
    if (compare((--row)->id, id) == 0) return row;
  }
  return nullptr;
}

const char* scheme_name(Scheme scheme) {
  if (scheme == Scheme::kBool) return "boolean";  // `bool` cannot be a name in midge::scheme.
  return scheme == Scheme::kHybrid ? "hybrid" : type_name(static_cast<Type>(scheme));
}

}  // namespace midge
