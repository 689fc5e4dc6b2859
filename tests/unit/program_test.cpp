#include "program/program.h"

#include <gtest/gtest.h>

#include "midge/error.h"

namespace midge::host {
namespace {

TEST(Program, ConstantsTogetherHaveALimit) {
  Program program;
  program.constant_bytes = (uint64_t{2} << 30) - 8;
  const std::vector<int32_t> values = {3, 4};
  EXPECT_EQ(program.values<int32_t>(program.add_constant(values)), values);
  EXPECT_THROW(program.add_constant(std::vector<uint8_t>(1)), Error);
}

}  // namespace
}  // namespace midge::host
