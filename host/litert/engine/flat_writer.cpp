#include "litert/engine/flat_writer.h"

#include "midge/base/memory.h"
#include "midge/base/numeric.h"

namespace midge::litert {
namespace {

constexpr size_t kWord = sizeof(uint32_t);
// Every field gets this much, since the first bytes of a little-endian number read as a narrower
// one.
constexpr size_t kSlot = sizeof(uint64_t);
constexpr size_t kElementAlignment = 16;

}  // namespace

FlatWriter::FlatWriter(std::string_view identifier) : bytes_(kWord) {
  append(identifier.data(), identifier.size());
}

void FlatWriter::append(const void* data, size_t size) {
  const auto* first = static_cast<const uint8_t*>(data);
  bytes_.insert(bytes_.end(), first, first + size);
}

void FlatWriter::point_here(size_t link) {
  store_unaligned(&bytes_[link], static_cast<uint32_t>(bytes_.size() - link));
}

// The vtable holds its own size, the table's, and each field's offset. The table follows it, and
// starts with the distance back to it.
std::map<int, size_t> FlatWriter::table(size_t link, const Fields& fields) {
  std::vector<uint16_t> vtable(2 + (fields.empty() ? 0 : fields.rbegin()->first + 1));
  vtable[0] = static_cast<uint16_t>(vtable.size() * sizeof(uint16_t));
  vtable[1] = kSlot;
  for (const auto& [number, value] : fields) {
    vtable[2 + number] = vtable[1];
    vtable[1] += kSlot;
  }
  const size_t vtable_place = round_up(bytes_.size(), kSlot);
  bytes_.resize(vtable_place);
  append(vtable.data(), vtable[0]);
  bytes_.resize(round_up(bytes_.size(), kSlot));

  point_here(link);
  const uint64_t distance = bytes_.size() - vtable_place;
  append(&distance, kSlot);
  std::map<int, size_t> places;
  for (const auto& [number, value] : fields) {
    places[number] = bytes_.size();
    append(&value, kSlot);
  }
  return places;
}

void FlatWriter::start_vector(size_t link, size_t count) {
  bytes_.resize(round_up(bytes_.size() + kWord, kElementAlignment) - kWord);
  point_here(link);
  const auto size = static_cast<uint32_t>(count);
  append(&size, kWord);
}

std::vector<size_t> FlatWriter::links(size_t link, size_t count) {
  start_vector(link, count);
  std::vector<size_t> places(count);
  for (size_t& place : places) {
    place = bytes_.size();
    bytes_.resize(place + kWord);
  }
  return places;
}

}  // namespace midge::litert
