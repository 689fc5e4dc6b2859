// Finds what corresponds in two versions of a model, whose converter may have reordered it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace midge::host {

struct Candidate {
  std::string form;  // Only those of the same form can be paired.
  std::string name;
};

constexpr size_t kUnpaired = static_cast<size_t>(-1);

// For each of `a`, its position in `b` or kUnpaired. Equal names pair first, then names that differ
// by a number at the end, and then the rest in their order.
std::vector<size_t> pair_up(const std::vector<Candidate>& a, const std::vector<Candidate>& b);

}  // namespace midge::host
