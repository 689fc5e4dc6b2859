#pragma once

#include "midge/kernels/reduce/pool.h"
#include "program/program.h"

namespace midge::host {

namespace detail {
template <class T, class Visit>
bool visit_pool_of(const ProgramStep& step, Visit& visit) {
  if (step.is<AveragePool<T>>()) return visit(Tag<AveragePool<T>>(), Tag<T>()), true;
  if (step.is<MaxPool<T>>()) return visit(Tag<MaxPool<T>>(), Tag<T>()), true;
  return false;
}
}  // namespace detail

// If the step is a portable average or max pool, calls visit(Tag<Kernel>(), Tag<Value>()).
template <class Visit>
bool visit_pool(const ProgramStep& step, Visit visit) {
  return detail::visit_pool_of<int8_t>(step, visit) || detail::visit_pool_of<float>(step, visit) ||
         detail::visit_pool_of<uint8_t>(step, visit) || detail::visit_pool_of<int16_t>(step, visit);
}

}  // namespace midge::host
