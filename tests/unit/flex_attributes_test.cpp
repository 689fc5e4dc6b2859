#include "midge/model/flex_attributes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

namespace midge {
namespace {

using namespace std::string_literals;

std::string field(int number, const std::string& bytes) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

std::string attribute(const std::string& name, const std::string& value) {
  return field(5, field(1, name) + field(2, value));
}

// A FlexBuffer vector of "Op" and the node.
std::string options_with(const std::string& node) {
  const auto size = static_cast<char>(node.size());
  return "\2Op\0"s + size + node + "\0\2"s + static_cast<char>(size + 6) +
         static_cast<char>(size + 3) + "\x14\x14\4\x28\1";
}

FlexAttributes attributes_in(const std::string& options) {
  return FlexAttributes(
      {reinterpret_cast<const uint8_t*>(options.data()), static_cast<uint32_t>(options.size())});
}

TEST(FlexAttributes, ReadsEachKindOfValue) {
  const std::string options = options_with(
      field(2, "Op") + attribute("n", "\x18\xff\xff\xff\xff\xff\xff\xff\xff\xff\1") +
      attribute("zero", "\x18\0"s) + attribute("big", "\x18\x80\x80\x80\x80\x10") +
      attribute("on", "\x28\1") + attribute("T", "\x30\3") + attribute("pad", field(2, "SAME")));
  const FlexAttributes attributes = attributes_in(options);
  EXPECT_FALSE(attributes.is_damaged());
  EXPECT_EQ(attributes.integer("n"), -1);
  EXPECT_EQ(attributes.integer("zero", 7), 0);
  EXPECT_EQ(attributes.integer("zer", 7), 7);
  EXPECT_EQ(attributes.integer("pad", 7), 7);
  EXPECT_EQ(attributes.integer("big"), INT32_MAX);
  EXPECT_TRUE(attributes.flag("on"));
  EXPECT_EQ(attributes.type("T"), Type::kInt32);
  EXPECT_EQ(attributes.type("U"), Type::kUnknown);
  EXPECT_TRUE(attributes.text_is("pad", "SAME"));
  EXPECT_FALSE(attributes.text_is("pad", "SAME_", "SAME_"));
  EXPECT_TRUE(attributes.text_is("format", "NDHWC", "NDHWC"));
}

TEST(FlexAttributes, ReadsListsPackedOrNot) {
  const std::string options =
      options_with(attribute("k", field(1, field(3, "\1\xac\2") + "\x18\5\x18\6")));
  int32_t values[3] = {};
  EXPECT_EQ(attributes_in(options).integers("k", values), 4);
  EXPECT_THAT(values, testing::ElementsAre(1, 300, 5));
  EXPECT_EQ(attributes_in(options).integers("other", values), 0);
}

TEST(FlexAttributes, NoticesDamageAtEachDepth) {
  EXPECT_TRUE(attributes_in("").is_damaged());
  for (const std::string& node : {"\x2a\x7f"s, field(5, "\x0a\x09k"), attribute("k", "\x18\x80"),
                                  attribute("k", field(1, field(3, "\x80")))}) {
    EXPECT_TRUE(attributes_in(options_with(node)).is_damaged());
  }
}

}  // namespace
}  // namespace midge
