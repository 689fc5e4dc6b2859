// Claims nodes as plugins of each age do, and exits with the number of claims that were misread.
#include "session/plugin/replace_call.h"

namespace {

namespace abi = midge::host::abi;

TfLiteDelegate delegate;
TfLiteIntArray nodes;
abi::ReplaceCall received;

TfLiteDelegate* delegate_of(TfLiteContext* /*context*/) { return &delegate; }

TfLiteStatus receive(TfLiteContext* /*context*/, const abi::ReplaceCall& call) {
  received = call;
  return kTfLiteOk;
}

TfLiteStatus invoke(TfLiteContext* /*context*/, TfLiteNode* /*node*/) { return kTfLiteOk; }

template <int kPointers>
struct Grown {
  TfLiteRegistration_V1 common;
  void* added[kPointers];
};

template <class Registration>
int misreads(int version) {
  using Replace =
      TfLiteStatus (*)(TfLiteContext*, Registration, const TfLiteIntArray*, TfLiteDelegate*);
  const TfLiteRegistration_V1 common = {nullptr, nullptr, nullptr, invoke,
                                        nullptr, 0,       "name",  version};
  Registration registration = {};
  __builtin_memcpy(&registration, &common, sizeof common);
  // As through a pointer from another library, so that the call is not seen through.
  void (*volatile callback)() =
      reinterpret_cast<void (*)()>(abi::replace_callback<receive, delegate_of>());
  received = {};
  reinterpret_cast<Replace>(callback)(nullptr, registration, &nodes, &delegate);
  const bool is_right = received.nodes == &nodes && received.delegate == &delegate &&
                        received.registration.invoke == invoke &&
                        received.registration.version == version;
  return is_right ? 0 : 1;
}

}  // namespace

int main() {
  return misreads<TfLiteRegistration_V1>(1) + misreads<Grown<1>>(2) + misreads<Grown<2>>(3) +
         misreads<TfLiteRegistration>(4);
}
