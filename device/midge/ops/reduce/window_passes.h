// A window over any number of axes, as passes over one or two at a time. That is right for whatever
// can be reduced in any order, and for a mean too, since the taps inside the input form a box.
#pragma once

#include <stdint.h>

#include "midge/kernels/reduce/pool.h"
#include "midge/loader/node.h"
#include "midge/ops/common/tuned.h"

namespace midge {

// Over images of `channels` values a pixel, which stand for the axes after those of the pass.
struct WindowPass {
  Window window;
  int32_t channels;
  Memory from;
  Memory to;
};

// Goes from the outermost axis inwards, so that the first passes, which have the most to read, have
// many channels to work on at once.
class WindowPasses {
 public:
  // `axes` has a window for each axis of `output`, which is defined and not empty.
  WindowPasses(Node& node, const WindowAxis* axes, Memory input, Operand output);

  bool is_done() const { return is_done_; }
  // The axis that the next pass starts with.
  WindowAxis next_axis() const { return axis(next_); }
  // How many of the next axes a pool can take in one pass: 0, 1 or 2.
  int axes_for_pool() const;

  // A pass over the next axis, or the next two. The last pass writes the output.
  WindowPass take(int axes);

  // Takes axes_for_pool(), which is not 0.
  template <class Pool, class T>
  Status emit_pool(Clamp<T> clamp) {
    const WindowPass pass = take(axes_for_pool());
    return emit_tuned<Pool>(node_, {pass.window, pass.channels, clamp}, pass.from, pass.to);
  }

 private:
  // Past the last axis, a window that changes nothing.
  WindowAxis axis(int index) const;
  int32_t inputs_from(int index) const;
  void skip_idle_axes();

  Node& node_;
  const WindowAxis* axes_;
  Memory from_;
  Operand output_;
  int next_ = 0;
  bool is_done_ = false;
};

}  // namespace midge
