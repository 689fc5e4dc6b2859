#include "formats/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/file.h"
#include "base/text.h"
#include "midge/error.h"

namespace midge::host {
namespace {

constexpr std::string_view kOwnEnd = "    }\n";  // Of the headers that midge writes.
constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxRank = 64;  // NumPy's own.

struct TypeCode {
  std::string_view code;
  Type type;
};

constexpr TypeCode kTypeCodes[] = {
    {"b1", Type::kBool},      {"i1", Type::kInt8},        {"i2", Type::kInt16},
    {"i4", Type::kInt32},     {"i8", Type::kInt64},       {"u1", Type::kUint8},
    {"u2", Type::kUint16},    {"u4", Type::kUint32},      {"u8", Type::kUint64},
    {"f2", Type::kFloat16},   {"f4", Type::kFloat32},     {"f8", Type::kFloat64},
    {"c8", Type::kComplex64}, {"c16", Type::kComplex128},
};

Error damaged() { return Error("the .npy header is damaged; save the array again with np.save()"); }

// What follows `key` in the header, a Python dictionary literal.
std::string_view after_key(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  const size_t value = header.find_first_not_of(": ", colon);
  if (value == std::string_view::npos) throw damaged();
  return header.substr(value);
}

Type parse_type(std::string_view descr) {
  for (const auto& [code, type] : kTypeCodes) {
    if (descr.size() > 2 && descr.substr(2, descr.find(descr[0], 1) - 2) == code) return type;
  }
  throw Error(
      "the array holds text, objects, records or long doubles; save plain numbers, as in "
      "np.save(path, array.astype(np.float32))");
}

Dims parse_dims(std::string_view tuple) {
  const size_t close = tuple.find(')');
  if (tuple[0] != '(' || close == std::string_view::npos) throw damaged();
  Dims dims;
  const char* const end = tuple.data() + close;
  for (const char* at = tuple.data() + 1; at != end;) {
    if (*at == ',' || *at == ' ' || *at == 'L') {  // Python 2 wrote (3L, 4L).
      ++at;
      continue;
    }
    const auto [next, error] = std::from_chars(at, end, dims.emplace_back());
    if (error != std::errc() || dims.back() < 0 || dims.size() > kMaxRank) throw damaged();
    at = next;
  }
  // Empty axes are left out, so that no product of the others can overflow either.
  double count = 1;
  for (const int64_t dim : dims) count *= static_cast<double>(std::max<int64_t>(dim, 1));
  if (count >= static_cast<double>(kMaxFileBytes)) throw damaged();
  return dims;
}

void swap_byte_order(Array& array) {
  const auto width = static_cast<ptrdiff_t>(element_bytes(component_type(array.type)));
  for (auto at = array.bytes.begin(); at != array.bytes.end(); at += width) {
    std::reverse(at, at + width);
  }
}

Array from_column_major(const Array& source) {
  Array result = Array::zeros(source.type, source.dims);
  const size_t width = element_bytes(source.type);
  const size_t count = source.count();
  for (size_t from = 0; from < count; ++from) {
    size_t to = 0;
    size_t rest = from;
    for (const int64_t dim : source.dims) {
      to = to * dim + rest % dim;
      rest /= dim;
    }
    std::memcpy(&result.bytes[to * width], &source.bytes[from * width], width);
  }
  return result;
}

}  // namespace

Array parse_npy(std::string_view file) {
  constexpr size_t kLengthAt = 8;
  if (file.size() < kLengthAt + 4 || file.substr(0, kMagic.size()) != kMagic) throw damaged();
  const size_t header_at = kLengthAt + (file[kMagic.size()] == 1 ? 2 : 4);
  size_t header_size = 0;
  for (size_t at = header_at; at-- > kLengthAt;) {
    header_size = header_size << 8 | static_cast<uint8_t>(file[at]);
  }
  if (header_size > file.size() - header_at) throw damaged();
  const std::string_view header = file.substr(header_at, header_size);
  const std::string_view data = file.substr(header_at + header_size);

  const std::string_view descr = after_key(header, "descr");
  Array array{parse_type(descr), parse_dims(after_key(header, "shape")), {}};
  const size_t size = array.count() * element_bytes(array.type);
  if (data.size() != size) {
    throw Error(fmt::format(
        "the header promises {} bytes of {} {}, but {} follow; save the one array again", size,
        type_name(array.type), dims_text(array.dims), data.size()));
  }
  array.bytes.assign(data.begin(), data.end());
  if (descr[1] == '>') swap_byte_order(array);
  return after_key(header, "fortran_order")[0] == 'T' ? from_column_major(array) : array;
}

std::string format_npy(const Array& array) {
  const char order = element_bytes(array.type) == 1 ? '|' : '<';
  const auto* entry = std::find_if(std::begin(kTypeCodes), std::end(kTypeCodes),
                                   [&](const TypeCode& code) { return code.type == array.type; });
  std::string dims;
  for (const int64_t dim : array.dims) dims += fmt::format("{}, ", dim);
  std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), ",
                                   order, entry->code, dims);

  // The format wants the data to start at a multiple of 64 bytes, after a newline. It has no
  // place for a comment, so midge marks its files by padding before the closing brace, not after
  // it.
  constexpr size_t kPreambleBytes = 10;
  header.append(63 - (kPreambleBytes + header.size() + kOwnEnd.size() - 1) % 64, ' ') += kOwnEnd;
  std::string file(kMagic);
  file += {1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
  return file.append(header).append(as_chars(array.bytes));
}

bool has_own_npy_header(std::string_view start) {
  const size_t end = start.find('\n', start.find('{'));
  return starts_with(start, kMagic) && end != std::string_view::npos &&
         ends_with(start.substr(0, end + 1), kOwnEnd);
}

}  // namespace midge::host
