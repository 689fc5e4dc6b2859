#pragma once

#include "execution/engine.h"
#include "midge/session.h"

namespace midge::host {

// Runs a job with the interpreter, in this process.
class LocalEngine final : public Engine {
 public:
  explicit LocalEngine(const Job& job) : session_(job.model_bytes(), job.session_options()) {}

  Results run(const Batch& batch, const Progress& progress) override;

 private:
  void invoke(const Request& request, Results& results);

  Session session_;
};

}  // namespace midge::host
