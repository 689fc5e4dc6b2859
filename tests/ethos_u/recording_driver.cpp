// In place of Arm's core driver: it passes each call to the test, which plays the NPU.
#include "wire.h"

extern "C" {

struct ethosu_driver {  // NOLINT(readability-identifier-naming): Arm's name.
  int unused;
};

ethosu_driver* ethosu_reserve_driver() {
  static ethosu_driver driver;
  return ask("reserve") != 0 ? &driver : nullptr;
}

void ethosu_release_driver(ethosu_driver* driver) { send_address("release", driver); }

int ethosu_invoke_v3(ethosu_driver* driver, const void* stream, int stream_bytes,
                     uint64_t* addresses, const size_t* sizes, int count, void* user_argument) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's interface has addresses as numbers.
  const auto base = [addresses](int i) { return reinterpret_cast<uint8_t*>(addresses[i]); };
  send_address("driver", driver);
  send_address("user_argument", user_argument);
  send_address("stream_address", stream);
  send_bytes("stream", stream, stream_bytes);
  for (int i = 0; i < count; ++i) {
    send_number("address", addresses[i]);
    send_bytes("base", base(i), sizes[i]);
  }
  const int result = ask("invoke");
  receive_bytes(base(2), sizes[2]);
  receive_bytes(base(1), sizes[1]);
  // Invalidating the cache loses whatever else lies in the scratch's last line.
  for (size_t i = sizes[2] > sizes[1] ? sizes[2] : sizes[1]; i % 32 != 0; ++i) base(1)[i] = 0xDD;
  // The test answers 1 for success without fast memory, whose address would replace base 2.
  if (result == 1) return 0;
  addresses[2] = 1;
  return result;
}

#ifdef FOR_SEVERAL_NPUS
int ethosu_invoke_auto(const void*, int, uint64_t*, const size_t*, int, void*) { abort(); }
#endif
}
