"""Outputs whose number of rows depends on the data."""

import pickle

import numpy as np

import midge
from tests.cli.test_bounded_rows import FIRST, NONE, THREE, batch_of_one, nonzero
from tests.differential.builder import Builder
from tests.differential.serialize import serialize


def test_a_model_gives_the_true_rows():
    model = midge.load(nonzero())
    assert model(NONE)["at"].shape == (0, 1)
    assert model(FIRST)["at"].tolist() == [[0]]
    assert model(THREE)["values"].tolist() == [1, 2, 3]


def test_rows_can_lie_behind_a_batch():
    x, end = np.arange(8, dtype="i4").reshape(1, 4, 2), np.int32([0, 3])
    assert midge.load(batch_of_one())(x, end).tolist() == (x[:, :3] + 1).tolist()
    net = midge.Interpreter(model_content=batch_of_one(), experimental_preserve_all_tensors=True)
    net.allocate_tensors()
    net.set_tensor(0, x)
    net.set_tensor(1, end)
    net.invoke()
    assert net.get_tensor(2).tolist() == x[:, :3].tolist()
    assert net.get_output_details()[0]["shape"].tolist() == [1, 3, 2]


def test_several_samples_give_a_list():
    b = Builder()
    b.main.inputs = [b.tensor("bool", shape=[1, 2])]
    b.main.outputs = [
        b.op("WHERE", b.main.inputs, b.tensor("int64", None, [1, 2], signature=(-1, 2)))
    ]
    found = midge.load(serialize(b))([[True, True], [False, False]])
    assert [rows.tolist() for rows in found] == [[[0, 0], [0, 1]], []]


def test_the_interpreter_gives_the_true_rows_of_every_tensor():
    net = midge.Interpreter(model_content=nonzero(), experimental_preserve_all_tensors=True)
    net.allocate_tensors()
    places = net.get_output_details()[0]["index"]
    (flat,) = (
        t["index"]
        for t in net.get_tensor_details()
        if t["dtype"] == np.int64 and len(t["shape"]) == 1
    )
    for x in (THREE, NONE, FIRST):
        net.set_tensor(0, x)
        net.invoke()
        assert net.get_tensor(places).tolist() == np.argwhere(x).tolist()
        assert net.get_tensor(flat).tolist() == np.flatnonzero(x).tolist()
        assert net.get_output_details()[0]["shape"].tolist() == [np.count_nonzero(x), 1]
    assert pickle.loads(pickle.dumps(net)).tensor(places)().tolist() == [[0]]
