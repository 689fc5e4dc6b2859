"""midge.load()."""

import copy
import pickle
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import midge
from tests import cases
from tests.cli.test_state import summing
from tests.python import models
from tests.python.models import ONES

pytestmark = pytest.mark.packaging


@pytest.mark.parametrize("name", ["keyword_int8", "open_batch_int8", "cnn_16x8"])
def test_a_batch_gives_the_expected_values_as_stored_or_as_reals(name):
    inputs, expected = (np.concatenate(arrays) for arrays in models.samples(name))
    stored = midge.load(models.converted(name), dequantize=False)(inputs)
    assert cases.mismatch(stored, expected, 0) is None

    model = midge.load(models.converted(name).read_bytes())
    (source,), (sink,) = model.inputs, model.outputs
    reals = model(source.scale * (inputs.astype(float) - source.zero_point))
    wanted = np.float32(sink.scale * (expected.astype(float) - sink.zero_point))
    assert cases.mismatch(reals, wanted, 0) is None


@pytest.mark.parametrize(
    ("dtype", "q"),
    [("int8", (0.5, -3)), ("uint8", (0.0123, 128)), ("int16", (1e-3, 0)), ("int32", (1e-4, 0))],
)
def test_floats_are_quantised_as_the_command_does_it(dtype, q, tmp_path):
    halves = np.float32(q[0] * (np.arange(-300, 300) + 0.5))
    reals = np.concatenate([halves, np.nextafter(halves, 0), [-1e30, -np.inf, -0.0]])
    content = models.echo(reals.shape, dtype, q)
    (tmp_path / "echo.tflite").write_bytes(content)
    np.save(tmp_path / "reals.npy", reals)
    command = [cases.midge_path(), "run", "echo.tflite", "-i", "reals.npy", "-o", "."]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with pytest.warns(RuntimeWarning, match="clamped to the range of input 'x'") as caught:
        stored = midge.load(content, dequantize=False)(reals)
    assert caught[0].filename == __file__
    assert cases.mismatch(stored, np.load(tmp_path / "output_0.npy"), 0) is None


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "int32"])
@pytest.mark.filterwarnings("ignore:Values were clamped")
def test_large_values_saturate(dtype):
    model = midge.load(models.echo([2], dtype, (0.5, 0)), dequantize=False)
    assert model([1e300, np.inf]).tolist() == [np.iinfo(dtype).max] * 2


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("float32", [1, 2]),
        ("float32", np.array([1, 0, 2], ">f4")[::2]),
        ("float16", [1.0, 2.0]),
        ("uint8", [1, 2]),
        ("bool", [True, False]),
        ("complex64", [1j, 2]),
        ("float32", 2.5),
    ],
)
def test_other_types_and_layouts_are_converted(dtype, value):
    result = midge.load(models.echo(np.shape(value), dtype))(value)
    assert (result.dtype, result.tolist()) == (dtype, np.asarray(value).tolist())


@pytest.mark.parametrize(
    ("dtype", "q", "value", "words"),
    [
        ("int8", (1, 0), np.uint8([[1, 2]]), "takes int8 [1, 2], and was given uint8 [1, 2]"),
        ("int32", None, [[1.5, 2]], "takes int32 [1, 2], and was given float64 [1, 2]"),
        ("float32", None, [[1.0, 2, 3]], "takes float32 [1, 2], and was given float64 [1, 3]"),
        ("float32", None, [1.0, 2], "takes float32 [1, 2], and was given float64 [2]"),
        ("float32", None, 1.0, "takes float32 [1, 2], and was given float64 []"),
        ("float32", None, [["a", "b"]], "takes float32 [1, 2], and was given <U1 [1, 2]"),
        ("uint8", None, [[1, 256]], "values that uint8 cannot hold"),
        ("int8", (1, 0), [[1, np.nan]], "cannot hold NaN"),
    ],
)
def test_a_wrong_array_is_refused(dtype, q, value, words):
    with pytest.raises(ValueError, match="Input 'x'") as caught:
        midge.load(models.echo([1, 2], dtype, q))(value)
    assert words in str(caught.value)


def test_several_inputs_and_outputs_go_by_name():
    model = midge.load(models.sum_and_difference())
    x, y = np.full((2, 3), 5), np.full((2, 3), 2)
    for result in (model(x, y), model(y=y, x=x), model(x, y=y)):
        assert {name: array.tolist() for name, array in result.items()} == {
            "sum": [[7] * 3] * 2,
            "difference": [[3] * 3] * 2,
        }
    with pytest.raises(TypeError, match=r"takes \['x', 'y'\], and was given 1 by position"):
        model(x, z=y)
    with pytest.raises(ValueError, match="as many samples as the first, 2"):
        model(x, y[:1])


def test_a_name_cannot_steer_the_terminal():
    tensor = midge.TensorInfo("a\u202e\x1b", np.dtype("int8"), (1,), 0, 0)
    assert str(tensor) == r"'a\u202e\x1b': int8 [1]"


def test_no_samples_give_no_results():
    assert midge.load(models.DIGITS)(np.zeros((0, 8, 8, 1))).shape == (0, 10)


def test_open_axes_take_any_size():
    model = midge.load(models.any_picture())
    assert model.inputs[0].shape == (1, -1, -1, 1)
    assert model(np.ones((2, 3, 4, 1))).tolist() == [[[[9], [9]]]] * 2
    assert model(np.ones((1, 5, 5, 1))).shape == (1, 3, 3, 1)


def test_a_shape_settles_the_open_axes():
    model = midge.load(models.any_picture(), shape=(1, 5, 4, 1))
    assert (model.inputs[0].shape, model.outputs[0].shape) == ((1, 5, 4, 1), (1, 3, 2, 1))
    assert copy.copy(model)(np.ones((2, 5, 4, 1))).shape == (2, 3, 2, 1)
    with pytest.raises(ValueError, match=r"takes float32 \[1, 5, 4, 1\]"):
        model(np.ones((1, 4, 4, 1)))
    with pytest.raises(ValueError, match="a shape for each input"):
        midge.load(models.sum_and_difference(), shape=(1, 3))
    assert midge.load(models.sum_and_difference(), shape=[(1, 2), (1, 2)]).outputs[1].shape == (
        1,
        2,
    )


def test_nothing_is_said_of_a_size_that_nobody_gave(tmp_path):
    model = models.any_picture()
    with pytest.raises(ValueError, match="`shape`"):
        midge.load(model).placement()
    with pytest.raises(RuntimeError, match="--shape"):
        midge.check(model)
    assert midge.check(model, shape=(1, 5, 4, 1))
    assert midge.bench(model, shape=[(1, 5, 4, 1)])["macs"] == 3 * 2 * 9
    midge.compile(model, tmp_path, target="generic", shape=np.array([1, 5, 4, 1]))
    assert "NET_OUTPUT_0_SHAPE {1, 3, 2, 1}" in (tmp_path / "net.h").read_text()


def test_a_model_that_cannot_run_is_refused_at_once():
    with pytest.raises(RuntimeError, match="FlexSinh"):
        midge.load(models.converted("flex_sinh"))


def test_a_signature_can_be_chosen():
    path = models.converted("two_signatures")
    assert midge.load(path, signature="scaled")(x=2 * ONES).tolist() == [[3, -4, 0.5, 16]]
    with pytest.raises(ValueError, match=r"\['add', 'scaled'\], and 'sub' was given"):
        midge.load(path, signature="sub")


def test_state_is_carried_until_a_reset():
    model = midge.load(models.recurrent())
    steps = np.ones((2, 1, 1))
    assert [*model(steps).flat, *model(steps).flat] == [1, 2, 3, 4]
    model.reset()
    assert model(steps).ravel().tolist() == [1, 2]
    assert midge.load(models.recurrent(), stateful=False)(steps).ravel().tolist() == [1, 1]


def test_a_whole_sequence_starts_afresh():
    samples = np.ones((2, 3, 1))
    model = midge.load(summing(3))
    assert model.stateful is False
    assert [*model(samples)[:, -1].flat, model(samples[:1])[0, -1, 0]] == [3, 3, 3]
    assert model(samples[:, None])[:, 0, -1, 0].tolist() == [3, 6]
    assert midge.load(summing(3), stateful=True)(samples)[:, -1, 0].tolist() == [3, 6]
    assert midge.load(models.recurrent())(samples)[:, -1, 0].tolist() == [3, 3]


def test_an_open_batch_with_state_for_one_sample_names_the_option():
    content, samples = summing(3, signature=(-1, 3, 1)), np.ones((2, 3, 1))
    with pytest.raises(RuntimeError, match=r"shape=\[\(1, 3, 1\)\]"):
        midge.load(content)(samples)
    assert midge.load(content, shape=[(1, 3, 1)])(samples)[:, -1, 0].tolist() == [3, 3]


def test_a_model_of_both_kinds_needs_to_be_told():
    with pytest.raises(ValueError, match="stateful=True"):
        midge.load(summing(3, beside="written"))(np.ones((1, 3, 1)))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))]
)
def test_a_copy_carries_on_by_itself(duplicate):
    model = midge.load(models.converted("resource_variable"))
    first = model(ONES)
    assert (duplicate(model)(ONES) == first + 1).all()
    assert (model(ONES) == first + 1).all()


def test_threads_can_share_one():
    model = midge.load(models.slow())
    pictures = np.random.default_rng(0).random((16, 1, 48, 48, 16), np.float32)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(model, pictures)), list(map(model, pictures)))


def test_a_long_batch_can_be_interrupted():
    model = midge.load(models.wide())
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            model(np.ones((100_000, 1), np.float32))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert model([[0.0]])["total"].item() < 100_000
