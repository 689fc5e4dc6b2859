#pragma once

#include "emulator/executable.h"
#include "execution/engine.h"
#include "execution/outline.h"

namespace midge::host {

// Runs a job as a program that is built for its target.
class FirmwareEngine final : public Engine {
 public:
  explicit FirmwareEngine(const Job& job);

  Results run(const Batch& batch, const Progress& progress) override;

 private:
  Outline outline_;
  Executable firmware_;
};

}  // namespace midge::host
