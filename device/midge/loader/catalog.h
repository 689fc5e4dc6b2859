// The operator list as plain data, which links none of the operators' code.
#pragma once

#include <stdint.h>

#include "midge/types/operator.h"
#include "midge/types/span.h"

namespace midge {

struct CatalogRow {
  OperatorId id;
  const char* name;  // As in midge::ops, without the scheme.
  uint32_t schemes;  // A bit for each Scheme.

  bool lists(Scheme scheme) const { return (schemes >> static_cast<int>(scheme) & 1) != 0; }
  bool is_typed() const { return !lists(Scheme::kAny); }
  bool handles(Scheme scheme) const { return lists(scheme) || !is_typed(); }
};

Span<const CatalogRow> catalog();

// Null if midge does not have the operator.
const CatalogRow* find_in_catalog(OperatorId id);

// An entry's suffix, such as "int8" or "hybrid".
const char* scheme_name(Scheme scheme);

}  // namespace midge
