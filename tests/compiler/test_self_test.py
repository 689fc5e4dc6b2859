"""net_self_test() passes where the code is right, and only there."""

import re

import numpy as np
import pytest

from tests.cli.test_bounded_rows import nonzero
from tests.compiler.test_generated_code import STRICT, generate, run, sources
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

MAIN = """
#include <stdio.h>
#include <string.h>
#include "net.h"
_Alignas(16) static uint8_t arena[NET_ARENA_BYTES];
int main(void) {
  memset(arena, 0x55, sizeof arena);
  printf("%d", net_self_test(arena + 1) == -1 ? net_self_test(arena) : 99);
  return 0;
}
"""


@pytest.fixture
def compiled(midge, tmp_path):
    def compiled(model, target="generic"):
        if isinstance(model, bytes):
            (tmp_path / "model.tflite").write_bytes(model)
            model = tmp_path / "model.tflite"
        folder = generate(midge, model, tmp_path / "net", "net", target)
        (folder / "main.c").write_text(MAIN)
        return folder

    return compiled


def result(folder):
    run("gcc", *STRICT, f"-I{folder}", *sources(folder), "-lm", "-o", folder / "program")
    return int(run(folder / "program"))


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count == 1
    path.write_text(text)


def one_layer(name, *inputs, output):
    """Each input is a constant array, or the type and shape of one of the model's inputs."""
    b = Builder()
    tensors = [b.tensor(x[0], shape=x[1]) if isinstance(x, tuple) else x for x in inputs]
    b.main.inputs = [t for t, x in zip(tensors, inputs, strict=True) if isinstance(x, tuple)]
    b.main.outputs = [b.op(name, tensors, b.tensor(output[0], shape=output[1]))]
    return serialize(b)


@pytest.mark.parametrize("model", ["keyword_int8", "cnn_dynamic_range", "while_gru"])
def test_it_passes_until_the_last_layer_is_left_out(compiled, model):
    folder = compiled(model)
    assert result(folder) == 0
    edit(folder / "net.cpp", r"(?s)(int run_steps.*\n  )(layer_\w+\()", r"\1if (false) \2")
    assert result(folder) == 1


def test_it_notices_state_that_is_not_carried(compiled):
    folder = compiled("stateful_lstm")
    assert result(folder) == 0
    edit(folder / "net.cpp", r"int net_invoke\(void\* arena\) \{", r"\g<0> net_init(arena);")
    assert result(folder) == 1


def test_it_compares_the_number_of_rows(compiled):
    folder = compiled(nonzero())
    assert result(folder) == 0
    edit(folder / "net.cpp", r"(net_output_1_rows\(void\* arena\) \{\s*return)", r"\1 1 +")
    assert result(folder) == 1


def test_the_end_of_a_large_output_is_compared_in_few_constants(compiled):
    folder = compiled(one_layer("LOG", ("float32", [9001]), output=("float32", [9001])))
    assert (folder / "net_self_test.cpp").stat().st_size < 25_000
    assert result(folder) == 0  # Half of its values are NaN.
    edit(
        folder / "net.cpp",
        r"(int net_invoke\(void\* arena\) \{\s*)return (.*);",
        r"\1\2; const_cast<float*>(net_output_0(arena))[9000] = -99; return 0;",
    )
    assert result(folder) == 1


TABLE = np.arange(3, dtype=np.int32) + 5
INTEGERS = "int32", [40]


@pytest.mark.parametrize(("name", "first"), [("GATHER", TABLE), ("FLOOR_DIV", INTEGERS)])
def test_it_finds_integers_that_the_model_takes(compiled, name, first):
    assert result(compiled(one_layer(name, first, INTEGERS, output=INTEGERS))) == 0


def test_a_model_that_takes_none_of_its_inputs_does_not_pass(compiled):
    b = Builder()
    x = b.tensor("int32", shape=[4])
    index = b.op("SUB", [x, [1000]], b.like(x, [4]))
    b.main.inputs, b.main.outputs = [x], [b.op("GATHER", [TABLE, index], b.like(x, [4]))]
    folder = compiled(serialize(b))
    assert result(folder) == -2
    assert "refused every input" in (folder / "net_self_test.cpp").read_text()


def test_it_is_linked_only_if_it_is_called(compiled):
    folder = compiled("keyword_int8")
    edit(folder / "main.c", r"net_self_test(.*)net_self_test", r"net_init\1net_invoke")
    program = folder / "program"
    run("gcc", f"-I{folder}", *sources(folder), "-Wl,--gc-sections", "-lm", "-o", program)
    symbols = run("nm", program)
    assert "net_invoke" in symbols
    assert "self_test" not in symbols


@pytest.mark.cross
@pytest.mark.parametrize("model", ["residual_int8", "residual_float32"])
@pytest.mark.parametrize("target", ["esp32", "esp32s3", "cortex-m55"])
def test_it_passes_on_the_boards(midge, compiled, target, model):
    folder = compiled(model, target)
    assert run(midge.with_name("board_runner"), target, "-I", folder, *sources(folder)) == "0"
