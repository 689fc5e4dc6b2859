#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "compiler/fusion/pipeline.h"

namespace midge::host {

// Lays out a pipeline's own buffers. Many hold a value only from one turn to the next, over and
// over, and those can share memory although all of them are in use from start to end.
class Workspace {
 public:
  // Notes that a buffer of at least `bytes` holds a value at this turn, and if `since_last`, that
  // it has done so since the last turn noted.
  void hold(int buffer, uint32_t bytes, size_t turn, bool since_last);

  void lay_out(Pipeline& pipeline) const;

 private:
  struct Tenant {
    uint32_t bytes = 0;
    std::vector<std::pair<size_t, size_t>> stays;  // First and last turns, in order.
  };

  static bool meet(const Tenant& a, const Tenant& b);

  std::map<int, Tenant> tenants_;
};

}  // namespace midge::host
