"""Programs written for TFLM build against midge::tflm and give the peers' answers."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import run
from tests.tflm.run_cases import failure

MODELS = ROOT / "tests/models"
INCLUDE = ROOT / "device/tflm/include"
FLAGS = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-I", INCLUDE]
CASES = ["keyword_int8", "permute_int8", "residual_float32", "resource_variable", "stateful_lstm"]


@pytest.mark.parametrize("case", CASES)
def test_a_board_that_finds_its_arena_by_trial(case):
    assert failure("tflm_camera_board", MODELS / case) is None


@pytest.mark.parametrize("misalignment", [0, 1, 6])
@pytest.mark.parametrize("case", [*CASES, "cnn_dynamic_range", "while_gru"])
def test_a_sketch_with_all_operators(case, misalignment):
    assert failure("tflm_sketch", MODELS / case, 64 * 1024, misalignment) is None


def test_a_sketch_that_ignores_a_failure_is_told_why():
    problem = failure("tflm_sketch", MODELS / "flex_erf", 64 * 1024, 0)
    assert problem.startswith("exits with 1")
    assert "FlexErf" in problem
    assert "resolver.AddCustom()" in problem


@pytest.mark.parametrize("standard", ["c++11", "c++2b"])
@pytest.mark.parametrize(
    "macros", [[], ["-DTF_LITE_STATIC_MEMORY", "-DTF_LITE_STRIP_ERROR_STRINGS"]]
)
def test_the_headers_need_no_cpp_library(standard, macros):
    source = "".join(f'#include "{header}"\n' for header in sorted(INCLUDE.rglob("*.h")))
    flags = [f"-std={standard}", "-nostdinc++", "-fsyntax-only", *FLAGS, *macros]
    run("g++", *flags, "-I", ROOT / "device", "-xc++", "-", stdin=source)


def test_the_frontend_and_the_log_hooks_are_c():
    headers = ["experimental/microfrontend/lib/frontend_util.h", "micro/debug_log.h"]
    headers.append("micro/cortex_m_generic/debug_log_callback.h")
    source = "".join(f'#include "tensorflow/lite/{header}"\n' for header in headers)
    run("gcc", "-std=c99", "-fsyntax-only", *FLAGS, "-xc", "-", stdin=source)
