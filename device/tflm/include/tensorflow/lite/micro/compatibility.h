#pragma once

// A virtual destructor refers to operator delete, which firmware without a heap does not have.
#ifdef TF_LITE_STATIC_MEMORY
#define TF_LITE_REMOVE_VIRTUAL_DELETE \
  void operator delete(void* /*object*/) {}
#else
#define TF_LITE_REMOVE_VIRTUAL_DELETE
#endif
