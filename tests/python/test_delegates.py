"""load_delegate() and placement, with the plugin of tests/delegates."""

import gc
import pickle

import numpy as np
import pytest

import midge
from tests import cases
from tests.python import models
from tests.python.both import allocated, on_both, raised, reference, run

pytestmark = pytest.mark.packaging

PLUGIN = str(cases.midge_path().with_name("libtest_plugin.so"))
KEYWORD = models.converted("keyword_int8")
SAMPLE = models.samples("keyword_int8")[0][0]


def delegates(api=midge, **options):
    return [api.load_delegate(PLUGIN, options)]


@on_both
def test_the_plugin_computes_the_same_for_both(api, tmp_path):
    trace = tmp_path / api.__name__
    interpreter = allocated(api, KEYWORD, experimental_delegates=delegates(api, trace=trace))
    gc.collect()  # Only the interpreter holds the delegate.
    yield run(interpreter, SAMPLE)
    partitions = [line for line in trace.read_text().splitlines() if line.startswith("partition")]
    assert partitions
    yield partitions


@on_both
def test_the_plugins_failures(api):
    for stage in ("claim", "prepare"):
        yield raised(reference, api, KEYWORD, experimental_delegates=delegates(api, fail=stage))
    interpreter = allocated(api, KEYWORD, experimental_delegates=delegates(api, fail="invoke"))
    yield raised(run, interpreter, SAMPLE)


def test_a_missing_device_is_a_value_error():
    with pytest.raises(ValueError, match="opened no device"):
        delegates(device="none")


def test_placement_is_visible():
    placement = midge.load(KEYWORD, delegates=delegates(nodes=0)).placement()
    first, *rest = placement.layers
    assert (first.accelerator, first.partition, first.reason) == ("libtest_plugin.so", 0, None)
    assert {(layer.accelerator, layer.partition) for layer in rest} == {(None, None)}
    assert (rest[-1].operator, rest[-1].index) == ("SOFTMAX", len(rest))
    assert "claimed no operator of its kind" in rest[-1].reason
    assert first.macs == 13 * 5 * 8 * 10 * 4
    assert placement.accelerated_share == first.macs / sum(x.macs for x in placement.layers)
    assert str(placement).startswith("libtest_plugin.so runs 1 layer")
    interpreter = midge.Interpreter(KEYWORD, experimental_delegates=delegates(nodes=0))
    assert interpreter.get_placement() == placement


@pytest.mark.parametrize(
    "load", [midge.load, lambda path, delegates, **x: midge.Interpreter(path, None, delegates, **x)]
)
def test_the_fallback_can_be_forbidden_or_allowed(load):
    with pytest.raises(RuntimeError, match="SOFTMAX"):
        load(KEYWORD, delegates=delegates(), fallback="none")
    with pytest.raises(RuntimeError, match="Nothing would run on"):
        load(KEYWORD, delegates=delegates(nodes=""))
    load(KEYWORD, delegates=delegates(nodes=""), fallback="full")
    with pytest.raises(ValueError, match=r"one of .*'partial'.*, not True"):
        load(KEYWORD, delegates=delegates(), fallback=True)
    with pytest.raises(TypeError, match="load_delegate"):
        load(KEYWORD, delegates=[PLUGIN])


def test_a_delegate_stays_through_a_resize_and_a_pickle():
    path = models.converted("open_batch_int8")
    batch = np.concatenate(models.samples("open_batch_int8")[0])
    model = midge.load(path, delegates=delegates(nodes=0))
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(each(batch), midge.load(path)(batch))
        assert each.placement().layers[0].macs == len(batch) * 6 * 6 * 8 * 3 * 3 * 2
        assert [layer.partition for layer in each.placement().layers[:2]] == [0, None]


def test_bench_takes_a_delegate():
    report = midge.bench(KEYWORD, delegate=PLUGIN, delegate_options={"nodes": ""}, fallback="full")
    assert report["placement"]["accelerated_share"] == 0


def test_check_knows_that_a_model_was_not_compiled():
    report = midge.check(KEYWORD, accelerator="edgetpu")
    assert not report
    assert "edgetpu_compiler" in str(report)
