"""No command loses a file that it did not write, or leaves an old result among new ones."""

import shutil
import subprocess

import numpy as np
import pytest

from tests.cli.test_targets import M4, MODEL

COMPILE = "compile", MODEL, "--target", "generic", "-o", "net"


def contents(shell):
    return {path: path.read_bytes() for path in shell.folder.rglob("*") if path.is_file()}


def refuses(shell, *words):
    before = contents(shell)
    message = shell.fails(*words)
    assert contents(shell) == before
    return message


def run_words(shell, outputs):
    x = shell.write("x.npy", np.ones(2, "f4"))
    return "run", shell.echo_model([2], inputs=outputs), "-i", *[x] * outputs, "-o", "out"


@pytest.mark.parametrize(
    "words", [["bench", *M4, "--firmware"], ["inspect", "--html"], ["embed", "-o"]], ids=str
)
def test_the_model_is_not_replaced(shell, words):
    shutil.copy(MODEL, shell.folder / "model.tflite")
    (shell.folder / "link").symlink_to("model.tflite")
    for name in ("model.tflite", "link"):
        assert f"{name} would be replaced" in refuses(shell, *words, name, "model.tflite")


def test_one_command_does_not_replace_the_file_of_another(shell):
    shell.succeeds("embed", MODEL, "-o", "net/net.h")
    assert "net.h would be" in refuses(shell, "inspect", "net/net.h", "--html", "net/net.h")
    assert "net.h would be" in refuses(shell, *COMPILE)


@pytest.mark.cross
def test_only_the_firmware_that_bench_kept_is_replaced(shell):
    words = "bench", MODEL, *M4, "--compiled", "--firmware"
    shell.succeeds(*words, "kept.elf")
    shell.succeeds(*words, "kept.elf")
    subprocess.run(["arm-none-eabi-objcopy", "kept.elf", "own.elf"], cwd=shell.folder, check=True)
    assert "own.elf would be replaced" in refuses(shell, *words, "own.elf")


def test_a_users_file_among_the_runtimes_headers_is_kept(shell):
    header = next(name for name in shell.json(*COMPILE)["files"] if name.startswith("midge/"))
    shell.write(f"net/{header}", "// Mine\n")
    assert f"{header} would be replaced" in refuses(shell, *COMPILE)


def test_two_models_share_a_folder(shell):
    shell.succeeds(*COMPILE, "--name", "first")
    other = "compile", shell.echo_model([2]), *COMPILE[2:], "--name"
    shell.succeeds(*other, "second")
    shell.succeeds(*other, "second")
    for command in (["-S", "net", "-B", "build"], ["--build", "build"]):
        subprocess.run(["cmake", *command], cwd=shell.folder, check=True, capture_output=True)
    assert {path.name for path in shell.folder.glob("build/*.a")} == {"libfirst.a", "libsecond.a"}

    assert "same macros" in refuses(shell, *other, "First")
    source = shell.folder / "net/first.cpp"
    source.write_text(source.read_text().replace("midge compile ", "midge compile 9", 1))
    assert "another version" in refuses(shell, *other, "second")


def test_an_earlier_runs_outputs_do_not_stay(shell):
    shell.succeeds(*run_words(shell, 3))
    (shell.folder / "out/output_2.npy").rename(shell.folder / "out/output_2_golden.npy")
    shell.succeeds(*run_words(shell, 1))
    names = {path.name for path in shell.folder.glob("out/*")}
    assert names == {"output_0.npy", "output_2_golden.npy"}


@pytest.mark.parametrize("name", ["output_0.npy", "output_1.npy"])
def test_a_users_array_is_neither_replaced_nor_left_to_pass_for_a_result(shell, name):
    shell.write(f"out/{name}", np.zeros(2, "f4"))
    assert name in refuses(shell, *run_words(shell, 1))


def test_an_output_that_is_now_an_input_is_kept(shell):
    shell.succeeds(*run_words(shell, 1))
    words = "run", "echo.tflite", "-i", "out/output_0.npy", "-o", "out"
    assert "is an input" in refuses(shell, *words)


@pytest.mark.parametrize("rank", range(7))
def test_an_array_is_known_again_whatever_its_headers_length(shell, rank):
    x = shell.write("x.npy", np.ones([2] * rank, "f4"))
    for _ in range(2):
        assert shell.output(shell.echo_model([2] * rank), "-i", x).shape == (2,) * rank
    assert (shell.folder / "out/output_0.npy").read_bytes().index(b"}\n") % 64 == 62
