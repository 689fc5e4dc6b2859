#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace midge::litert {

// Writes a FlatBuffer from its root down. A FlatBuffer's offsets point forwards, so each part is
// written after the place that points to it, which is its link. The root's link is at 0.
class FlatWriter {
 public:
  // A value by its field's number. A field that is a link is listed too, with any value.
  using Fields = std::map<int, uint64_t>;

  explicit FlatWriter(std::string_view identifier);

  // Returns the place of each field.
  std::map<int, size_t> table(size_t link, const Fields& fields);
  // Returns the place of each element, for a vector of tables.
  std::vector<size_t> links(size_t link, size_t count);
  // A zero byte follows the elements, so this also writes a string.
  template <class T>
  void vector(size_t link, const T* elements, size_t count) {
    start_vector(link, count);
    append(elements, count * sizeof(T));
    bytes_.push_back(0);
  }

  std::vector<uint8_t> finish() { return std::move(bytes_); }

 private:
  void append(const void* data, size_t size);
  void start_vector(size_t link, size_t count);
  void point_here(size_t link);

  std::vector<uint8_t> bytes_;
};

}  // namespace midge::litert
