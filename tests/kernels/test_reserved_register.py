"""A build that reserves r9 gets kernels without it. The sweeps check that they are right."""

import re

import pytest

from tests.cases import ROOT
from tests.integration.commands import run

pytestmark = pytest.mark.cross

COMPILERS = {
    "gcc": "arm-none-eabi-gcc",
    "clang": "clang --target=arm-none-eabi -isystem /usr/lib/arm-none-eabi/include",
}
CHIPS = ["cortex-m0plus", "cortex-m4 -mfloat-abi=hard", "cortex-m55 -mfloat-abi=hard"]
EVERY_ASSEMBLY_KERNEL = """
#include "midge/kernels/targets/variants.h"
using namespace midge;
template <class... Portable> void keep() {
  (visit_variants<Portable>(kBuiltIsas, [](auto tag) {
    using Variant = typename decltype(tag)::Is;
    if constexpr (Variant::kIsa != Isa::kScalar) asm volatile("" : : "r"(&Variant::run));
    return false;
  }), ...);
}
template void keep<Conv<ConvInt8>, Conv<ConvUint8>, Conv<ConvInt16>, Depthwise<ConvInt8>,
                   Depthwise<ConvUint8>, Depthwise<ConvInt16>, Binary<QuantizedAdd<int8_t>>,
                   MaxPool<int8_t>, AveragePool<int8_t>, Softmax8<int8_t>>();
"""


def instructions(tmp_path, compiler, chip, *flags):
    target = [*COMPILERS[compiler].split(), "-mthumb", *f"-mcpu={chip}".split(), *flags]
    options = ["-std=c++17", "-O1", "-fno-exceptions", "-Wall", "-Werror", "-I", ROOT / "device"]
    run(
        *target, *options, "-c", "-xc++", "-", "-o", tmp_path / "all.o", stdin=EVERY_ASSEMBLY_KERNEL
    )
    return run("arm-none-eabi-objdump", "-d", "-Mreg-names-std", tmp_path / "all.o")


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("compiler", COMPILERS)
def test_no_instruction_names_it(tmp_path, compiler, chip):
    code = instructions(tmp_path, compiler, chip, "-ffixed-r9")
    assert re.search(r"\br10\b", code)
    assert not re.findall(r".*\br9\b.*", code)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_dsp_loops_have_it_otherwise(tmp_path, compiler):
    """They find out by which register the compiler gives them, so a compiler could hide it."""
    code = instructions(tmp_path, compiler, CHIPS[1], "-munaligned-access")
    assert re.search(r"ldr\S*\s+r9, .*\n(.*\tldr.*\n){4}.*\tsxtb16", code)
