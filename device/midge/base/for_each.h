#pragma once

// MIDGE_FOR_EACH(F, a, b, x, y) is F(a, b, x) F(a, b, y), for up to thirteen items.
// clang-format off
#define MIDGE_EXPAND(x) x
#define MIDGE_EACH_1(F, a, b, x) F(a, b, x)
#define MIDGE_EACH_2(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_1(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_3(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_2(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_4(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_3(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_5(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_4(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_6(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_5(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_7(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_6(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_8(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_7(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_9(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_8(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_10(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_9(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_11(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_10(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_12(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_11(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_13(F, a, b, x, ...) F(a, b, x) MIDGE_EXPAND(MIDGE_EACH_12(F, a, b, __VA_ARGS__))
#define MIDGE_EACH_PICK(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, n, ...) MIDGE_EACH_##n
#define MIDGE_FOR_EACH(F, a, b, ...) MIDGE_EXPAND( \
    MIDGE_EXPAND(MIDGE_EACH_PICK(__VA_ARGS__, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))(F, a, b, __VA_ARGS__))
// clang-format on
