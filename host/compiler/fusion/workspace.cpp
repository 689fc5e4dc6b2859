#include "compiler/fusion/workspace.h"

#include <algorithm>

#include "compiler/memory/lifetimes.h"

namespace midge::host {

void Workspace::hold(int buffer, uint32_t bytes, size_t turn, bool since_last) {
  Tenant& tenant = tenants_[buffer];
  tenant.bytes = std::max(tenant.bytes, bytes);
  if (since_last) {
    tenant.stays.back().second = turn;
  } else {
    tenant.stays.emplace_back(turn, turn);
  }
}

bool Workspace::meet(const Tenant& a, const Tenant& b) {
  auto first = a.stays.begin();
  auto second = b.stays.begin();
  while (first != a.stays.end() && second != b.stays.end()) {
    if (first->first <= second->second && second->first <= first->second) return true;
    ++(first->second < second->second ? first : second);
  }
  return false;
}

void Workspace::lay_out(Pipeline& pipeline) const {
  std::vector<int> order;
  order.reserve(tenants_.size());
  for (const auto& entry : tenants_) order.push_back(entry.first);
  std::stable_sort(order.begin(), order.end(),
                   [this](int a, int b) { return tenants_.at(a).bytes > tenants_.at(b).bytes; });

  std::multimap<int64_t, int> placed;
  for (const int buffer : order) {
    const Tenant& tenant = tenants_.at(buffer);
    int64_t offset = 0;
    for (const auto& [start, other] : placed) {
      const int64_t end = start + planned_size(tenants_.at(other).bytes);
      if (start < offset + tenant.bytes && offset < end && meet(tenant, tenants_.at(other)))
        offset = end;
    }
    placed.emplace(offset, buffer);
    pipeline.inner[buffer] = {tenant.bytes, saturate<uint32_t>(offset)};
    pipeline.workspace_bytes =
        std::max(pipeline.workspace_bytes, saturate<uint32_t>(offset + tenant.bytes));
  }
}

}  // namespace midge::host
