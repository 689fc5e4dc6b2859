// Claims nodes as plugins of each age do, and exits with the number of claims that were misread.
#include "session/plugin/replace_call.h"

namespace {

namespace abi = midge::host::abi;

abi::Delegate delegate;
abi::IntArray nodes;
abi::ReplaceCall received;

abi::Delegate* delegate_of(abi::Context* /*context*/) { return &delegate; }

abi::Status receive(abi::Context* /*context*/, const abi::ReplaceCall& call) {
  received = call;
  return abi::Status::kOk;
}

abi::Status invoke(abi::Context* /*context*/, abi::Node* /*node*/) { return abi::Status::kOk; }

template <int kPointers>
struct Grown {
  abi::Registration common;
  void* added[kPointers];
};

template <class Registration>
int misreads(int version) {
  using Replace =
      abi::Status (*)(abi::Context*, Registration, const abi::IntArray*, abi::Delegate*);
  const abi::Registration common = {nullptr, nullptr, nullptr, invoke, nullptr, 0, "name", version};
  Registration registration = {};
  __builtin_memcpy(&registration, &common, sizeof common);
  // As through a pointer from another library, so that the call is not seen through.
  void (*volatile callback)() = abi::replace_callback<receive, delegate_of>();
  received = {};
  reinterpret_cast<Replace>(callback)(nullptr, registration, &nodes, &delegate);
  const bool is_right = received.nodes == &nodes && received.delegate == &delegate &&
                        received.registration.invoke == invoke &&
                        received.registration.version == version;
  return is_right ? 0 : 1;
}

}  // namespace

int main() {
  return misreads<abi::Registration>(1) + misreads<Grown<1>>(2) + misreads<Grown<2>>(3) +
         misreads<abi::FullRegistration>(4);
}
