#pragma once

#include "midge/base/text.h"
#include "midge/loader/placement_hooks.h"
#include "midge/loader/requirement.h"

namespace midge {

// What else an operator needs, to follow its name. Mostly "".
const char* note_on(OperatorId id);

// Writes one line on an operator that midge does not have, or not for this type: what it is and
// what to change.
void explain_unavailable(Requirement requirement, TextWriter& out);

// Lists everything that the model needs and `operators` lacks, with the fix for each. What a
// placement gave to accelerators is not needed.
void explain_missing_operators(const Model& model, Span<const Operator> operators, TextWriter& out,
                               const PlacementHooks* placement = nullptr);

}  // namespace midge
