// Lets operators in different subgraphs find the same piece of state.
#pragma once

#include "midge/loader/loader.h"

namespace midge {

struct SharedRecord {
  Ref next;
  Ref container;  // Strings in the model, or null for "".
  Ref name;
  int32_t subgraph;    // For CALL_ONCE, the one that it runs; otherwise -1.
  TensorRecord value;  // Its data is null until the first user makes the state.
};

// The record with this key, made on first use. Null if the arena is exhausted.
inline Ref shared_record(Loader& loader, const char* container, const char* name,
                         int32_t subgraph) {
  const auto equals = [&loader](Ref stored, const char* text) {
    return compare_text(stored ? loader.at<const char>(stored) : "", text) == 0;
  };
  for (Ref ref = loader.shared_records(); ref; ref = loader.at<SharedRecord>(ref)->next) {
    const SharedRecord& known = *loader.at<SharedRecord>(ref);
    if (known.subgraph == subgraph && equals(known.container, container) &&
        equals(known.name, name)) {
      return ref;
    }
  }
  const Ref ref = loader.keep(sizeof(SharedRecord));
  if (!ref) return ref;
  const auto locate = [&loader](const char* text) {
    return *text != '\0' ? loader.in_model(text) : Ref();
  };
  *loader.at<SharedRecord>(ref) = {
      loader.shared_records(), locate(container), locate(name), subgraph, {}};
  loader.shared_records() = ref;
  return ref;
}

}  // namespace midge
