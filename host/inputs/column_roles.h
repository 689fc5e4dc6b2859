// What the headings and the values of a table's columns say about them.
#pragma once

#include <vector>

#include "inputs/decoders/sheet.h"

namespace midge::host {

enum class Role {
  kSamples,
  kLikelySamples,    // A column headed "index" may be a finger, and one that only rises a clock.
  kUnlikelySamples,  // It is headed "label", or its cells are like "0.5 V" or "NaN".
  kOther,  // Text, dates, or what both heading and values show to be times or row numbers.
};

// One for each column.
std::vector<Role> column_roles(const Sheet& sheet);

}  // namespace midge::host
