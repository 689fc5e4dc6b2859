#pragma once

#include "analysis/program.h"
#include "midge/kernels/reduce/pool.h"

namespace midge::host {

namespace detail {
template <class T, class Visit>
bool visit_pool_of(const Call& call, Visit& visit) {
  if (call.is<AveragePool<T>>()) return visit(Tag<AveragePool<T>>(), Tag<T>()), true;
  if (call.is<MaxPool<T>>()) return visit(Tag<MaxPool<T>>(), Tag<T>()), true;
  return false;
}
}  // namespace detail

// If the call is a portable average or max pool, calls visit(Tag<Kernel>(), Tag<Value>()).
template <class Visit>
bool visit_pool(const Call& call, Visit visit) {
  return detail::visit_pool_of<int8_t>(call, visit) || detail::visit_pool_of<float>(call, visit) ||
         detail::visit_pool_of<uint8_t>(call, visit) || detail::visit_pool_of<int16_t>(call, visit);
}

}  // namespace midge::host
