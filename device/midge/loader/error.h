// Why a call failed, kept as numbers. explain.cpp turns it into words.
#pragma once

#include <stdint.h>

#include "midge/base/attributes.h"
#include "midge/types/status.h"

namespace midge {

// Grouped by the Status that each one gives. Comments name the fields of Error that it sets.
enum class Problem : uint8_t {
  kNone,

  kNotTflite,
  kDamaged,
  kNoSuchTensor,     // found
  kNoSuchSubgraph,   // found
  kUnwrittenTensor,  // tensor
  kRewrittenTensor,  // tensor
  kShortData,        // tensor, wanted, found
  kInputCount,       // wanted, found
  kOutputCount,      // wanted, found
  kInconsistent,     // text
  // A sound file can lead to these too, for instance with other input shapes.
  kRank,       // tensor, wanted, found
  kShape,      // tensor
  kValue,      // tensor, found
  kRecursion,  // found

  kMissingOperators,

  kVersion,              // found
  kLimit,                // text, wanted, perhaps tensor
  kType,                 // tensor
  kQuantization,         // tensor
  kQuantizationDetails,  // tensor
  kQuantSpec,
  kExternalBuffer,  // tensor
  kNewerField,      // wanted is the SchemaTable, found
  kOption,          // text, found
  kNotConstant,     // tensor
  kVariableShape,   // tensor
  kUnfollowedRows,  // tensor
  kGrowingLoop,     // tensor
  kUnsupported,     // text

  kArenaTooSmall,  // found

  kNoSuchSignature,
  kNoSuchInput,  // found
  kNotPlaced,
  kOptions,  // text

  kNotLoaded,

  kOutcome,  // found

  kAcceleratorFailed,  // perhaps text, which the step sets
};

constexpr Status status_of(Problem problem) {
  return problem == Problem::kNone               ? Status::kOk
         : problem < Problem::kMissingOperators  ? Status::kMalformedModel
         : problem == Problem::kMissingOperators ? Status::kMissingOperators
         : problem < Problem::kArenaTooSmall     ? Status::kUnsupportedModel
         : problem == Problem::kArenaTooSmall    ? Status::kArenaTooSmall
         : problem < Problem::kNotLoaded         ? Status::kBadArgument
         : problem == Problem::kNotLoaded        ? Status::kNotLoaded
         : problem == Problem::kOutcome          ? Status::kBadData
                                                 : Status::kAcceleratorFailed;
}

// A number for an error's message. It saturates where it is made, which for most costs no code.
struct Figure {
  MIDGE_ALWAYS_INLINE Figure(int64_t number)
      : value(number > INT32_MAX   ? INT32_MAX
              : number < INT32_MIN ? INT32_MIN
                                   : static_cast<int32_t>(number)) {}
  int32_t value;
};

struct Error {
  Problem problem = Problem::kNotLoaded;
  int16_t subgraph = 0;
  int32_t layer = -1;
  int32_t tensor = -1;
  int32_t wanted = 0;
  int32_t found = 0;
  const char* text = nullptr;
};

}  // namespace midge

// Returns the status of `call` unless it is kOk.
#define MIDGE_TRY(call)                                            \
  do {                                                             \
    const ::midge::Status midge_status = (call);                   \
    if (midge_status != ::midge::Status::kOk) return midge_status; \
  } while (false)

// Returns `failure`, which is only evaluated then, unless `condition` holds.
#define MIDGE_REQUIRE(condition, failure) \
  do {                                    \
    if (!(condition)) return (failure);   \
  } while (false)
