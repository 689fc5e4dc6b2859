"""midge.Interpreter and LiteRT's, given the same code."""

import numpy as np
import pytest

from tests.python import models
from tests.python.both import allocated, on_both, raised, reference, run
from tests.python.models import IN_LITERT, ONES

pytestmark = pytest.mark.packaging


@pytest.mark.parametrize("name", IN_LITERT)
@on_both
def test_details(api, name):
    interpreter = reference(api, models.converted(name))
    yield interpreter.get_signature_list(), interpreter.num_subgraphs()
    yield interpreter._get_full_signature_list()
    for subgraph in range(interpreter.num_subgraphs()):
        yield interpreter.get_tensor_details(subgraph)
    interpreter.allocate_tensors()
    if name == "head_padded":  # LiteRT learns its outputs' shapes only by running it.
        run(interpreter, models.samples(name)[0][0])
    yield interpreter.get_input_details(), interpreter.get_output_details()


# For 16x8, LiteRT is a step away from TFLM, whose results midge gives.
@pytest.mark.parametrize("name", [name for name in IN_LITERT if name != "cnn_16x8"])
@on_both
def test_invocations(api, name):
    interpreter = allocated(api, models.converted(name).read_bytes(), num_threads=2)
    for sample in models.samples(name)[0]:
        yield run(interpreter, sample)


@on_both
def test_the_details_of_sparse_weights(api):
    for sparse in (models.Sparse(block=(1, 2), index_type="Uint8"), models.SparseWithoutBlockMap()):
        yield reference(api, models.sparse_weights(sparse)).get_tensor_details()


@on_both
def test_inputs_outlast_an_invocation_and_another_allocation(api):
    interpreter = allocated(api, models.chain())
    yield run(interpreter, 3 * ONES)
    yield interpreter.get_tensor(0)
    interpreter.allocate_tensors()
    interpreter.invoke()
    yield interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


@on_both
def test_views(api):
    interpreter = reference(api, models.chain())
    source = interpreter.tensor(0)
    sink = interpreter.tensor(interpreter.get_output_details()[0]["index"])
    yield raised(source)
    interpreter.allocate_tensors()
    for value in (2, 5):
        source()[0] = value
        interpreter.invoke()
        yield sink().copy()


@on_both
def test_preserved_tensors(api):
    model = models.converted("residual_float32")
    count = len(reference(api, model).get_tensor_details())
    interpreter = allocated(api, model, experimental_preserve_all_tensors=True)
    run(interpreter, models.samples("residual_float32")[0][0])
    for index in range(count):
        yield interpreter.get_tensor(index)


@on_both
def test_constants_need_no_allocation(api):
    interpreter = reference(api, models.converted("keyword_int8"))
    for index in range(1, 8):
        yield interpreter.get_tensor(index)


@on_both
def test_resizing(api):
    interpreter = allocated(api, models.converted("open_batch_int8"))
    batch = np.random.default_rng(0).integers(-128, 128, (3, 8, 8, 2), np.int8)
    interpreter.resize_tensor_input(0, [1, 8, 8, 2])
    yield run(interpreter, batch[:1])
    interpreter.resize_tensor_input(0, batch.shape, strict=True)
    yield interpreter.get_input_details(), interpreter.get_output_details()
    yield raised(interpreter.invoke), raised(interpreter.set_tensor, 0, batch)
    interpreter.allocate_tensors()
    yield run(interpreter, batch)
    yield interpreter.get_input_details(), interpreter.get_output_details()


@on_both
def test_a_model_that_runs_only_once_resized(api):
    interpreter = reference(api, models.any_picture())
    interpreter.resize_tensor_input(0, [1, 4, 5, 1])
    interpreter.allocate_tensors()
    yield run(interpreter, np.arange(20, dtype=np.float32).reshape(1, 4, 5, 1))


@on_both
def test_variable_tensors(api):
    interpreter = allocated(api, models.recurrent())
    step = np.ones((1, 1, 1), np.float32)
    yield run(interpreter, step), run(interpreter, step), interpreter.get_tensor(1)
    interpreter.reset_all_variables()
    yield run(interpreter, step)
    interpreter.set_tensor(1, np.float32([[40]]))
    yield run(interpreter, step)
    interpreter.resize_tensor_input(0, [1, 3, 1])
    interpreter.allocate_tensors()
    yield run(interpreter, np.ones((1, 3, 1), np.float32))


@on_both
def test_signatures_share_their_variables_at_any_shape(api):
    interpreter = reference(api, models.converted("two_signatures"))
    add, scaled = map(interpreter.get_signature_runner, ["add", "scaled"])
    yield add(x=ONES), add(x=ONES), scaled(x=ONES)
    yield scaled(x=np.ones((3, 4), np.float32))
    yield scaled.get_input_details(), scaled.get_output_details()
    yield add(x=ONES), scaled(x=ONES)


@on_both
def test_the_only_signature_needs_no_key(api):
    interpreter = reference(api, models.converted("open_batch_int8"))
    runner = interpreter.get_signature_runner()
    (name,) = runner.get_input_details()
    yield runner(**{name: np.ones((2, 8, 8, 2), np.int8)})
    yield interpreter.get_input_details()


@on_both
def test_a_main_graph_without_a_signature(api):
    interpreter = allocated(api, models.unnamed_main_graph())
    interpreter.set_tensor(0, np.float32([1, 2]))
    yield interpreter.get_signature_runner()(x=np.float32([3, 4]))
    interpreter.invoke()
    yield interpreter.get_tensor(1)


@on_both
def test_faults_in_making_one(api, tmp_path):
    content = models.DIGITS.read_bytes()
    yield raised(api.Interpreter)
    yield raised(api.Interpreter, tmp_path / "absent.tflite")
    yield raised(api.Interpreter, models.DIGITS.with_name("seven.png"))
    yield raised(api.Interpreter, models.DIGITS, content)
    yield raised(api.Interpreter, model_content=b"not a model at all")
    yield raised(api.Interpreter, model_content=content[:3000])
    yield raised(api.Interpreter, model_content=str(models.DIGITS))
    yield raised(api.Interpreter, models.DIGITS, num_threads=0)
    yield raised(api.Interpreter, models.DIGITS, num_threads="2")
    yield raised(api.Interpreter, models.DIGITS, experimental_op_resolver_type="fast")
    yield raised(api.Interpreter(models.converted("flex_sinh")).allocate_tensors)


@on_both
def test_faults_in_using_one(api):
    interpreter = reference(api, models.chain())
    yield raised(interpreter.invoke)
    yield raised(interpreter.set_tensor, 0, ONES)
    yield raised(interpreter.get_tensor, 0)
    interpreter.allocate_tensors()
    for value in (ONES.astype(np.float64), ONES.tolist(), ONES[0], ONES[:, :3]):
        yield raised(interpreter.set_tensor, 0, value)
    for index in (-1, 99, "x"):
        yield raised(interpreter.get_tensor, index), raised(interpreter.set_tensor, index, ONES)
    yield raised(interpreter.get_tensor, 0, 1), raised(interpreter.get_tensor_details, 1)
    yield raised(interpreter.resize_tensor_input, 99, [1, 4])
    yield raised(interpreter.resize_tensor_input, 0, [[1, 4]])
    yield raised(interpreter.resize_tensor_input, 0, [-1, 4])
    yield raised(interpreter.resize_tensor_input, 0, [2, 4], strict=True)
    yield raised(run, allocated(api, models.gather()), np.int32([2]))

    interpreter = reference(api, models.converted("open_batch_int8"))
    interpreter.resize_tensor_input(0, [1, 8, 8, 3])
    yield raised(interpreter.allocate_tensors)


@on_both
def test_faults_with_signatures(api):
    interpreter = reference(api, models.converted("two_signatures"))
    yield raised(interpreter.get_signature_runner), raised(interpreter.get_signature_runner, "sub")
    add = interpreter.get_signature_runner("add")
    yield raised(add), raised(add, y=ONES), raised(add, x=ONES.astype(np.float64))


# LiteRT's half-made delegate fails again when it is collected.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@on_both
def test_a_missing_delegate(api, tmp_path):
    yield raised(api.load_delegate, str(tmp_path / "absent.so"))
