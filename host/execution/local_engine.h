#pragma once

#include "analysis/session.h"
#include "execution/engine.h"

namespace midge::host {

// Runs a job with the interpreter, in this process.
class LocalEngine final : public Engine {
 public:
  explicit LocalEngine(const Job& job) : session_(job.model_bytes(), LoadOptions(job).get()) {}

  Results run(const Batch& batch, const Progress& progress) override;

 private:
  void invoke(const Request& request, Results& results);

  Session session_;
};

}  // namespace midge::host
