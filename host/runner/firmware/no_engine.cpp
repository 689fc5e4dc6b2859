// The engine of "the same firmware without inference", whose size is subtracted from the others'.
#include "firmware/engine.h"

namespace engine {

bool load(midge::Span<uint8_t> /*memory*/) { return true; }
void* input(int /*index*/) { return nullptr; }
bool invoke() { return true; }

}  // namespace engine
