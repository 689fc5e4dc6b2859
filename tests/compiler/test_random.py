"""Generated code draws the interpreter's random numbers, for every seed."""

import numpy as np

import midge as package
from tests.compiler.test_generated_code import STRICT, generate, run, sources
from tests.python import models


def test_a_seed_gives_the_interpreters_sequence(midge, tmp_path):
    (tmp_path / "model.tflite").write_bytes(models.noise())
    folder = generate(midge, tmp_path / "model.tflite", tmp_path / "net")
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "net/net.h"
        _Alignas(16) static uint8_t arena[NET_ARENA_BYTES];
        int main(void) {
          net_init(arena);
          for (int turn = 0; turn < 4; ++turn) {
            if (turn == 2) net_seed(arena, 0x123456789);
            net_invoke(arena);
            printf("%.9g %.9g ", net_output_0(arena)[4], net_output_1(arena)[4]);
          }
        }""")
    run("gcc", *STRICT, tmp_path / "main.c", *sources(folder), "-lm", "-o", tmp_path / "program")
    model, expected = package.load(models.noise()), []
    for turn in range(4):
        if turn == 2:
            model.seed(0x123456789)
        expected += [values[4] for values in model().values()]
    assert np.float32(run(tmp_path / "program").split()).tolist() == expected
    assert len(set(expected)) == 8
