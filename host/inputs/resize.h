#pragma once

#include "inputs/decoders/picture.h"

namespace midge::host {

// Stretches it, with a bilinear filter that averages when it shrinks.
Picture resize(const Picture& picture, int width, int height);

}  // namespace midge::host
