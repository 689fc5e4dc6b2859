"""A signature that midge cannot run does not stop the others."""

import json

import numpy as np

from tests.python import models


def finish(shell, *words):
    process = shell.start(*words)
    output, errors = process.communicate()
    return process.returncode, output, errors


def test_the_main_graph_runs_and_the_rest_is_named(shell):
    model = shell.write("model.tflite", models.trainable())
    x = shell.write("x.npy", models.ONES)
    status, _, note = finish(shell, "run", model, "-i", x, "-o", "out")
    assert status == 0
    assert "cannot run: train, save." in note
    assert np.load(shell.folder / "out/output_0.npy").tolist() == [[1, 2, 3, 4]]
    for command in (["inspect"], ["embed"], ["compile", "--target", "generic", "-o", "net"]):
        assert finish(shell, *command, model)[0] == 0
    assert "FlexReluGrad" in shell.fails("run", model, "-i", x, "--signature", "train")


def test_check_says_what_firmware_must_do(shell):
    report = shell.json("check", shell.write("model.tflite", models.trainable()))
    assert "Options::signature" in json.dumps(report)


def test_the_flag_is_named_if_the_main_graph_cannot_run(shell):
    model = shell.write("model.tflite", models.trainable(["train", "infer", "save"]))
    assert "--signature can choose one that can: infer." in shell.fails("inspect", model)
