#include "midge/ops/bounded/forecast.h"

#include <string.h>

#include "midge/loader/loader.h"
#include "midge/ops/movement/movement.h"

namespace midge {
namespace {

// A note is about memory, so it also holds for the views of a tensor and in the subgraphs that are
// given it. The notes form a tree in which the bits of a buffer's number choose the way.
struct Note {
  Ref children[2];
  Memory subject;
  Forecast rows;          // Of a bounded tensor,
  ForecastValues values;  // and of any other.
};

// The link to the note on this memory, or the null one where it belongs.
Ref& link_to_note(Loader& loader, Ref subject) {
  Ref* link = &loader.row_follower().notes;
  for (uint32_t way = subject.offset(); *link; way >>= 1) {
    Note& note = *loader.at<Note>(*link);
    if (note.subject.ref == subject) break;
    link = &note.children[way & 1];
  }
  return *link;
}

const Note* find_note(const Node& node, Memory subject) {
  if (!subject.is_buffer()) return nullptr;
  const Note* note = node.loader().at<Note>(link_to_note(node.loader(), subject.ref));
  return note != nullptr && note->subject.bytes >= subject.bytes ? note : nullptr;
}

void add_note(Node& node, const Note& note) {
  Loader& loader = node.loader();
  if (!note.subject.is_buffer()) return;
  Ref& link = link_to_note(loader, note.subject.ref);
  if (link) return;
  link = loader.keep(sizeof(Note));
  if (link) *loader.at<Note>(link) = note;
}

}  // namespace

Forecast forecast_dim(const Node& node, Operand tensor, int axis) {
  const int32_t size = tensor.dim(axis);
  if (!tensor.is_bounded() || axis != tensor.row_axis()) return {size, size};
  const Note* note = find_note(node, tensor);
  return note != nullptr ? note->rows : Forecast{0, size};
}

ForecastValues forecast_values(const Node& node, Operand tensor) {
  const Memory memory = tensor;
  if (tensor.is_constant()) return {memory.ref, memory.ref};
  const Note* note = tensor.is_bounded() ? nullptr : find_note(node, memory);
  return note != nullptr ? note->values : ForecastValues();
}

// Most bounded tensors can have no rows or all, and so need no note.
void note_rows(Node& node, Operand bounded, Forecast rows) {
  if (rows.when_empty != 0 || rows.when_full != bounded.dim(bounded.row_axis()))
    add_note(node, {{}, bounded, rows, {}});
}

void note_values(Node& node, Operand tensor, ForecastValues values) {
  add_note(node, {{}, tensor, {}, values});
}

void note_sizes(Node& node, Operand tensor, Shape values, int position, Forecast size) {
  values[position] = size.when_empty;
  const Ref when_empty = keep_integers(node, tensor, values.begin());
  values[position] = size.when_full;
  note_values(node, tensor, {when_empty, keep_integers(node, tensor, values.begin())});
}

Ref keep_integers(Node& node, Operand like, const int32_t* values) {
  const Ref ref = node.loader().keep(like.memory().bytes);
  const uint8_t bytes = bytes_per_element(like);
  for (int32_t i = 0; ref && i < like.count(); ++i) {
    const int64_t value = values[i];  // A narrower type is its low bytes.
    memcpy(node.loader().at<uint8_t>(ref) + i * bytes, &value, bytes);
  }
  return ref;
}

Sizes::Sizes(const Node& node, Operand tensor)
    : count_(tensor.count()), bytes_(bytes_per_element(tensor)) {
  const ForecastValues values = forecast_values(node, tensor);
  const Type type = tensor.type();
  const bool are_integers = type == Type::kInt32 || type == Type::kInt64 || type == Type::kInt16;
  if (!are_integers || count_ > kMostSizes || !values.is_known()) return;
  empty_ = node.loader().at<const void>(values.when_empty);
  full_ = node.loader().at<const void>(values.when_full);
}

Forecast Sizes::operator[](int32_t position) const {
  return {read_index(empty_, bytes_, position), read_index(full_, bytes_, position)};
}

int32_t Sizes::first_varying() const {
  for (int32_t i = 0; i < count_; ++i) {
    if (!(*this)[i].is_fixed()) return i;
  }
  return -1;
}

}  // namespace midge
