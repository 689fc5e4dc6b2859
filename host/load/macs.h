#pragma once

#include <cstdint>
#include <string_view>

namespace midge {
class Node;
}

namespace midge::host {

// The multiply-accumulates of one pass through a prepared layer, padding included. Layers that
// multiply by no matrix count as 0.
int64_t count_macs(const Node& node, std::string_view operation);

}  // namespace midge::host
