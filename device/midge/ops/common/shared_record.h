// Lets operators in different subgraphs find the same piece of state.
#pragma once

#include "midge/loader/loader.h"

namespace midge {

// They form a tree in which the bits of a key's hash choose the way, so that a search is short.
struct SharedRecord {
  Ref children[2];
  Ref container;  // Strings in the model, or null for "".
  Ref name;
  // For CALL_ONCE the subgraph that it runs, for a variable -1, less for an Ethos-U's state, and
  // near INT32_MIN for a random layer's.
  int32_t number;
  TensorRecord value;  // Its data is null until the first user makes the state.
};

// The link to the record that `matches`, or the null one where it belongs.
template <class Matches>
Ref& link_to_shared(Loader& loader, uint32_t hash, Matches matches) {
  Ref* link = &loader.shared_records();
  for (; *link && !matches(*link); hash >>= 1)
    link = &loader.at<SharedRecord>(*link)->children[hash & 1];
  return *link;
}

// The record with this key, made on first use. Null if the arena is exhausted.
inline Ref shared_record(Loader& loader, const char* container, const char* name, int32_t number) {
  const auto equals = [&loader](Ref stored, const char* text) {
    return compare_text(stored ? loader.at<const char>(stored) : "", text) == 0;
  };
  auto hash = static_cast<uint32_t>(number);
  for (const char* c = name; *c != '\0'; ++c) hash = hash * 31 + static_cast<uint8_t>(*c);
  Ref& link = link_to_shared(loader, hash, [&](Ref ref) {
    const SharedRecord& known = *loader.at<SharedRecord>(ref);
    return known.number == number && equals(known.container, container) && equals(known.name, name);
  });
  if (link) return link;
  link = loader.keep(sizeof(SharedRecord));
  if (!link) return link;
  const auto locate = [&loader](const char* text) {
    return *text != '\0' ? loader.in_model(text) : Ref();
  };
  *loader.at<SharedRecord>(link) = {{}, locate(container), locate(name), number, {}};
  return link;
}

}  // namespace midge
