#include "execution/engine.h"

#include "execution/firmware_engine.h"
#include "execution/local_engine.h"

namespace midge::host {

std::unique_ptr<Engine> make_engine(const Job& job) {
  if (job.target->emulated()) return std::make_unique<FirmwareEngine>(job);
  return std::make_unique<LocalEngine>(job);
}

}  // namespace midge::host
