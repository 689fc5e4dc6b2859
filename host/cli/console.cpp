#include "cli/console.h"

#include <initializer_list>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace midge::host {

#ifdef _WIN32

void use_binary_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

// _isatty() would say yes for NUL too.
bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
}

#else

void use_binary_streams() {}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

#endif

}  // namespace midge::host

#ifdef __MINGW32__
// Windows's shells leave *.png to the program, and this has the start-up code expand it.
extern "C" {
int _dowildcard = -1;
}
#endif
