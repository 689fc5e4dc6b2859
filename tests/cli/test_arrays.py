""".npy and .bin files, in and out."""

import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal

TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 float16 float32 float64 complex64"
GRID = np.arange(24).reshape(2, 3, 4)


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def echo(shell, array, *model, **fields):
    return shell.output(shell.echo_model(*model, **fields), "-i", shell.write("x.npy", array))


@pytest.mark.parametrize("dtype", TYPES.split())
def test_the_tensors_own_type_goes_through_unchanged(shell, dtype):
    noise = np.random.default_rng(0).bytes(6 * np.dtype(dtype).itemsize)
    array = GRID[0, :2, :3] > 1 if dtype == "bool" else np.frombuffer(noise, dtype).reshape(2, 3)
    result = echo(shell, array, [2, 3], dtype)
    assert (result.dtype, result.shape, result.tobytes()) == (dtype, (2, 3), array.tobytes())


@pytest.mark.parametrize(
    ("model", "given", "returned"),
    [
        ([], (), ()),
        ([], (3,), (3,)),
        ([2, 0], (2, 0), (2, 0)),
        ([1, 4], (1, 1, 4), (1, 1, 4)),
        ([1, 4], (0, 1, 4), (0, 1, 4)),
        ([1, 4], (5, 4), (5, 1, 4)),
        ([1, 3, 4, 1], (3, 4), (1, 3, 4, 1)),
        ([1, 3, 4, 1], (2, 3, 4), (2, 1, 3, 4, 1)),
        ([1, 12], (3, 4), (1, 12)),
        ([1, 4], (1, 6), (1, 6)),
        ([1, 4], (2, 3, 6), (2, 3, 6)),
    ],
)
def test_shapes(shell, model, given, returned):
    array = np.arange(np.prod(given), dtype="float32").reshape(given)
    assert_array_equal(echo(shell, array, model), array.reshape(returned), strict=True)


def test_an_open_axis_takes_the_arrays_size(shell):
    assert echo(shell, np.zeros((5, 4), "float32"), [1, 4], signature=[-1, 4]).shape == (5, 4)


@pytest.mark.parametrize(
    "file",
    [
        npy(GRID.astype(">f4")),
        npy(GRID.astype(">i8")),
        npy(GRID.astype("f2")),
        npy(np.asfortranarray(GRID.astype("f4"))),
        npy(GRID.astype("u1"), (2, 0)),
        npy(GRID.astype("f8"), (3, 0)),
    ],
    ids=["big-endian", "big-endian int64", "float16", "Fortran", "version 2", "version 3"],
)
def test_any_type_byte_order_and_layout(shell, file):
    assert_array_equal(echo(shell, file, GRID.shape), GRID)


def test_float16_converts_as_in_numpy(shell):
    every = np.arange(1 << 16, dtype="u2").view("f2")
    assert_array_equal(echo(shell, every, every.shape), every.astype("f4"))
    finite = np.sort(every[np.isfinite(every)].astype("f8"))
    values = np.concatenate([finite, (finite[1:] + finite[:-1]) / 2, [65520, -1e9, np.nan]])
    with np.errstate(over="ignore"):
        assert_array_equal(echo(shell, values, values.shape, "float16"), values.astype("f2"))


def test_real_values_are_quantised_and_clamping_is_told(shell):
    model = shell.echo_model([5], "int8", (0.5, -10))
    shell.write("x.npy", np.array([0, 0.25, -0.25, 3.1, 1000]))
    assert shell.output(model, "-i", "x.npy").tolist() == [-10, -9, -11, -4, 127]
    assert "1 of 5 values clamped" in shell.succeeds("run", model, "-i", "x.npy")


@pytest.mark.parametrize(
    ("file", "model", "expected"),
    [
        (npy(np.array([0, 200], "u1")), ("int8", (1 / 255, -128)), "stored values as int8"),
        (npy(np.array([0, np.nan])), ("int8", (1, 0)), "value 1 is nan"),
        (npy(np.array([0, 1.5])), ("int32",), "value 1 is 1.5"),
        (npy(np.array([0, 1 << 40])), ("int32",), "cannot hold"),
        (npy(np.array([1j, 0])), (), "complex"),
        (npy(np.array(["a", "b"])), (), "plain numbers"),
        (npy(GRID), (), "its shape is [2, 3, 4], but the model takes [2]"),
        (npy(np.zeros(2))[:-1], (), "promises 16 bytes"),
        (npy(np.zeros(2))[:40], (), "damaged"),
        (
            npy(np.zeros(2)).replace(b"(2,), }" + b" " * 20, b"(4294967296, 4294967296), }"),
            (),
            "damaged",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_does_not_fit_is_refused(shell, file, model, expected):
    message = shell.fails(
        "run", shell.echo_model([2], *model), "-i", shell.write("x.npy", file), "-o", "out"
    )
    assert "x.npy" in message
    assert expected in message
    assert not (shell.folder / "out").exists()


def test_raw_bytes(shell):
    model = shell.echo_model([2], "int16")
    assert shell.output(model, "-i", shell.write("x.bin", b"\1\0\2\0")).tolist() == [1, 2]
    like_a_jpeg = shell.write("x.bin", b"\xff\xd8\xff\xff" * 2)
    assert shell.output(model, "-i", like_a_jpeg).tolist() == [[-9985, -1]] * 2
    assert "takes 4 for each" in shell.fails("run", model, "-i", shell.write("x.bin", b"123456"))
