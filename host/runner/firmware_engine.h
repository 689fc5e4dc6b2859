#pragma once

#include "runner/emulator/executable.h"
#include "runner/engine.h"
#include "runner/outline.h"

namespace midge::host {

// Runs a job as a program that is built for its target.
class FirmwareEngine final : public Engine {
 public:
  FirmwareEngine(const Job& job, const Outline& outline, Metering metering);

  Results run(const Batch& batch, const Progress& progress) override;

 private:
  const Outline& outline_;
  bool metered_;
  Executable firmware_;
};

}  // namespace midge::host
