"""What midge.Interpreter promises beyond LiteRT."""

import gc
import inspect
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from ai_edge_litert import interpreter as litert

import midge
from tests import cases
from tests.python import models
from tests.python.both import run
from tests.python.models import CONVERTED, ONES

pytestmark = pytest.mark.packaging


def allocated(*arguments, **options):
    interpreter = midge.Interpreter(*arguments, **options)
    interpreter.allocate_tensors()
    return interpreter


@pytest.mark.parametrize("name", CONVERTED)
def test_the_default_kernels_give_the_expected_outputs_again_after_a_reset(name):
    interpreter = allocated(models.converted(name))
    inputs, expected = models.samples(name)
    for _ in range(2):
        outputs = np.stack([run(interpreter, sample) for sample in inputs])
        assert cases.mismatch(outputs, expected, cases.tolerance(expected)) is None
        interpreter.reset_all_variables()


@pytest.mark.parametrize(
    ("value", "given", "fix"),
    [
        (np.zeros((1, 4)), "float64 [1, 4]", "Convert"),
        (np.zeros((2, 4), np.float32), "float32 [2, 4]", "resize_tensor_input"),
    ],
)
def test_a_wrong_array_is_told_what_was_expected_and_given(value, given, fix):
    with pytest.raises(ValueError, match=fix) as caught:
        allocated(model_content=models.chain()).set_tensor(0, value)
    assert f"takes float32 [1, 4], and was given {given}" in str(caught.value)


def test_a_shape_that_cannot_run_is_named_and_harms_nothing():
    interpreter = allocated(models.converted("two_signatures"))
    add, scaled = map(interpreter.get_signature_runner, ["add", "scaled"])
    add(x=ONES)
    with pytest.raises(RuntimeError, match=r"shape \[1, 4\] in the model, and was given \[1, 5\]"):
        scaled(x=np.ones((1, 5), np.float32))
    assert add(x=ONES)["total"].tolist() == [[3.5, 0, 2.25, 10]]


def test_tensors_that_cannot_be_used_say_why():
    interpreter = allocated(model_content=models.chain())
    with pytest.raises(ValueError, match="experimental_preserve_all_tensors=True"):
        interpreter.get_tensor(1)
    with pytest.raises(ValueError, match="only inputs and variables"):
        interpreter.set_tensor(4, np.float32([5]))
    with pytest.raises(ValueError, match="packed or sparse"):
        allocated(model_content=models.sparse_weights(models.Sparse())).get_tensor(1)


def test_a_model_can_be_a_c_array_and_other_files_are_named(tmp_path):
    header = tmp_path / "model.h"
    header.write_text(f"const char model[] = {{{str(list(models.DIGITS.read_bytes()))[1:-1]}}};")
    assert midge.Interpreter(header).get_input_details()[0]["shape"].tolist() == [1, 8, 8, 1]
    with pytest.raises(ValueError, match=r"seven\.png is a PNG"):
        midge.Interpreter(models.DIGITS.with_name("seven.png"))


def test_names_need_not_be_utf8():
    content = models.sum_and_difference().replace(b"difference", b"diff\xffrence")
    details = midge.Interpreter(model_content=content).get_output_details()
    assert details[1]["name"] == r"diff\xffrence"


def test_arrays_outlast_a_resize_and_the_interpreter():
    interpreter = allocated(model_content=models.chain(), experimental_preserve_all_tensors=True)
    run(interpreter, 3 * ONES)
    views = [interpreter.tensor(index)() for index in range(5)]
    interpreter.resize_tensor_input(0, [2, 4])
    interpreter.allocate_tensors()
    run(interpreter, np.zeros((2, 4), np.float32))
    del interpreter
    gc.collect()
    for _ in range(4):  # These would take over the memory, if it had been freed.
        run(allocated(model_content=models.chain(), experimental_preserve_all_tensors=True), ONES)
    assert [view.flat[0] for view in views] == [3, -3, 9, 18, 2]


def test_views_can_be_held_through_an_invocation():
    interpreter = allocated(model_content=models.chain())
    source, sink = interpreter.tensor(0)(), interpreter.tensor(3)()
    source[:] = 3
    interpreter.invoke()
    assert sink.tolist() == [[18] * 4]


def test_a_pickled_copy_carries_on_by_itself():
    interpreter = allocated(models.converted("resource_variable"))
    first = run(interpreter, ONES)
    buffers = []
    pickled = pickle.dumps(interpreter, protocol=5, buffer_callback=buffers.append)
    copy = pickle.loads(pickled, buffers=[bytes(buffer) for buffer in buffers])  # As Dask does.
    copy.invoke()
    assert (copy.get_tensor(copy.get_output_details()[0]["index"]) == first + 1).all()
    assert (run(copy, ONES) == first + 2).all()
    assert (run(interpreter, ONES) == first + 1).all()


@pytest.mark.parametrize("allocate", [False, True])
def test_a_pickle_keeps_a_resize(allocate):
    interpreter = midge.Interpreter(model_content=models.chain())
    interpreter.resize_tensor_input(0, [2, 4])
    if allocate:
        interpreter.allocate_tensors()
    copy = pickle.loads(pickle.dumps(interpreter))
    copy.allocate_tensors()
    assert run(copy, np.ones((2, 4), np.float32)).tolist() == [[2] * 4] * 2


def test_another_thread_runs_during_an_invocation():
    interpreter = allocated(model_content=models.slow())
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So the other thread gets the GIL only if invoke() lets it go.
    try:
        go.set()
        assert any(interpreter.invoke() or ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_can_share_one_even_while_it_is_resized():
    interpreter = midge.Interpreter(models.converted("open_batch_int8"))
    runner = interpreter.get_signature_runner()
    (source,), (sink,) = runner.get_input_details(), runner.get_output_details()
    batch = np.random.default_rng(0).integers(-128, 128, (64, 8, 8, 2), np.int8)
    expected = runner(**{source: batch})[sink]

    def score(count):
        interpreter.invoke()
        return np.array_equal(runner(**{source: batch[:count]})[sink], expected[:count])

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(score, [*range(1, 65)] * 4))


@pytest.mark.parametrize("first", ["infer", "train"])
def test_a_signature_that_cannot_run_does_not_stop_the_others(first):
    keys = [first, *sorted({"infer", "train", "save", "assign"} - {first})]
    interpreter = midge.Interpreter(model_content=models.trainable(keys))
    if first == "infer":
        interpreter.allocate_tensors()
    else:
        with pytest.raises(RuntimeError, match="FlexReluGrad"):
            interpreter.allocate_tensors()
    infer, assign, train = map(interpreter.get_signature_runner, ["infer", "assign", "train"])
    assert infer(x=ONES)["y"].tolist() == [[1, 2, 3, 4]]
    assign(x=5 * ONES)
    with pytest.raises(RuntimeError, match="FlexReluGrad") as refusal:
        train(x=ONES)
    assert "FlexSave" not in str(refusal.value)
    assert infer(x=np.ones((2, 4), np.float32))["y"].tolist() == [[5] * 4] * 2
    copy = pickle.loads(pickle.dumps(interpreter))
    assert copy.get_signature_runner("infer")(x=ONES)["y"].tolist() == [[5] * 4]


def test_a_seed_restarts_the_random_layers():
    interpreter = allocated(model_content=models.noise())

    def draw(seed=None):
        if seed is not None:
            interpreter.seed(seed)
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"]).tolist()

    first, second, seeded = draw(), draw(), draw(7)
    assert first != second != seeded != first
    assert (draw(7), draw(0), draw()) == (seeded, first, second)
    with pytest.raises(ValueError, match="A seed is from 0"):
        interpreter.seed(-1)


def test_takes_each_of_literts_arguments_in_its_place():
    theirs = inspect.signature(litert.Interpreter).parameters
    assert list(inspect.signature(midge.Interpreter).parameters)[: len(theirs)] == list(theirs)
    switches = {name: True for name, given in theirs.items() if given.default is False}
    inputs, _ = models.samples("keyword_int8")
    plain, switched = (allocated(models.converted("keyword_int8"), **s) for s in ({}, switches))
    np.testing.assert_array_equal(run(switched, inputs[0]), run(plain, inputs[0]))
