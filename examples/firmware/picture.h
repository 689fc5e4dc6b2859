#pragma once

// The ink in a pixel of a handwritten digit, from 0 to 1.
static inline float ink(int pixel) {
  static const char kPicture[] =
      "00179500"
      "00774920"
      "01820920"
      "00026930"
      "00079950"
      "00037100"
      "00065000"
      "00192000";
  return (kPicture[pixel] - '0') / 9.0f;
}
