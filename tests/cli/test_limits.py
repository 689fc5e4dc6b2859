"""Each limit of docs/limits.md gets a clear refusal, which takes little memory."""

import resource
import struct
import subprocess

import numpy as np
import pytest

from tests.cli.test_pictures import RGB, png
from tests.cli.test_recordings import PCM, wav
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

GIB = 1 << 30
ADDRESS_SPACE = 200 << 20


def can_be_confined(shell):
    """ASan reserves terabytes, and Wine gigabytes."""
    return shell.midge.parent.name != "sanitize" and not shell.is_windows


@pytest.fixture
def refusal(shell):
    """Runs the command as under `ulimit -v`, if that is possible."""

    def confine():
        if can_be_confined(shell):
            resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    def run(*words):
        done = subprocess.run(
            [shell.midge, *words], cwd=shell.folder, preexec_fn=confine, capture_output=True
        )
        assert done.returncode == 1, done.stderr
        return (done.stdout + done.stderr).decode()

    return run


@pytest.fixture
def short_of_memory(shell, refusal):
    if not can_be_confined(shell):
        pytest.skip("this build cannot run in a small address space")
    return refusal


def sparse_file(shell, name, start, size):
    with (shell.folder / shell.write(name, start)).open("r+b") as file:
        file.truncate(size)
    return name


def with_input(b, shape=(1,), dtype="float32"):
    b.graph.inputs.append(b.tensor(dtype, None, shape))
    return b.graph.inputs[-1]


def negation(shape):
    b = Builder()
    b.main.outputs = [b.op("NEG", [with_input(b, shape)])]
    return serialize(b)


def composites(depth, calls_each):
    """Each subgraph calls the next. The last does nothing."""
    b = Builder()
    x = with_input(b)
    for _ in range(depth):
        caller = b.graph
        with b.subgraph() as callee:
            inner = with_input(b)
        for _ in range(calls_each):
            x = b.op("STABLEHLO_COMPOSITE", [x], decomposition_subgraph_index=callee)
        caller.outputs = [x]
        b.graph, x = callee, inner
    b.graph.outputs = [x]
    return serialize(b)


def many_subgraphs(count):
    b = Builder()
    for _ in range(count - 1):
        with b.subgraph():
            pass
    b.main.outputs = [with_input(b)]
    return serialize(b)


def many_tensors(count):
    """The list of tensors moves to the end of the file, where its entries are never read."""
    file = bytearray(negation([1]))

    def follow(slot):
        return slot + struct.unpack_from("<I", file, slot)[0]

    def slot_of(table, field):
        vtable = table - struct.unpack_from("<i", file, table)[0]
        return table + struct.unpack_from("<H", file, vtable + 4 + 2 * field)[0]

    main_graph = follow(follow(slot_of(follow(0), 2)) + 4)
    tensors = slot_of(main_graph, 0)
    struct.pack_into("<I", file, tensors, len(file) - tensors)
    return bytes(file) + struct.pack("<I", count) + bytes(4 * count)


def wide_arena():
    b = Builder()
    b.main.outputs = [with_input(b, [GIB // 2], "int8") for _ in range(3)]
    return serialize(b)


MODELS = {
    "8 dimensions": lambda: negation([1] * 9),
    "1073741823 bytes": lambda: negation([1 << 16, 1 << 16]),
    "The model passes midge's limit of 1073741823 bytes": wide_arena,
    "8 nested subgraphs": lambda: composites(depth=9, calls_each=1),
    "1048576 operators": lambda: composites(depth=8, calls_each=8),
    "4096 subgraphs": lambda: many_subgraphs(4097),
    "4194304 tensors": lambda: many_tensors((1 << 22) + 1),
}


@pytest.mark.parametrize("limit", MODELS)
def test_a_model_past_a_limit(shell, refusal, limit):
    assert limit in refusal("inspect", shell.write("m.tflite", MODELS[limit]()))


def test_a_model_at_the_limits(shell):
    for model in negation([1] * 8), composites(depth=8, calls_each=1), many_subgraphs(4096):
        assert shell.json("inspect", shell.write("m.tflite", model))["outputs"][0]["bytes"] == 4


def test_fusing_takes_no_memory_for_each_row(shell, refusal):
    b = Builder()
    x = with_input(b, [1, 5_000_000, 1, 1])
    for _ in range(3):
        x = b.op("MAX_POOL_2D", [x], stride_w=1, stride_h=1, filter_width=1, filter_height=2)
    b.main.outputs = [x]
    flags = ["--target", "generic", "--ram", "1K", "-o", "net"]
    message = refusal("compile", shell.write("m.tflite", serialize(b)), *flags)
    assert "its smallest plan needs an arena of" in message


def test_the_list_of_missing_operators_has_an_end(shell, refusal):
    b = Builder()
    x = with_input(b)
    b.main.outputs = [b.tensor("float32", None, [1]) for _ in range(1025)]
    for number, y in enumerate(b.main.outputs):
        b.custom(f"Own{number:04}", [x], [y])
    message = refusal("inspect", shell.write("m.tflite", serialize(b)))
    assert message.count("a custom operator") == 1024


def test_files_past_their_limits_are_not_read(shell, refusal):
    model = sparse_file(shell, "m.tflite", negation([1]), GIB)
    assert "m.tflite has 1,073,741,824 bytes, and the limit" in refusal("check", model)
    echo = shell.echo_model([1, 2])
    huge = sparse_file(shell, "x.bin", b"", 2 * GIB + 1)
    assert "is 2,147,483,648" in refusal("run", echo, "-i", huge)
    labels = sparse_file(shell, "labels.txt", b"yes\nno\n", (16 << 20) + 1)
    scores = shell.write("x.npy", np.zeros((1, 2), "f4"))
    assert "is 16,777,216" in refusal("run", echo, "-i", scores, "--labels", labels)


def test_inputs_past_their_limits_are_not_decoded(shell, refusal):
    picture = shell.write("x.png", png(RGB, size=(16000, 8001)))
    assert "128 megapixels" in refusal("run", shell.echo_model([1, 2, 4, 3]), "-i", picture)
    recording = shell.write("x.wav", wav(np.resize(PCM, 3601 * 1000), rate=1000))
    assert "60 minutes" in refusal("run", shell.echo_model([1, 160]), "-i", recording)
    table = sparse_file(shell, "x.csv", b"1,2\n" * 1024, (64 << 20) + 1)
    assert "64 MiB" in refusal("run", shell.echo_model([1, 2]), "-i", table)


def test_what_is_within_the_limits_but_not_the_memory(shell, short_of_memory):
    model = shell.write("m.tflite", negation([GIB // 8]))
    assert "bytes of memory" in short_of_memory("bench", model)
    echo = shell.echo_model([1, 2, 4, 3])
    huge = sparse_file(shell, "x.bin", b"", GIB)
    assert "cannot read x.bin: there is no memory" in short_of_memory("run", echo, "-i", huge)
    picture = shell.write("x.png", png(RGB, size=(16000, 8000)))
    assert "out of memory" in short_of_memory("run", echo, "-i", picture)


def test_too_many_invocations_are_refused_before_room_is_made_for_them(shell, refusal):
    endless = shell.write("x.npy", np.zeros((2_000_000_000, 0), "f4"))
    assert "1,000,000 invocations" in refusal("run", shell.echo_model([0]), "-i", endless)
