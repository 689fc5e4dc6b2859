"""A command that fails or is stopped leaves things as they were."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest

from tests import cases

MODEL = cases.ROOT / "tests/models/keyword_int8/model.tflite"
INPUT = MODEL.with_name("input_0.npy")
SIGNALS = [
    signal.SIGINT,  # Wine turns it into Ctrl-C.
    *(pytest.param(number, marks=pytest.mark.posix) for number in (signal.SIGTERM, signal.SIGHUP)),
]

# Each command that writes, without the path that it writes to.
WRITERS = {
    "run": ["-i", INPUT, "-o"],
    "compile": ["--target", "generic", "-o"],
    "extract": ["-o"],
    "embed": ["-o"],
    "inspect": ["--html"],
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def start(shell, words, prepare):
    return subprocess.Popen(
        [shell.midge, *words],
        cwd=shell.folder,
        preexec_fn=prepare,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.posix
@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_changes_nothing(shell, command):
    def allow_only_tiny_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    words = [command, MODEL, *WRITERS[command]]
    shell.succeeds(*words, "old")
    before = contents(shell.folder)
    for path in ("old", "new/nested/out"):
        process = start(shell, [*words, path], allow_only_tiny_files)
        assert f"cannot write {path}" in process.communicate()[1]
        assert process.returncode == 1
        assert contents(shell.folder) == before


def paused_while_writing(shell, number, disposition):
    """Starts a command that writes many files, and pauses it when it has begun to."""
    count = 300
    model, x = shell.echo_model([1], inputs=count), shell.write("x.npy", np.ones(1, "f4"))
    out = shell.folder / shell.write("out/mine.txt", "mine")
    words = ["run", model, "-o", "out", "-i", *[x] * count]
    for _ in range(20):
        process = start(shell, words, lambda: signal.signal(number, disposition))
        while process.poll() is None and len(list(out.parent.iterdir())) == 1:
            pass
        process.send_signal(signal.SIGSTOP)
        if process.returncode is None:
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        if 1 < len(list(out.parent.iterdir())) < count:
            return process
        # It got too far before this process had its turn.
        process.send_signal(signal.SIGCONT)
        process.communicate()
        for path in out.parent.glob("*.npy"):
            path.unlink()
    pytest.fail("the command was never caught writing")


@pytest.mark.parametrize("number", SIGNALS, ids=lambda number: number.name)
def test_an_interrupted_command_removes_only_its_own_files(shell, number):
    process = paused_while_writing(shell, number, signal.SIG_DFL)
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)
    assert (process.communicate()[1], process.returncode) == ("", 130)
    assert contents(shell.folder / "out") == {shell.folder / "out/mine.txt": b"mine"}


def test_an_ignored_signal_stays_ignored(shell):
    process = paused_while_writing(shell, signal.SIGHUP, signal.SIG_IGN)
    process.send_signal(signal.SIGHUP)
    process.send_signal(signal.SIGCONT)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert np.load(shell.folder / "out/output_299.npy") == 1
