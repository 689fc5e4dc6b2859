// Tests that run on a board: TEST, the EXPECT_ and ASSERT_ checks, and TF_LITE_MICRO_TESTS_MAIN.
#pragma once

#include <string.h>

#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/system_setup.h"

namespace midge {
namespace tflm {

class BoardTest {
 public:
  BoardTest(const char* name, void (*body)()) : name_(name), body_(body) {
    BoardTest** link = &first();
    while (*link != nullptr) link = &(*link)->next_;
    *link = this;
  }

  static bool check(bool holds, const char* claim, const char* file, int line) {
    if (holds) return true;
    MicroPrintf("%s:%d: expected %s", file, line, claim);
    ++failures();
    return false;
  }

  static bool is_near(double a, double b, double epsilon) {
    return a == b || (a > b ? a - b : b - a) <= epsilon;
  }

  // TFLM's scripts look for the last line.
  static int run_all() {
    for (const BoardTest* test = first(); test != nullptr; test = test->next_) {
      const int before = failures();
      test->body_();
      MicroPrintf("%s %s", test->name_, failures() == before ? "passed" : "FAILED");
    }
    MicroPrintf("~~~%s~~~", failures() == 0 ? "ALL TESTS PASSED" : "SOME TESTS FAILED");
    return failures() == 0 ? kTfLiteOk : kTfLiteError;
  }

 private:
  static BoardTest*& first() {
    static BoardTest* test = nullptr;
    return test;
  }
  static int& failures() {
    static int count = 0;
    return count;
  }

  const char* name_;
  void (*body_)();
  BoardTest* next_ = nullptr;
};

}  // namespace tflm
}  // namespace midge

namespace tflite {
inline void InitializeTest() { InitializeTarget(); }
}  // namespace tflite

#define TEST(suite, name)                                                                  \
  static void suite##_##name();                                                            \
  static ::midge::tflm::BoardTest suite##_##name##_test(#suite "." #name, suite##_##name); \
  static void suite##_##name()

#define RUN_ALL_TESTS() ::midge::tflm::BoardTest::run_all()
#define TF_LITE_MICRO_TESTS_MAIN \
  int main() {                   \
    ::tflite::InitializeTest();  \
    return RUN_ALL_TESTS();      \
  }

#define MIDGE_TFLM_EXPECT(claim) \
  ::midge::tflm::BoardTest::check(static_cast<bool>(claim), #claim, __FILE__, __LINE__)
#define MIDGE_TFLM_ASSERT(claim)           \
  do {                                     \
    if (!MIDGE_TFLM_EXPECT(claim)) return; \
  } while (false)

#define EXPECT_TRUE(x) MIDGE_TFLM_EXPECT(x)
#define EXPECT_FALSE(x) MIDGE_TFLM_EXPECT(!(x))
#define EXPECT_EQ(a, b) MIDGE_TFLM_EXPECT((a) == (b))
#define EXPECT_NE(a, b) MIDGE_TFLM_EXPECT((a) != (b))
#define EXPECT_LT(a, b) MIDGE_TFLM_EXPECT((a) < (b))
#define EXPECT_LE(a, b) MIDGE_TFLM_EXPECT((a) <= (b))
#define EXPECT_GT(a, b) MIDGE_TFLM_EXPECT((a) > (b))
#define EXPECT_GE(a, b) MIDGE_TFLM_EXPECT((a) >= (b))
#define EXPECT_STREQ(a, b) MIDGE_TFLM_EXPECT(strcmp(a, b) == 0)
#define EXPECT_NEAR(a, b, epsilon) \
  MIDGE_TFLM_EXPECT(::midge::tflm::BoardTest::is_near(a, b, epsilon))

#define ASSERT_TRUE(x) MIDGE_TFLM_ASSERT(x)
#define ASSERT_FALSE(x) MIDGE_TFLM_ASSERT(!(x))
#define ASSERT_EQ(a, b) MIDGE_TFLM_ASSERT((a) == (b))
#define ASSERT_NE(a, b) MIDGE_TFLM_ASSERT((a) != (b))
#define ASSERT_LT(a, b) MIDGE_TFLM_ASSERT((a) < (b))
#define ASSERT_LE(a, b) MIDGE_TFLM_ASSERT((a) <= (b))
#define ASSERT_GT(a, b) MIDGE_TFLM_ASSERT((a) > (b))
#define ASSERT_GE(a, b) MIDGE_TFLM_ASSERT((a) >= (b))
#define ASSERT_STREQ(a, b) MIDGE_TFLM_ASSERT(strcmp(a, b) == 0)
#define ASSERT_NEAR(a, b, epsilon) \
  MIDGE_TFLM_ASSERT(::midge::tflm::BoardTest::is_near(a, b, epsilon))
