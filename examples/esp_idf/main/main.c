// Checks that this chip computes what midge did on the desktop, and times the model.
#include <stdio.h>
#include <string.h>

#include "esp_heap_caps.h"
#include "esp_timer.h"
#include "net.h"

void app_main(void) {
  void* arena = heap_caps_aligned_alloc(16, NET_ARENA_BYTES, MALLOC_CAP_8BIT);
  if (arena == NULL) {
    printf("There is no room for an arena of %d bytes.\n", NET_ARENA_BYTES);
    return;
  }

  const int result = net_self_test(arena);
  if (result == 0) {
    printf("The self-test passed.\n");
  } else {
    printf("The self-test FAILED with code %d, which net.h explains.\n", result);
  }

  memset(arena, 0, NET_ARENA_BYTES);
  net_init(arena);
  const int64_t start = esp_timer_get_time();
  const int fault = net_invoke(arena);
  const int64_t end = esp_timer_get_time();
  if (fault == 0) {
    printf("One inference took %ld microseconds.\n", (long)(end - start));
  } else {
    printf("The model refused an input of zeros with code %d, so it was not timed.\n", fault);
  }
  heap_caps_free(arena);
}
