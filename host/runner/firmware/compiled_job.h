#pragma once

#include <stddef.h>
#include <stdint.h>

// The part of the generated net.h that is the same for every model.
extern "C" int net_init(void* arena);
extern "C" int net_invoke(void* arena);

// What the host generates to reach the rest of it.
namespace job {

extern const size_t kArenaBytes;
void* input(void* arena, int index);
const void* output(void* arena, int index);
int32_t output_rows(void* arena, int index);

}  // namespace job
