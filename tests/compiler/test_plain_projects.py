"""Generated code in projects whose flags are not ours, as source and as an archive."""

import subprocess

import pytest

from tests.compiler.test_generated_code import CHIPS, MODELS, generate, run, sources
from tests.integration import cortex_m4

MAIN = """
#include "net/net.h"
_Alignas(16) static uint8_t arena[NET_ARENA_BYTES];
int main(void) { return net_self_test(arena); }
"""
CLANG = ["clang", "--target=arm-none-eabi", "-isystem", "/usr/lib/arm-none-eabi/include"]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


@pytest.fixture
def main(tmp_path):
    (tmp_path / "main.c").write_text(MAIN)
    return tmp_path / "main.c"


def attempt(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def compile_command(midge, folder, target, *flags):
    model = MODELS / "keyword_int8/model.tflite"
    return [midge, "compile", model, "--target", target, "-o", folder, *flags]


def run_on_cortex_m4(tmp_path, *arguments):
    """Links as a C project does. The emulator's status is that of main()."""
    board = [cortex_m4.BOARD / "startup.c", "--specs=rdimon.specs"]
    layout = "-Wl,--undefined=vectors,--section-start=.vectors=0"
    run("arm-none-eabi-gcc", *board, layout, *arguments, "-lm", "-o", tmp_path / "firmware.elf")
    cortex_m4.emulate(tmp_path / "firmware.elf")


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=pytest.mark.cross)])
def test_an_unoptimised_shared_library_needs_only_the_c_library(midge, main, tmp_path, compiler):
    folder = generate(midge, "residual_int8", tmp_path / "net")
    library = tmp_path / "libnet.so"
    flags = [*WARNINGS, "-O0", "-fPIC", "-shared", "-Wl,--no-undefined,-z,text"]
    run(compiler, *flags, *sources(folder), "-lm", "-o", library)
    run(compiler, main, library, "-o", tmp_path / "program")
    run(tmp_path / "program")


@pytest.mark.cross
@pytest.mark.parametrize("flags", [["-O0"], ["-O0", "-fPIC"], ["-O2", "-fPIC"]], ids="".join)
def test_a_c_project_for_a_chip_links_no_unwinder(midge, main, tmp_path, flags):
    folder = generate(midge, "residual_int8", tmp_path / "net", "net", "cortex-m4")
    run_on_cortex_m4(tmp_path, *cortex_m4.FLAGS, *WARNINGS, *flags, main, *sources(folder))
    assert "_Unwind" not in run("arm-none-eabi-nm", tmp_path / "firmware.elf")


@pytest.mark.cross
@pytest.mark.parametrize("target", CHIPS)
def test_clang_refers_to_no_cpp_library(midge, tmp_path, target):
    folder = generate(midge, "residual_int8", tmp_path / "net", "net", target)
    run(*CLANG, *CHIPS[target], *WARNINGS, "-O0", "-fPIC", "-c", *sources(folder), cwd=tmp_path)
    needed = run("arm-none-eabi-nm", "--undefined-only", *tmp_path.glob("*.o"))
    assert "net_invoke" in needed
    assert [name for name in needed.split() if name.startswith(("_Z", "__gxx", "__cxa"))] == []


@pytest.mark.parametrize(
    ("target", "flag", "advice"),
    [
        ("generic", "-std=gnu++11", "--archive"),
        ("cortex-m4", "-std=gnu++11", "--archive"),
        ("cortex-m0plus", "-std=gnu++14", "-mcpu=cortex-m0plus"),
        ("cortex-m4", "-std=gnu++17", "-mcpu=cortex-m4"),
        ("cortex-m55", "-std=gnu++17", "-mcpu=cortex-m55 -mfloat-abi=hard"),
        ("rv32imc", "-std=gnu++17", "-march=rv32imc"),
        ("esp32s3", "-std=gnu++17", "CONFIG_IDF_TARGET_ESP32S3"),
    ],
)
def test_a_wrong_flag_gets_one_error_that_names_it(midge, tmp_path, target, flag, advice):
    folder = generate(midge, "residual_int8", tmp_path / "net", "net", target)
    done = attempt("g++", flag, "-fsyntax-only", *sources(folder))
    (message,) = [line for line in done.stderr.splitlines() if ": error: " in line]
    assert advice in message
    assert "warning" not in done.stderr


@pytest.mark.cross
def test_there_is_an_archive_for_each_float_abi(midge, main, tmp_path):
    folder = generate(midge, "while_gru", tmp_path / "net", "net", "cortex-m4", "--archive")
    for place, abi in ("", "soft"), ("fpv4-sp-d16-softfp", "softfp"), ("fpv4-sp-d16-hard", "hard"):
        flags = ["-mcpu=cortex-m4", "-mthumb", "-mfpu=fpv4-sp-d16", f"-mfloat-abi={abi}"]
        run_on_cortex_m4(tmp_path, *flags, main, folder / "cortex-m4" / place / "libnet.a")


def test_an_archive_follows_the_rule_for_outputs(midge, main, tmp_path):
    command = compile_command(midge, tmp_path / "net", "host", "--kernels=portable")
    archive = tmp_path / "net/host/libnet.a"
    run(*command, "--archive")
    run(*command, "--archive")
    run("gcc", main, archive, "-lm", "-o", tmp_path / "program")
    run(tmp_path / "program")

    run(*command)
    assert not archive.exists(), "it would link with the old weights"

    run("ar", "rcs", archive, main)
    theirs = archive.read_bytes()
    run(*command)
    assert "did not write it" in attempt(*command, "--archive").stderr
    assert archive.read_bytes() == theirs


def test_only_an_archive_needs_a_compiler(midge, tmp_path):
    command = compile_command(midge, tmp_path / "net", "cortex-m4")
    no_tools = {"PATH": str(tmp_path)}  # And no home folder, where an IDE would keep some.
    done = attempt(*command, "--archive", env=no_tools)
    assert done.returncode == 1
    assert "apt install gcc-arm-none-eabi" in done.stderr
    assert not (tmp_path / "net").exists()
    run(*command, "--format=arduino", env=no_tools)
