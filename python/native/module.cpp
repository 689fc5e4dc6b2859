// midge._native, which is private to the package. python/midge/_native.pyi describes it.
#include <nanobind/nanobind.h>

#include <exception>
#include <stdexcept>

#include "midge/delegate.h"
#include "model_file.h"
#include "session.h"

namespace midge::python {
namespace {

// The types are those that LiteRT raises. Messages quote names from models, which may hold
// anything.
void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](PyObject* type, const std::exception& error) {
    PyErr_SetObject(type, to_text(error.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const host::LibraryError& error) {
    raise(PyExc_OSError, error);
  } catch (const host::DeviceError& error) {
    raise(PyExc_ValueError, error);
  } catch (const host::Error& error) {
    raise(PyExc_RuntimeError, error);
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  }
}

}  // namespace
}  // namespace midge::python

NB_MODULE(_native, module) {
  // Daemon threads and notebooks keep objects alive past the end, through no fault of theirs.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(midge::python::raise_in_python);
  module.attr("VERSION") = MIDGE_VERSION;
  midge::python::bind_model_file(module);
  midge::python::bind_session(module);
}
