// The pieces of a loaded model's state. TFLM's API reaches them one by one.
#pragma once

#include <stdint.h>
#include <string.h>

#include "midge/interpreter.h"

namespace midge {

// It points only into the arena and the model, so it can outlive the interpreter.
class StateList {
 public:
  StateList() = default;
  explicit StateList(const Interpreter& net)
      : addresses_(net.loaded_.addresses),
        first_(net.loaded_.selected ? net.loaded_.first_state : Ref()) {}

  // Null past the last.
  StateHeader* first() const { return addresses_.at<StateHeader>(first_); }
  StateHeader* next(const StateHeader& piece) const {
    return addresses_.at<StateHeader>(piece.next);
  }

  // Null unless the piece is a resource variable with a name.
  const char* variable_name(const StateHeader& piece) const {
    return piece.owner.region() == Region::kModel ? addresses_.at<const char>(piece.owner)
                                                  : nullptr;
  }

  static uint8_t* data(StateHeader& piece) { return reinterpret_cast<uint8_t*>(&piece + 1); }
  // State is padded to whole words.
  static void reset(StateHeader& piece) {
    for (uint32_t at = 0; at < piece.bytes; at += 4) memcpy(data(piece) + at, &piece.pattern, 4);
  }

 private:
  AddressMap addresses_ = {};
  Ref first_;
};

}  // namespace midge
