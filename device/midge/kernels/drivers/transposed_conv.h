// A transposed convolution as ordinary ones, on a target's own kernel for those.
//
// Outputs that are a stride apart make a *phase*, and use the same taps. With three taps and a
// stride of two:
//
//   output   0        1        2                3        4
//            w0*x0    w1*x0    w0*x1 + w2*x0    w1*x1    w0*x2 + w2*x1
//
// So the even outputs are the convolution of the input with (w2, w0), and the odd ones that with
// (w1). A *piece* is some rows of one phase, for some of the channels. Its rows all have the same
// taps inside the image, so only its columns meet padding.
//
// Nothing is rearranged for good, so the interpreter keeps no second copy of the weights. Scratch
// has
//
//   a piece's filters | perhaps its multipliers and table | its output | the kernel's scratch
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "midge/base/attributes.h"
#include "midge/kernels/conv/mat_vec_conv.h"
#include "midge/kernels/drivers/patch_conv.h"
#include "midge/kernels/drivers/word_mover.h"

namespace midge::drivers {

template <class Value>
struct TransposedPiece {
  ConvParams<Value> p;  // Of the ordinary convolution.
  int32_t block;
  int32_t first_channel;
  int32_t row;  // Of its first output pixel.
  int32_t column;
  int32_t input_row;
  int32_t row_tap;  // The lowest of its taps, which is the last of the ordinary filter.
  int32_t column_tap;
  bool has_new_filters;  // Otherwise they are those of the piece before.
};

// Walks the pieces of one image.
template <class Value>
class PieceCursor {
 public:
  explicit PieceCursor(const ConvParams<Value>& p) : p_(p), w_(p.window) {
    // Rows that have nothing to do with each other are each taken as an image of one column, so
    // that a long one can be cut.
    if (w_.y.kernel == 1) w_ = {w_.batches * w_.y.output, p.window.x, {1, 1, 1, 1, 1, 0}};
    // Each block gathers the patches again, so its filters may take as much as a few rows of the
    // images. A band of the layer must have the same blocks.
    const int64_t depth = int64_t{divide_up(w_.y.kernel, w_.y.stride)} *
                          divide_up(w_.x.kernel, w_.x.stride) * p.in_channels;
    const int32_t rows = lesser<int32_t>(p.window.x.output * p.out_channels, 2048) * 4;
    const int32_t affordable = greater<int32_t>(rows, 1024);
    block_ = depth > affordable / 8 ? 8 : affordable / static_cast<int32_t>(depth) & -4;
    piece_.p = p;
  }

  const Window& window() const { return w_; }
  int32_t blocks() const { return divide_up(p_.out_channels, block_); }

  // Kernels want four channels, so a shorter last block overlaps the one before.
  Part channels_of(int32_t block) const {
    const int32_t first = lesser(block * block_, greater<int32_t>(p_.out_channels - 4, 0));
    return {first, lesser(block_, p_.out_channels - first)};
  }

  // For the next image, once next() has returned null.
  void restart() {
    piece_.block = 0;
    row_phase_ = -1;
  }

  // Returns null after the last.
  MIDGE_NOINLINE const TransposedPiece<Value>* next() {
    const bool same_phase = row_ < w_.y.output && row_ >= 0;
    if (!same_phase && !start_phase()) return nullptr;
    const TapWalk taps = TransposedTaps::walk(w_.y, row_);
    WindowAxis& y = piece_.p.window.y;
    piece_.has_new_filters =
        !same_phase || taps.count != y.kernel || taps.first_tap != piece_.row_tap;
    piece_.row = row_;
    piece_.row_tap = taps.first_tap;
    piece_.input_row = taps.first_position - taps.count + 1;
    const int32_t row_bytes =
        piece_.p.window.x.output * piece_.p.out_channels * int32_t{sizeof(Value)};
    int32_t rows = 1;
    for (row_ += w_.y.stride; row_ < w_.y.output && rows < kOutputBytes / row_bytes; ++rows) {
      const TapWalk next = TransposedTaps::walk(w_.y, row_);
      if (next.count != taps.count || next.first_tap != taps.first_tap) break;
      row_ += w_.y.stride;
    }
    y = {rows + taps.count - 1, rows, taps.count, 1, 1, 0};
    return &piece_;
  }

 private:
  static constexpr int32_t kOutputBytes = 512;  // Unless one row takes more.

  bool start_phase() {
    if (++row_phase_ == lesser(w_.y.stride, w_.y.output)) {
      row_phase_ = 0;
      if (++column_phase_ == lesser(w_.x.stride, w_.x.output)) {
        column_phase_ = 0;
        ++piece_.block;
      }
    }
    if (piece_.block == blocks()) return false;
    row_ = row_phase_;
    const Part channels = channels_of(piece_.block);
    piece_.first_channel = channels.first;
    piece_.p.out_channels = channels.count;
    const WindowAxis& x = w_.x;
    piece_.column = column_phase_;
    piece_.column_tap = (column_phase_ + x.padding) % x.stride;
    const int32_t taps = divide_up(x.kernel - piece_.column_tap, x.stride);
    piece_.p.window.batches = 1;
    piece_.p.window.x = {x.input, divide_up(x.output - column_phase_, x.stride),    taps, 1,
                         1,       taps - 1 - (column_phase_ + x.padding) / x.stride};
    return true;
  }

  const ConvParams<Value>& p_;
  Window w_;
  int32_t block_;  // Of channels.
  int32_t column_phase_ = 0;
  int32_t row_phase_ = -1;
  int32_t row_ = -1;
  TransposedPiece<Value> piece_ = {};
};

// For a kernel whose table holds sums of weights. Each piece makes its own, from a MultiplierTable.
struct TableForEachPiece {};
// For any other. A load makes a table for each block of channels, from their whole filters.
struct TableAtLoad {};

// Kernel is a variant of Conv that reads its weights in place. This has the Params and the operands
// of conv_contract.h, with the window of TransposedTaps, and its output overlaps nothing.
template <class Kernel, class Tables, class Mover = WordMover>
struct TransposedConv : RowByRow {
  using Value = typename Kernel::Value;
  using Weight = typename Kernel::Weight;
  using Sum = typename Kernel::Sum;
  using Params = typename Kernel::Params;
  using Constants = typename Kernel::Constants;

  static constexpr Isa kIsa = Kernel::kIsa;
  static constexpr bool kPacksWeights = false;
  static constexpr bool kFoldsWeights = kIsSame<Tables, TableForEachPiece>;

  // If the kernel takes the values of the whole filters, it takes those of their parts.
  MIDGE_AT_LOAD static bool accepts(const Params& p, const Constants& constants) {
    const Window& w = p.window;
    if (!has_taps_everywhere(w.y) || (w.y.kernel == 1 && w.y.output != w.y.input) ||
        !has_taps_everywhere(w.x) ||
        int64_t{w.y.output} * w.x.output < int64_t{4} * w.y.stride * w.x.stride ||
        !Kernel::accepts(p, constants)) {
      return false;
    }
    PieceCursor<Value> cursor(p);
    int32_t rows = 0;
    while (const Piece* piece = cursor.next()) {
      const bool is_new = piece->has_new_filters || piece->p.window.y.output != rows;
      if (is_new && !Kernel::accepts(piece->p, constants)) return false;
      rows = piece->p.window.y.output;
    }
    return true;
  }

  static int64_t table_bytes(const Params& p) {
    if constexpr (kFoldsWeights) return MultiplierTable::bytes(p.multiplier_count());
    const PieceCursor<Value> cursor(p);
    return cursor.blocks() * block_table_bytes(p, cursor);
  }

  MIDGE_AT_LOAD static void pack(const Params& p, const Constants& constants, void* table) {
    if constexpr (kFoldsWeights) {
      MultiplierTable::fill(constants, p.multiplier_count(), table);
    } else {
      const PieceCursor<Value> cursor(p);
      const auto bytes = static_cast<size_t>(block_table_bytes(p, cursor));
      if (bytes != 0) memset(table, 0, bytes * cursor.blocks());
      for (int32_t block = 0; block < cursor.blocks(); ++block) {
        const Part channels = cursor.channels_of(block);
        Params some = p;
        some.out_channels = channels.count;
        Kernel::pack(some, from_channel(p, constants, channels.first),
                     static_cast<char*>(table) + block * bytes);
      }
    }
  }

  MIDGE_AT_LOAD static int64_t scratch_bytes(const Params& p) {
    int64_t most = 0;
    PieceCursor<Value> cursor(p);
    while (const Piece* piece = cursor.next()) {
      most = greater(most, Layout(piece->p).scratch + Kernel::scratch_bytes(piece->p));
    }
    return most;
  }

  // That of the pieces, each of which counts as a span. The weights are those that are rearranged.
  static Work work(const Params& p) {
    PieceCursor<Value> cursor(p);
    const double images = cursor.window().batches;
    Work sum;
    while (const Piece* piece = cursor.next()) {
      Work part = Kernel::work(piece->p).with(Work::kSpans, 1);
      const double weights = static_cast<double>(piece->p.depth()) * piece->p.out_channels;
      part.with(Work::kWeights, piece->has_new_filters ? weights : 0);
      for (int unit = 0; unit < Work::kUnitCount; ++unit) {
        sum.amounts[unit] += images * part.amounts[unit];
      }
    }
    return sum;
  }

  static RowCounts rows(const Params& p) {
    const Window& w = p.window;
    return w.batches == 1 ? RowCounts{w.y.input, w.y.output} : RowCounts{};
  }
  static Part narrow(Params& p, Part rows) {
    const int32_t first = narrow_transposed_axis(p.window.y, rows);
    return {first, p.window.y.input};
  }

  MIDGE_NOINLINE static void run(const Params& p, const Value* input, const Weight* weights,
                                 const Sum* bias, const void* table, Value* output, void* scratch) {
    PieceCursor<Value> cursor(p);
    const Window& w = cursor.window();
    Image image = {p,
                   w,
                   input,
                   weights,
                   bias,
                   static_cast<const char*>(table),
                   static_cast<size_t>(block_table_bytes(p, cursor)),
                   output,
                   static_cast<char*>(scratch)};
    for (int32_t batch = 0; batch < w.batches; ++batch, cursor.restart()) {
      while (const Piece* piece = cursor.next()) convolve_piece(image, *piece);
      image.input += w.y.input * w.x.input * p.in_channels;
      image.output += w.y.output * w.x.output * p.out_channels;
    }
  }

 private:
  using Piece = TransposedPiece<Value>;

  struct Image {
    const Params& p;
    const Window& window;  // As the cursor sees it.
    const Value* input;
    const Weight* weights;
    const Sum* bias;
    const char* table;
    size_t block_table_bytes;
    Value* output;
    char* scratch;
  };

  // Offsets in scratch.
  struct Layout {
    MIDGE_NOINLINE explicit Layout(const Params& p)
        : multipliers(after(0, int64_t{p.depth()} * p.out_channels * int64_t{sizeof(Weight)})),
          table(after(multipliers,
                      kFoldsWeights ? p.multiplier_count() * int64_t{sizeof(Multiplier)} : 0)),
          output(after(table, kFoldsWeights ? Kernel::table_bytes(p) : 0)),
          scratch(
              after(output, p.window.output_pixels() * p.out_channels * int64_t{sizeof(Value)})) {}

    static int64_t after(int64_t start, int64_t bytes) {
      return (start + bytes + kScratchAlignment - 1) & -kScratchAlignment;
    }

    int64_t multipliers;
    int64_t table;
    int64_t output;
    int64_t scratch;
  };

  MIDGE_NOINLINE static void convolve_piece(const Image& image, const Piece& piece) {
    const Layout at(piece.p);
    char* const scratch = image.scratch;
    const Sum* const bias = image.bias != nullptr ? image.bias + piece.first_channel : nullptr;
    if (piece.has_new_filters) {
      gather_filters(image.window, piece, image.weights, scratch);
      if constexpr (kFoldsWeights) pack_piece(image.p, image.table, piece, bias, at, scratch);
    }
    Kernel::run(
        piece.p, image.input + piece.input_row * image.window.x.input * piece.p.in_channels,
        reinterpret_cast<const Weight*>(scratch), bias,
        kFoldsWeights ? scratch + at.table : image.table + piece.block * image.block_table_bytes,
        reinterpret_cast<Value*>(scratch + at.output), scratch + at.scratch);
    scatter(image, piece, scratch + at.output);
  }

  MIDGE_NOINLINE static void scatter(const Image& image, const Piece& piece, const char* from) {
    const Window& w = image.window;
    const int32_t channels = image.p.out_channels;
    const size_t step = sizeof(Value) * channels;
    const size_t bytes = sizeof(Value) * piece.p.out_channels;
    const int32_t columns = piece.p.window.x.output;
    Value* const to =
        image.output + (piece.row * w.x.output + piece.column) * channels + piece.first_channel;
    Mover::copy(reinterpret_cast<char*>(to), from, bytes, {columns, step * w.x.stride, bytes},
                {piece.p.window.y.output, step * w.y.stride * w.x.output, bytes * columns});
  }

  // Every phase has a tap, none starts past the first input, and the last output reads something.
  static bool has_taps_everywhere(const WindowAxis& axis) {
    return axis.input > 0 && axis.padding <= axis.kernel - axis.stride &&
           axis.output + axis.padding <= int64_t{axis.input - 1} * axis.stride + axis.kernel;
  }

  static int64_t block_table_bytes(const Params& p, const PieceCursor<Value>& cursor) {
    Params some = p;
    some.out_channels = cursor.channels_of(0).count;
    return (Kernel::table_bytes(some) + 7) & -8;
  }

  // The constants of the channels from `first` on.
  static Constants from_channel(const Params& p, Constants constants, int32_t first) {
    const auto skip = [](const void* array, size_t bytes) -> const void* {
      return array != nullptr ? static_cast<const char*>(array) + bytes : nullptr;
    };
    if (constants.known) {
      constants.weights = skip(constants.weights, sizeof(Weight) * first * p.depth());
      constants.biases = skip(constants.biases, sizeof(Sum) * first);
    }
    if (!p.per_channel) return constants;
    constants.weight_scales = skip(constants.weight_scales, sizeof(float) * first);
    if (constants.multipliers != nullptr) constants.multipliers += first;
    return constants;
  }

  MIDGE_NOINLINE static void gather_filters(const Window& w, const Piece& piece,
                                            const Weight* weights, char* to) {
    const Params& p = piece.p;
    const size_t tap_bytes = p.in_channels * sizeof(Weight);
    const Repeat filters = {p.out_channels, tap_bytes * p.window.taps(), tap_bytes * w.taps()};
    const char* const first =
        reinterpret_cast<const char*>(weights) + piece.first_channel * filters.from_step;
    for (int32_t y = p.window.y.kernel; y-- > 0;) {
      for (int32_t x = p.window.x.kernel; x-- > 0; to += tap_bytes) {
        const int32_t tap =
            (piece.row_tap + y * w.y.stride) * w.x.kernel + piece.column_tap + x * w.x.stride;
        Mover::copy(to, first + tap * tap_bytes, tap_bytes, filters, {1, 0, 0});
      }
    }
  }

  MIDGE_NOINLINE static void pack_piece(const Params& p, const void* table, const Piece& piece,
                                        const Sum* bias, const Layout& at, char* scratch) {
    auto* const multipliers = reinterpret_cast<Multiplier*>(scratch + at.multipliers);
    Constants constants = {true, scratch, bias, nullptr, 0, 0, -31, multipliers};
    for (int32_t c = 0; c < piece.p.multiplier_count(); ++c) {
      multipliers[c] = MultiplierTable(table, p.multiplier_count())[piece.first_channel + c];
      constants.max_shift = greater(constants.max_shift, multipliers[c].shift);
    }
    Kernel::pack(piece.p, constants, scratch + at.table);
  }
};

MIDGE_HEADER_OF(TableForEachPiece, TableAtLoad, TransposedConv)

}  // namespace midge::drivers
