"""A child that is forked while another thread runs the model."""

import multiprocessing
import threading

import numpy as np
import pytest

import midge
from tests.python import models

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def fork_during(call, check):
    """Runs `check` in some children, while a thread repeats `call`."""
    started, stop = threading.Event(), threading.Event()

    def repeat():
        while not stop.is_set():
            started.set()
            call()

    thread = threading.Thread(target=repeat)
    thread.start()
    started.wait()
    try:
        for _ in range(5):
            child = multiprocessing.get_context("fork").Process(target=check)
            child.start()
            child.join(60)  # Only a hang comes near this.
            status = child.exitcode
            child.kill()
            assert status == 0
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_model_works_in_the_child(threads):
    model = midge.load(models.slow(), threads=threads)
    x = np.random.default_rng(0).random((4, 48, 48, 16), np.float32)
    expected = model(x)
    fork_during(lambda: model(x), lambda: np.testing.assert_array_equal(model(x), expected))


def test_an_interpreter_works_in_the_child():
    net = midge.Interpreter(model_content=models.slow(), num_threads=2)
    net.allocate_tensors()
    fork_during(net.invoke, net.invoke)


def test_the_child_has_the_state_of_whole_calls():
    model = midge.load(models.wide())

    def check():
        assert model([[0.0]])["total"].item() % 10 == 0

    fork_during(lambda: model(np.ones((10, 1))), check)
