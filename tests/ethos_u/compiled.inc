// Runs generated code. The test defines INPUTS and OUTPUTS, as lists of Endpoint.
#include <string.h>

#include <vector>

#include "net.h"
#include "wire.h"

namespace {

// The test defines SKEW, to have the arena start on a cache line or half-way through one.
alignas(32) uint8_t block[SKEW + NET_ARENA_BYTES];
uint8_t* const arena = block + SKEW;

struct Compiled {
  static void begin_turn() { memset(arena, 0xEE, NET_SHARED_BYTES); }  // As another model would.
  static std::vector<Endpoint> inputs() { return {INPUTS}; }
  static std::vector<Endpoint> outputs() { return {OUTPUTS}; }
  static void reset() { net_init(arena); }
  static int invoke() { return net_invoke(arena); }
};

}  // namespace

int main() {
  send_number("load", net_init(arena));
  send_number("arena_bytes", NET_ARENA_BYTES);
  Compiled net;
  serve(net);
}
