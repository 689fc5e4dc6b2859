// TFLM's compressed weights: the TFLM_DECODE operator, and the older form in which the metadata
// lists them and the loader calls this for whichever operator reads one.
#include "midge/kernels/compressed/decode.h"

#include "midge/loader/graph.h"
#include "midge/loader/loader.h"
#include "midge/ops/common/in_model.h"
#include "midge/ops/common/prepare.h"

namespace midge {
namespace {

// An ancillary tensor has a header of these bytes, and then its tables.
enum HeaderByte { kKind = 0, kKindVersion = 4, kFlags = 5, kChannelEntries = 6, kHeaderBytes = 16 };
enum Kind { kLookup, kHuffman, kPruned };

struct Decoding {
  Memory codes;
  Memory table;
  Operand output;
  Coding coding;
};

// Defines the output. Only the file knows its shape.
Status start(Node& node, Decoding& d) {
  Shape shape;
  MIDGE_TRY(node.graph().stored_shape(d.output, shape));
  MIDGE_TRY(node.define(d.output, shape));
  const int bits = type_bits(d.output.type());
  MIDGE_REQUIRE(bits >= 8 && bits <= 64, node.bad_type(d.output));
  const Quantization quantization = d.output.stored().quantization();
  const int32_t channels = greater<int32_t>(quantization.scales().size(), 1);
  const int32_t axis = channels > 1 ? quantization.axis() : -1;
  MIDGE_REQUIRE(channels == 1 || (axis >= 0 && axis < shape.rank() && shape[axis] == channels),
                node.bad_quantization(d.output));
  d.coding = {d.output.count(), shape.product(axis + 1, shape.rank()), channels, d.codes.bytes,
              d.table.bytes / (bits / 8)};
  return Status::kOk;
}

template <class Emit>
Status with_word(const Decoding& d, Emit emit) {
  const int bits = type_bits(d.output.type());
  if (bits == 8) return emit(uint8_t{});
  if (bits == 16) return emit(uint16_t{});
  if (bits == 32) return emit(uint32_t{});
  return emit(uint64_t{});
}

Status expect_codes(Node& node, const Decoding& d, uint32_t bits_each) {
  const bool are_enough =
      static_cast<uint64_t>(d.coding.count) * bits_each <= uint64_t{d.codes.bytes} * 8;
  return are_enough ? Status::kOk : node.bad_shape(d.output);
}

Status emit_lookup(Node& node, const Decoding& d, uint32_t index_bits, uint32_t channel_entries) {
  MIDGE_REQUIRE(index_bits >= 1 && index_bits <= 7, node.bad_option("index width", index_bits));
  MIDGE_TRY(expect_codes(node, d, index_bits));
  return with_word(d, [&](auto word) {
    return node.emit<DecodeLookup<decltype(word)>>({d.coding, index_bits, channel_entries}, d.codes,
                                                   d.table, d.output);
  });
}

Status emit_pruned(Node& node, const Decoding& d) {
  MIDGE_TRY(expect_codes(node, d, 1));
  const Vector<int64_t> stored = d.output.stored().quantization().zero_points();
  MIDGE_REQUIRE(stored.empty() || stored.size() == d.coding.channels,
                node.bad_quantization(d.output));
  const Memory zero_points = in_model(node, stored);
  return with_word(d, [&](auto word) {
    return node.emit<DecodePruned<decltype(word)>>(d.coding, d.codes, d.table, zero_points,
                                                   d.output);
  });
}

Status emit_huffman(Node& node, Decoding d, uint32_t flags) {
  const bool has_wide_entries = (flags & 1) != 0;
  d.coding.table_entries = d.table.bytes / (has_wide_entries ? 4 : 2);
  const auto emit = [&](auto word, auto entry) {
    return node.emit<DecodeHuffman<decltype(word), decltype(entry)>>({d.coding, (flags >> 4) + 1},
                                                                     d.codes, d.table, d.output);
  };
  if (d.output.type() == Type::kInt16 && has_wide_entries) return emit(uint16_t(), uint32_t());
  MIDGE_TRY(node.expect_type(Type::kInt8, d.output));
  return has_wide_entries ? emit(uint8_t(), uint32_t()) : emit(uint8_t(), uint16_t());
}

Status decode_pair(Node& node, Operand codes, Operand ancillary, Operand output) {
  MIDGE_REQUIRE(ancillary.is_constant(), node.not_constant(ancillary));
  const uint32_t bytes = ancillary.memory().bytes;
  MIDGE_REQUIRE(bytes >= kHeaderBytes, node.bad_shape(ancillary));
  const auto header = [&ancillary](HeaderByte byte) -> uint32_t {
    return ancillary.value<uint8_t>(byte);
  };
  MIDGE_REQUIRE(header(kKind) <= kPruned, node.bad_option("kind of compression", header(kKind)));
  MIDGE_REQUIRE(header(kKindVersion) == 1,
                node.bad_option("compression version", header(kKindVersion)));

  Decoding d = {codes, node.view(ancillary, kHeaderBytes, bytes - kHeaderBytes), output, {}};
  MIDGE_TRY(start(node, d));
  if (header(kKind) == kHuffman) return emit_huffman(node, d, header(kFlags));
  if (header(kKind) == kPruned) return emit_pruned(node, d);
  return emit_lookup(node, d, header(kFlags) & 7, header(kChannelEntries));
}

Status decode_listed(Node& node) {
  const Loader& loader = node.loader();
  const Operand codes = node.input(0);
  const Compression compression = loader.compressed().find(node.graph().index(), codes.index());
  const Vector<uint8_t> table = loader.model().buffer(compression.value_buffer);
  MIDGE_REQUIRE(!table.empty(), node.bad_shape(codes));
  Decoding d = {codes, in_model(node, table), node.output(0), {}};
  MIDGE_TRY(start(node, d));
  return emit_lookup(node, d, compression.index_bits, d.coding.table_entries / d.coding.channels);
}

}  // namespace

template <class>
Status prepare_tflm_decode(Node& node) {
  if (node.decoding()) return decode_listed(node);
  const int pairs = node.output_count();
  MIDGE_TRY(node.expect_operands(2 * pairs, 2 * pairs, pairs));
  for (int i = 0; i < pairs; ++i)
    MIDGE_TRY(decode_pair(node, node.input(2 * i), node.input(2 * i + 1), node.output(i)));
  return Status::kOk;
}

}  // namespace midge

#define MIDGE_THIS_IS_decode 1
#include "midge/ops/common/instantiate.inc"
