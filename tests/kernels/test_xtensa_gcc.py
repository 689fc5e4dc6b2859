"""The Xtensa kernels suit the compiler that users have, which is not the boards' Clang."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

# As in Espressif's GCC, int32_t is a long.
GCC = [
    *("xtensa-lx106-elf-g++", "-mabi=windowed", "-std=gnu++20", "-fno-exceptions", "-S"),
    *("-U__INT32_TYPE__", "-D__INT32_TYPE__=long", "-U__UINT32_TYPE__"),
    *("-D__UINT32_TYPE__=unsigned long", "-Wall", "-Wextra", "-Werror"),
    *("-isystem", "/usr/lib/xtensa-lx106-elf/include", f"-I{ROOT / 'device'}"),
]
EVERY_VARIANT = """
#include "midge/kernels/targets/variants.h"
using namespace midge;
template <class Portable> void keep(void* volatile& sink) {
  visit_variants<Portable>(kBuiltIsas, [&](auto tag) {
    sink = reinterpret_cast<void*>(decltype(tag)::Is::run);
    return false;
  });
}
void keep_all(void* volatile& sink) {
  keep<Conv<ConvInt8>>(sink);
  keep<Depthwise<ConvInt8>>(sink);
  keep<Binary<QuantizedAdd<int8_t, 1>>>(sink);
  keep<MaxPool<int8_t>>(sink);
  keep<AveragePool<int8_t>>(sink);
}
"""


@pytest.mark.cross
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("chip", ["ESP32", "ESP32S3", "ESP32S2"])
def test_gcc_has_registers_for_the_kernels_that_sdkconfig_picks(tmp_path, chip, level):
    (tmp_path / "sdkconfig.h").write_text(f"#define CONFIG_IDF_TARGET_{chip} 1\n")
    assembly = run(*GCC, level, f"-I{tmp_path}", "-xc++", "-", "-o", "-", stdin=EVERY_VARIANT)
    assert "retw" in assembly
    assert ("loopnez" in assembly) == (chip != "ESP32S2")
