#include "midge/model/flatbuffer.h"

#include "midge/base/attributes.h"
#include "midge/base/numeric.h"

namespace midge {
namespace {

constexpr uint32_t kOffsetBytes = 4;

// Where the offset at `position` points, if a word fits there; otherwise 0.
MIDGE_ALWAYS_INLINE uint32_t follow(const File& file, uint32_t position) {
  const auto offset = load_unaligned<uint32_t>(file.data + position);
  if (offset <= file.size - position - kOffsetBytes) return position + offset;
  file.damaged = true;
  return 0;
}

}  // namespace

// A table starts with the distance back to its vtable, which holds its own size, the table's size,
// and then each field's offset within the table, all as 16-bit numbers.
Table::Table(const File& file, uint32_t position) {
  const uint32_t start = follow(file, position);
  if (start == 0) return;
  const uint32_t vtable = start - load_unaligned<uint32_t>(file.data + start);
  if (vtable > file.size - kOffsetBytes ||
      load_unaligned<uint16_t>(file.data + vtable) > file.size - vtable) {
    file.damaged = true;
    return;
  }
  file_ = &file;
  position_ = start;
}

uint32_t Table::find(int field, uint32_t bytes) const {
  if (file_ == nullptr) return 0;
  const uint8_t* vtable =
      file_->data + (position_ - load_unaligned<uint32_t>(file_->data + position_));
  if (2 * (field + 3) > load_unaligned<uint16_t>(vtable)) return 0;
  const uint32_t offset = load_unaligned<uint16_t>(vtable, field + 2);
  if (offset == 0) return 0;
  if (position_ + offset + bytes <= file_->size) return position_ + offset;
  file_->damaged = true;
  return 0;
}

Table::Extent Table::find_vector(int field, uint32_t element_bytes) const {
  const uint32_t slot = find(field, kOffsetBytes);
  const uint32_t start = slot != 0 ? follow(*file_, slot) : 0;
  if (start == 0) return {0, 0};
  const auto count = load_unaligned<uint32_t>(file_->data + start);
  if (uint64_t{count} * element_bytes <= file_->size - start - kOffsetBytes)
    return {start + kOffsetBytes, count};
  file_->damaged = true;
  return {0, 0};
}

const char* Table::string(int field) const {
  const Extent text = find_vector(field, 1);
  if (text.position == 0 || !file_->holds(text.position, text.count + 1)) return "";
  if (file_->data[text.position + text.count] != 0) {
    file_->damaged = true;
    return "";
  }
  return reinterpret_cast<const char*>(file_->data + text.position);
}

Table Table::table(int field) const {
  const uint32_t slot = find(field, kOffsetBytes);
  return slot != 0 ? Table(*file_, slot) : Table();
}

Tables Table::tables(int field) const {
  const Extent extent = find_vector(field, kOffsetBytes);
  return {file_, extent.position, extent.count};
}

Vector<uint8_t> Table::appended_bytes(int offset_field) const {
  const auto capped = [this](int field) {
    return static_cast<uint32_t>(lesser<uint64_t>(get<uint64_t>(field), UINT32_MAX));
  };
  const uint32_t offset = capped(offset_field);
  const uint32_t size = capped(offset_field + 1);
  // The converter writes 1 as a placeholder.
  if (offset <= 1 || !file_->holds(offset, size)) return {};
  return {file_->data + offset, size};
}

Table Tables::operator[](int32_t index) const {
  if (index >= 0 && index < size_) return {*file_, position_ + kOffsetBytes * index};
  if (file_ != nullptr) file_->damaged = true;
  return {};
}

}  // namespace midge
