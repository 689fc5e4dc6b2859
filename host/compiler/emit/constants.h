#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "program/program.h"

namespace midge::host {

// The arrays that generated code reads. They go in a C file of their own, which compiles much
// faster than C++ would. Equal arrays are stored once.
class ConstantPool {
 public:
  ConstantPool(const Program& program, std::string prefix)
      : program_(program), prefix_(std::move(prefix)) {}

  // The name of the array that holds a constant as elements of `type`.
  std::string name_of(const ProgramMemory& constant, Type type, const std::string& user);

  const std::string& declarations() const { return declarations_; }
  const std::string& definitions() const { return definitions_; }

 private:
  const Program& program_;
  std::string prefix_;
  std::map<std::pair<Type, std::string_view>, std::string> names_;
  std::string declarations_;
  std::string definitions_;
};

}  // namespace midge::host
