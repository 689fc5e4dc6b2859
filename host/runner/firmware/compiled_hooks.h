// Goes in front of generated code whose layers are to be measured.
#pragma once

#include "firmware/engine.h"

namespace engine {
extern bool by_layer;
}

#define NET_BEFORE_LAYER(subgraph, index) \
  if (engine::by_layer) engine::report_layer(true, subgraph, index)
#define NET_AFTER_LAYER(subgraph, index) \
  if (engine::by_layer) engine::report_layer(false, subgraph, index)
