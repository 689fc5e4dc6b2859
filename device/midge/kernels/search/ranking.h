// Taking the best of many scores, one at a time.
#pragma once

#include <stdint.h>

#include "midge/kernels/core/kernel.h"

namespace midge {

// A binary heap of indices, in memory that the caller supplies. `score(index)` orders them, and of
// equal scores the lower index comes first.
template <class Score>
class Ranking {
 public:
  Ranking(int32_t* memory, Score score) : heap_(memory), score_(score) {}

  bool empty() const { return size_ == 0; }

  void add(int32_t index) {
    int32_t at = size_++;
    for (; at > 0 && beats(index, heap_[(at - 1) / 2]); at = (at - 1) / 2)
      heap_[at] = heap_[(at - 1) / 2];
    heap_[at] = index;
  }

  int32_t take_best() {
    const int32_t best = heap_[0];
    const int32_t moved = heap_[--size_];
    int32_t at = 0;
    for (int32_t child = 1; child < size_; at = child, child = 2 * at + 1) {
      if (child + 1 < size_ && beats(heap_[child + 1], heap_[child])) ++child;
      if (!beats(heap_[child], moved)) break;
      heap_[at] = heap_[child];
    }
    heap_[at] = moved;
    return best;
  }

 private:
  bool beats(int32_t a, int32_t b) const {
    const auto first = score_(a);
    const auto second = score_(b);
    return first > second || (!(second > first) && a < b);
  }

  int32_t* heap_;
  Score score_;
  int32_t size_ = 0;
};

// Clang's default, C++14, cannot deduce a class's template arguments.
template <class Score>
Ranking<Score> make_ranking(int32_t* memory, Score score) {
  return {memory, score};
}

// The k greatest values of each row, in descending order. The scratch has an int32 for each column.
template <class T, class Index>
struct TopK {
  struct Params {
    int32_t rows;
    int32_t columns;
    int32_t k;
    MIDGE_FIELDS(rows, columns, k)
  };

  static void run(const Params& p, const T* input, T* values, Index* indices, int32_t* scratch) {
    for (int32_t row = 0; row < p.rows; ++row, input += p.columns) {
      auto ranking = make_ranking(scratch, [input](int32_t i) { return input[i]; });
      for (int32_t i = 0; i < p.columns; ++i) ranking.add(i);
      for (int32_t i = 0; i < p.k; ++i) {
        const int32_t best = ranking.take_best();
        *values++ = input[best];
        *indices++ = static_cast<Index>(best);
      }
    }
  }
};

MIDGE_HEADER_OF(TopK)

}  // namespace midge
