"""Programs written for TFLM build against midge::tflm and give the peers' answers."""

import pytest

from tests.cases import ROOT
from tests.integration.commands import run
from tests.tflm.run_cases import failure

MODELS = ROOT / "tests/models"
INCLUDE = ROOT / "device/tflm/include"
FLAGS = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-I", INCLUDE]
CASES = ["keyword_int8", "permute_int8", "residual_float32", "resource_variable", "stateful_lstm"]


def check_syntax(source):
    flags = ["-std=c++11", "-fsyntax-only", *FLAGS, "-I", ROOT / "device"]
    run("g++", *flags, "-xc++", "-", stdin=source)


@pytest.mark.parametrize("case", CASES)
def test_a_board_that_finds_its_arena_by_trial(case):
    assert failure("tflm_camera_board", MODELS / case) is None


@pytest.mark.parametrize("misalignment", [0, 1, 6])
@pytest.mark.parametrize("case", [*CASES, "cnn_dynamic_range", "while_gru"])
def test_a_sketch_with_all_operators(case, misalignment):
    assert failure("tflm_sketch", MODELS / case, 64 * 1024, misalignment) is None


def test_a_sketch_that_ignores_a_failure_is_told_why():
    problem = failure("tflm_sketch", MODELS / "flex_sinh", 64 * 1024, 0)
    assert problem.startswith("exits with 1")
    assert "FlexSinh" in problem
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


@pytest.mark.parametrize("header", ["micro_interpreter.h", "micro_mutable_op_resolver.h"])
def test_the_headers_bring_in_the_cpp_library(header):
    source = f"""#include "tensorflow/lite/micro/{header}"
        std::unique_ptr<std::vector<std::string>> words;
        void scale(float* values, char* text) {{
          assert(values);
          std::fill_n(values, 2, std::sqrt(std::numeric_limits<float>::max()));
          std::printf("%zu", std::strlen(text));
        }}"""
    check_syntax(source)


def test_the_headers_leave_an_arduino_cores_macros_as_they_are():
    check_syntax(f"""#include "{ROOT}/tests/tflm/arduino_core/Arduino.h"
        #include "tensorflow/lite/micro/micro_interpreter.h"
        #include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
        #include "tensorflow/lite/micro/micro_utils.h"
        static_assert(max(1, min(2.5, 3)) == 2.5, "");""")


def test_a_program_can_have_the_real_flatbuffers_too():
    source = """#include "tensorflow/lite/schema/schema_generated.h"
        namespace flatbuffers {
        template <class T, class Size = int> struct Vector { Size real; };
        struct Verifier { Vector<char> real; };
        }
        int real(flatbuffers::Verifier verifier) { return verifier.real.real; }
        unsigned count(const tflite::Model* model) { return model->subgraphs()->size(); }"""
    check_syntax(source)


@pytest.mark.parametrize("program", ["tflm_old_port", "tflm_old_port_with_header"])
def test_an_older_debug_log_gets_the_text(midge, program):
    lines = run(midge.with_name(program), MODELS / "keyword_int8/model.tflite").splitlines()
    assert "  resolver.AddConv2D();  // CONV_2D" in lines
    assert lines[-2:] == ["Status 1", "100%"]
