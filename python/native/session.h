#pragma once

#include <nanobind/nanobind.h>

namespace midge::python {

// Session and Delegate. A Session is for one thread at a time: _engine.py holds the lock.
void bind_session(nanobind::module_& module);

}  // namespace midge::python
