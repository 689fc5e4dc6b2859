#include "message.h"

#include <string.h>

#include "tensorflow/lite/micro/micro_log.h"

namespace midge::tflm {

void LineBuffer::write(void* buffer, const char* text) {
  while (*text != '\0') static_cast<LineBuffer*>(buffer)->put(*text++);
}

void LineBuffer::put(char letter) {
  line_[length_++] = letter;
  if (letter == '\n') return send(length_ - 1);
  if (length_ < sizeof(line_)) return;
  // Logs cut long lines short, so they are broken here.
  size_t space = length_ - 1;
  while (space > 0 && line_[space] != ' ') --space;
  send(space > 0 ? space : length_ - 1);
}

// Also drops the space or line end that follows.
void LineBuffer::send(size_t count) {
  const char after = line_[count];
  line_[count] = '\0';
  const char* line = line_;  // Where va_list is a char*, line_ would pick the other Report().
  if (reporter_ != nullptr) {
    reporter_->Report("%s", line);
  } else {
    MicroPrintf("%s", line);
  }
  line_[count] = after;
  if (after == ' ' || after == '\n') ++count;
  length_ -= count;
  memmove(line_, line_ + count, length_);
}

}  // namespace midge::tflm
