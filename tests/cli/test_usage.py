import re

import pytest

from tests.cases import ROOT

COMMANDS = re.findall(r"MIDGE_COMMAND\((\w+)\)", (ROOT / "host/cli/commands.def").read_text())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(shell, command):
    assert command in shell.succeeds("--help")
    assert f"Examples:\n  midge {command} " in shell.succeeds(command, "--help")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(shell, command):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    options = re.findall(r"^  (?:-\w,)?(--[\w-]+)", shell.succeeds(command, "--help"), re.M)
    assert [option for option in options if option not in manual] == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], "the commands are run, "),
        (["rnu"], "'rnu' is no command; the commands are run, "),
        (["run"], "MODEL is required"),
        (["run", "--lables"], "--labels"),
        (["run", "echo.tflite", "--target", "m4"], "cortex-m0plus, cortex-m4"),
        (["run", "echo.tflite", "--kernels", "fast"], "tuned, packed, portable"),
        (["run", "echo.tflite", "--range", "255"], "0,255"),
        (["run", "echo.tflite", "--hop", "20ms"], "'20ms' is not a number"),
        (["bench", "echo.tflite", "--firmware", "out.elf"], "--target cortex-m4"),
    ],
)
def test_wrong_usage_is_told_the_right_one(shell, words, expected):
    shell.echo_model([1])
    assert expected in shell.fails(*words, status=2)
