// Apart from the rest of the Interpreter, so that the messages are linked only if they are wanted.
#include "midge/interpreter.h"
#include "midge/loader/load.h"

namespace midge {

void Interpreter::explain(void (*write)(void* context, const char* text), void* context) const {
  explain_error(loaded_, write, context);
}

void Interpreter::explain(void (*write)(const char* text)) const {
  using Write = void (*)(const char*);
  explain([](void* context, const char* text) { (*static_cast<Write*>(context))(text); }, &write);
}

}  // namespace midge
