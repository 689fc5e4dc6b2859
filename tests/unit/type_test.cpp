#include "midge/types/type.h"

#include <gtest/gtest.h>

namespace midge {
namespace {

template <class T>
void expect_type(const char* name) {
  EXPECT_STREQ(type_name(TypeOf<T>::kValue), name);
  EXPECT_EQ(type_bits(TypeOf<T>::kValue), static_cast<int>(8 * sizeof(T))) << name;
}

TEST(Type, AgreesWithTheCppTypes) {
  expect_type<bool>("bool");
  expect_type<int8_t>("int8");
  expect_type<int16_t>("int16");
  expect_type<int32_t>("int32");
  expect_type<int64_t>("int64");
  expect_type<uint8_t>("uint8");
  expect_type<uint16_t>("uint16");
  expect_type<uint32_t>("uint32");
  expect_type<uint64_t>("uint64");
  expect_type<float>("float32");
  expect_type<double>("float64");
}

TEST(Type, ANumberFromANewerSchemaHasANameAndNoSize) {
  const auto newer = static_cast<Type>(100);
  EXPECT_STRNE(type_name(newer), "");
  EXPECT_EQ(type_bits(newer), 0);
}

}  // namespace
}  // namespace midge
