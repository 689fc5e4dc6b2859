"""No kernel gives Clang the occasion for a fixed-point VCVT, which it can encode wrongly."""

import re

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

FLAGS = [
    *("--target=arm-none-eabi", "-mcpu=cortex-m55", "-mfloat-abi=hard", "-std=c++17", "-O2"),
    *("-isystem", "/usr/lib/arm-none-eabi/include", f"-I{ROOT / 'device'}"),
]
FIXED_POINT_CONVERSION = r"vcvt\S+\s+q\d, q\d, \S+"
PLAIN_LOOP = """
void scale(const int* input, float* __restrict output) {
  for (int i = 0; i < 1000; ++i) output[i] = static_cast<float>(input[i]) / 256;
}
"""
# As in generated code, the compiler sees the scale. Clang 14 and 22 both got this one wrong.
DEQUANTIZE = """
#include "midge/kernels/elementwise/quantize.h"
#include "midge/kernels/elementwise/unary.h"
void scale(const int8_t* input, float* __restrict output) {
  midge::Unary<midge::Dequantize<int8_t>>::run({1000, {1.0F / 16, -128}}, input, output);
}
"""


@pytest.mark.cross
@pytest.mark.parametrize("clang", ["clang", "clang-22"])
def test_a_constant_scale_stays_a_multiplication(clang):
    def conversions(source):
        assembly = run(clang, *FLAGS, "-S", "-xc++", "-", "-o", "-", stdin=source)
        return re.findall(FIXED_POINT_CONVERSION, assembly)

    assert conversions(PLAIN_LOOP)
    assert not conversions(DEQUANTIZE)
