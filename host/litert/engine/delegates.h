#pragma once

#include <memory>
#include <optional>

#include "midge/delegate.h"

namespace midge::litert {

// The number of threads that it asks for, if TfLiteXNNPackDelegateCreate() made the delegate.
std::optional<int> xnnpack_threads(const TfLiteDelegate* delegate);

// Any other, for a session. Throws host::LibraryError if it is null or opaque.
std::shared_ptr<host::Delegate> delegate_for_session(TfLiteDelegate* delegate);

}  // namespace midge::litert
