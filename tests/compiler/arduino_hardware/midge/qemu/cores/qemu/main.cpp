#include "Arduino.h"

// Each reading is 250 later than the last, so that a test knows what a sketch should print.
unsigned long micros() {
  static unsigned long now = 0;
  return now += 250;
}

int main() {
  setup();
  loop();
}
