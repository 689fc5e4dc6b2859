import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

RGB = np.random.default_rng(0).integers(0, 256, (2, 4, 3), dtype="u1")
# 16x16 and grey. Its quarters are 0 and 80 above, 160 and 240 below.
QUARTERS = (Path(__file__).parent / "quarters.jpg").read_bytes()


def png(pixels, size=None):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    height, width, channels = pixels.shape
    colour_type = {1: 0, 3: 2, 4: 6}[channels]
    header = struct.pack(">IIBB3x", *(size or (width, height)), 8 * pixels.itemsize, colour_type)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


def bmp(pixels, from_top=False):
    height, width, _ = pixels.shape
    data = pixels[:: 1 if from_top else -1, :, ::-1].tobytes()
    info = struct.pack("<IiiHH24x", 40, width, -height if from_top else height, 1, 24)
    return b"BM" + struct.pack("<I4xI", 54 + len(data), 54) + info + data


def with_too_many_codes(jpeg):
    counts = jpeg.index(b"\xff\xc4") + 5
    return jpeg[:counts] + b"\xff" * 16 + jpeg[counts + 16 :]


def oriented(jpeg, orientation):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIH6x", 8, 1, 0x112, 3, 1, orientation)
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


def seen(shell, file, model, *flags):
    return shell.output(shell.echo_model(*model), "-i", shell.write("picture", file), *flags)[0]


@pytest.mark.parametrize(
    "file",
    [
        png(RGB),
        png((RGB * np.uint16(257)).astype(">u2")),
        png(np.dstack([RGB, np.full((2, 4), 255, "u1")])),
        bmp(RGB),
        bmp(RGB, from_top=True),
    ],
    ids=["PNG", "16-bit PNG", "opaque RGBA", "BMP", "BMP from the top"],
)
def test_formats(shell, file):
    assert_array_equal(seen(shell, file, ([1, 2, 4, 3], "uint8")), RGB)


@pytest.mark.parametrize("q", [(1 / 255, -128), (1 / 127.5, -1), (1, 0), (0.0187, -14)])
def test_pixels_span_a_quantised_inputs_range(shell, q):
    ramp = np.arange(256, dtype="u1").reshape(16, 16, 1)
    assert_array_equal(seen(shell, png(ramp), ([1, 16, 16, 1], "int8", q)), ramp.astype(int) - 128)


def test_a_saved_int8_frame_is_noticed_and_can_go_in_unchanged(shell):
    frame = np.tile(np.arange(-120, 120, 10, dtype="i1"), (8, 1))[..., None]
    model = ([1, 8, 24, 1], "int8", (0.5, 3))
    assert_array_equal(seen(shell, png(frame), model, "--range", "raw"), frame)
    assert_array_equal(seen(shell, png(frame), model), frame)
    assert "looks like a saved int8 frame" in shell.succeeds("run", "echo.tflite", "-i", "picture")
    as_picture = seen(shell, png(frame), model, "--range", "-65.5,62")
    assert_array_equal(as_picture, frame ^ -128)
    smaller = shell.echo_model([1, 4, 12, 1], *model[1:], file="smaller.tflite")
    assert "add --range raw" in shell.succeeds("run", smaller, "-i", "picture")
    for ordinary in (frame.view("u1") ^ 128, (frame > 0) * np.uint8(255)):
        shell.write("picture", png(ordinary))
        assert "--range raw" not in shell.succeeds("run", "echo.tflite", "-i", "picture")


def test_the_range_of_floats(shell):
    model = ([1, 2, 4, 3],)
    assert_allclose(seen(shell, png(RGB), model), RGB / 255, atol=1e-6)
    assert_allclose(seen(shell, png(RGB), model, "--range", "-1,1"), RGB / 127.5 - 1, atol=1e-6)


def test_layouts(shell):
    assert_array_equal(seen(shell, png(RGB), ([1, 3, 2, 4], "uint8")), RGB.transpose(2, 0, 1))
    grey = seen(shell, png(RGB), ([1, 2, 4], "uint8"))
    assert_allclose(grey, RGB @ [0.299, 0.587, 0.114], atol=1.5)
    assert_array_equal(seen(shell, png(RGB[:, :2]), ([1, 12], "uint8")), RGB[:, :2].ravel())


def test_shrinking_averages_and_is_told(shell):
    stripes = np.tile(np.array([0, 200], "u1"), (40, 30))[..., None]
    assert_allclose(seen(shell, png(stripes), ([1, 4, 6, 1], "uint8"))[:, 1:-1], 100, atol=1)
    report = shell.succeeds("run", "echo.tflite", "-i", "picture")
    assert "60x40 picture read as grey, resized to 6x4" in report


def test_each_axis_is_stretched_by_its_own_factor(shell):
    ramps = np.add.outer([0, 100], [0, 40, 80, 120]).astype("u1")[..., None]
    expected = np.add.outer([0, 25, 75, 100], [29, 91])
    assert_array_equal(seen(shell, png(ramps), ([1, 4, 2, 1], "uint8"))[..., 0], expected)
    turned = seen(shell, png(ramps.transpose(1, 0, 2)), ([1, 2, 4, 1], "uint8"))
    assert_array_equal(turned[..., 0], expected.T)


@pytest.mark.parametrize("width", [1, 5, 7, 13, 1001])
def test_a_plain_colour_stays_as_it_is_at_any_size(shell, width):
    colour = [255, 7, 128]
    for shape in [1, 4, 3, 3], [1, 3, 4, 5]:
        pixels = seen(shell, png(np.full((2, width, 3), colour, "u1")), (shape, "uint8"))
        assert np.unique(pixels).tolist() == sorted(colour)


def test_what_is_transparent_is_white(shell):
    black = np.array([[[0, 0, 0, 0], [0, 0, 0, 255]]] * 2, "u1")
    assert seen(shell, png(black), ([1, 2, 2], "uint8")).tolist() == [[255, 0], [255, 0]]


@pytest.mark.parametrize(
    ("orientation", "shown"),
    list(enumerate(["0123", "1032", "3210", "2301", "0213", "2031", "3120", "1302"], start=1)),
)
def test_a_photo_is_turned_upright(shell, orientation, shown):
    pixels = seen(shell, oriented(QUARTERS, orientation), ([1, 16, 16], "uint8"))
    assert_allclose(pixels[4::8, 4::8].ravel(), [80 * int(digit) for digit in shown], atol=2)


@pytest.mark.parametrize(
    ("file", "shape", "expected"),
    [
        (png(RGB)[:50], [1, 2, 4, 3], "cannot be decoded"),
        (QUARTERS[:-12], [1, 2, 4, 3], "Premature end"),
        (with_too_many_codes(QUARTERS), [1, 2, 4, 3], "Huffman table"),
        (bmp(RGB)[:-9], [1, 2, 4, 3], "cut short"),
        (png(RGB, (15000, 15000)), [1, 2, 4, 3], "128 megapixels"),
        (b"RIFF\0\0\0\0WEBPVP8 ", [1, 2, 4, 3], "WebP picture. Save it as PNG"),
        (png(RGB), [1, 7], "not the shape of one grey or RGB picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(shell, file, shape, expected):
    assert expected in shell.fails("run", shell.echo_model(shape), "-i", shell.write("x.png", file))


def test_a_webcams_padding_changes_nothing(shell):
    padded = QUARTERS[:-2] + bytes(64) + QUARTERS[-2:]
    tensor = ([1, 16, 16], "uint8")
    assert (seen(shell, padded, tensor) == seen(shell, QUARTERS, tensor)).all()
