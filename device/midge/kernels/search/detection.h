// Choosing boxes: the best is kept, those that overlap it too much are dropped, and so on.
#pragma once

#include <math.h>
#include <stdint.h>

#include "midge/base/memory.h"
#include "midge/base/numeric.h"
#include "midge/kernels/math/real.h"
#include "midge/kernels/search/ranking.h"

namespace midge {

struct Box {
  float top;
  float left;
  float bottom;
  float right;

  // From two opposite corners, in either order.
  static Box at(const float* boxes, int32_t index) {
    const auto box = load_unaligned<Box>(boxes, index);
    return {lesser(box.top, box.bottom), lesser(box.left, box.right), greater(box.top, box.bottom),
            greater(box.left, box.right)};
  }

  float area() const { return (bottom - top) * (right - left); }

  // Intersection over union.
  float overlap(const Box& other) const {
    if (area() <= 0 || other.area() <= 0) return 0;
    const float height = greater(lesser(bottom, other.bottom) - greater(top, other.top), 0.0F);
    const float width = greater(lesser(right, other.right) - greater(left, other.left), 0.0F);
    return height * width / (area() + other.area() - height * width);
  }
};

// With a sigma above 0, an overlap below the threshold lowers a box's score. Unused places of the
// outputs are 0. `rows` is told how many of the places were wanted. It, `sigma` and `kept_scores`
// may be absent.
struct SuppressBoxes {
  struct Params {
    int32_t boxes;
    int32_t most;  // The length of the outputs.
    MIDGE_FIELDS(boxes, most)
  };

  struct Candidate {
    float score;
    int32_t compared;  // With this many of the kept boxes.
  };
  static constexpr int64_t scratch_bytes(int32_t boxes) {
    return boxes * int64_t{sizeof(int32_t) + sizeof(Candidate)};
  }

  static void run(const Params& p, const float* boxes, const float* scores, const int32_t* wanted,
                  const float* max_overlap, const float* min_score, const float* sigma,
                  int32_t* kept, float* kept_scores, int32_t* kept_count, int32_t* rows,
                  int32_t* scratch) {
    auto* candidates = reinterpret_cast<Candidate*>(scratch + p.boxes);
    auto ranking = make_ranking(scratch, [candidates](int32_t i) { return candidates[i].score; });
    for (int32_t i = 0; i < p.boxes; ++i) {
      candidates[i] = {scores[i], 0};
      if (scores[i] > *min_score) ranking.add(i);
    }
    const float decay = sigma != nullptr && *sigma > 0 ? -0.5F / *sigma : 0;

    int32_t count = 0;
    while (count < lesser(*wanted, p.most) && !ranking.empty()) {
      const int32_t index = ranking.take_top();
      Candidate& candidate = candidates[index];
      const float before = candidate.score;
      bool survives = true;
      for (int32_t i = count - 1; i >= candidate.compared && survives; --i) {
        const float overlap = Box::at(boxes, index).overlap(Box::at(boxes, kept[i]));
        if (decay != 0) candidate.score *= real::exp(decay * overlap * overlap);
        survives = !(overlap >= *max_overlap) && candidate.score > *min_score;
      }
      candidate.compared = count;
      if (survives && candidate.score != before) {
        ranking.add(index);
      } else if (survives) {
        kept[count++] = index;
      }
    }
    *kept_count = count;
    if (rows != nullptr) *rows = clamp<int32_t>(*wanted, 0, p.most);
    for (int32_t i = 0; i < p.most; ++i) {
      if (i >= count) kept[i] = 0;
      if (kept_scores != nullptr) kept_scores[i] = i < count ? candidates[kept[i]].score : 0;
    }
  }
};

// How to read a float or 8-bit tensor as real values.
struct Reals {
  enum Storage : uint8_t { kFloat, kSigned, kUnsigned };
  Storage storage;
  int32_t zero_point;
  float scale;
  MIDGE_FIELDS(storage, zero_point, scale)

  float at(const void* values, int32_t index) const {
    if (storage == kFloat) return load_unaligned<float>(values, index);
    const int32_t stored = storage == kSigned ? load_unaligned<int8_t>(values, index)
                                              : load_unaligned<uint8_t>(values, index);
    return static_cast<float>(stored - zero_point) * integer_factor(scale);
  }
};

// The end of an SSD detector. A box is only decoded from its anchor when its turn comes, so the
// scratch stays small. Unused places of the outputs are 0.
struct DecodeDetections {
  struct Params {
    Reals encodings;
    Reals scores;
    Reals anchors;
    int32_t boxes;
    int32_t encoding_length;  // The centre and the size come first.
    int32_t classes;
    int32_t background;  // 1 if a score for no class comes before each box's others.
    int32_t most;
    int32_t places;         // In the outputs, for each detection.
    int32_t most_of_class;  // 0 to let all classes compete, each box with its best score.
    float min_score;
    float max_overlap;
    float scales[4];  // y, x, height, width.
    MIDGE_FIELDS(encodings, scores, anchors, boxes, encoding_length, classes, background, most,
                 places, most_of_class, min_score, max_overlap, scales)
  };

  static constexpr int64_t scratch_bytes(const Params& p) {
    return 4 * (int64_t{2} * p.boxes + p.classes + int64_t{4} * p.most);
  }

  static void run(const Params& p, const void* encodings, const void* scores, const void* anchors,
                  float* out_boxes, float* out_classes, float* out_scores, float* out_count,
                  int32_t* scratch) {
    for (int32_t i = 0; i < p.most * p.places; ++i)
      Results{out_boxes, out_classes, out_scores}.set(i, {}, 0, 0);
    Search search = {p, encodings, scores, anchors, {out_boxes, out_classes, out_scores}, scratch};
    *out_count =
        static_cast<float>(p.most_of_class > 0 ? search.class_by_class() : search.all_at_once());
  }

 private:
  struct Results {
    float* boxes;
    float* classes;
    float* scores;

    void set(int32_t place, Box box, float label, float score) const {
      store_unaligned(boxes + 4 * place, box);
      classes[place] = label;
      scores[place] = score;
    }
  };

  struct Search {
    const Params& p;
    const void* encodings;
    const void* scores;
    const void* anchors;
    Results results;
    int32_t* scratch;  // A heap of boxes, their scores, a heap of classes, and the kept boxes.

    float* box_scores() const { return reinterpret_cast<float*>(scratch + p.boxes); }
    int32_t* class_heap() const { return scratch + 2 * p.boxes; }
    Box* kept() const { return reinterpret_cast<Box*>(class_heap() + p.classes); }

    float score(int32_t box, int32_t label) const {
      return p.scores.at(scores, box * (p.background + p.classes) + p.background + label);
    }

    Box decode(int32_t box) const {
      float centre[2];
      float half[2];
      for (int32_t axis = 0; axis < 2; ++axis) {
        const float size = p.anchors.at(anchors, 4 * box + 2 + axis);
        const int32_t at = box * p.encoding_length + axis;
        centre[axis] = p.encodings.at(encodings, at) / p.scales[axis] * size +
                       p.anchors.at(anchors, 4 * box + axis);
        half[axis] =
            0.5F * real::exp(p.encodings.at(encodings, at + 2) / p.scales[2 + axis]) * size;
      }
      return {centre[0] - half[0], centre[1] - half[1], centre[0] + half[0], centre[1] + half[1]};
    }

    // Calls keep(box, its corners) for up to `most` boxes, the best of box_scores() first.
    template <class Keep>
    void suppress(int32_t most, Keep keep) const {
      auto ranking = make_ranking(scratch, [this](int32_t box) { return box_scores()[box]; });
      for (int32_t box = 0; box < p.boxes; ++box) {
        if (box_scores()[box] >= p.min_score) ranking.add(box);
      }
      for (int32_t count = 0; count < most && !ranking.empty();) {
        const int32_t box = ranking.take_top();
        const Box corners = decode(box);
        int32_t passed = 0;
        while (passed < count && !(corners.overlap(kept()[passed]) > p.max_overlap)) ++passed;
        if (passed < count) continue;
        kept()[count++] = corners;
        keep(box, corners);
      }
    }

    int32_t all_at_once() const {
      for (int32_t box = 0; box < p.boxes; ++box) {
        float best = score(box, 0);
        for (int32_t label = 1; label < p.classes; ++label) best = greater(best, score(box, label));
        box_scores()[box] = best;
      }
      int32_t count = 0;
      suppress(p.most, [&](int32_t box, Box corners) {
        auto labels = make_ranking(class_heap(), [&](int32_t label) { return score(box, label); });
        for (int32_t label = 0; label < p.classes; ++label) labels.add(label);
        for (int32_t i = 0; i < lesser(p.places, p.classes); ++i) {
          const int32_t label = labels.take_top();
          results.set(count * p.places + i, corners, static_cast<float>(label), score(box, label));
        }
        ++count;
      });
      return count;
    }

    // The results are kept sorted as each class adds to them.
    int32_t class_by_class() const {
      int32_t count = 0;
      for (int32_t label = 0; label < p.classes; ++label) {
        for (int32_t box = 0; box < p.boxes; ++box) box_scores()[box] = score(box, label);
        suppress(lesser(p.most_of_class, p.most), [&](int32_t box, Box corners) {
          int32_t place = count;
          count = lesser(count + 1, p.most);
          for (; place > 0 && results.scores[place - 1] < box_scores()[box]; --place) {
            if (place == p.most) continue;
            results.set(place, load_unaligned<Box>(results.boxes, place - 1),
                        results.classes[place - 1], results.scores[place - 1]);
          }
          if (place < p.most)
            results.set(place, corners, static_cast<float>(label), box_scores()[box]);
        });
      }
      return count;
    }
  };
};

MIDGE_HEADER_OF(SuppressBoxes, DecodeDetections)

}  // namespace midge
