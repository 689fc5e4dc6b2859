import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.cli.metadata import described_model, metadata

RGB = np.random.default_rng(0).integers(0, 256, (2, 4, 3), dtype="u1")
# 16x16 and grey. Its quarters are 0 and 80 above, 160 and 240 below.
QUARTERS = (Path(__file__).parent / "quarters.jpg").read_bytes()


def png(pixels, size=None, exif=None):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    height, width, channels = pixels.shape
    colour_type = {1: 0, 3: 2, 4: 6}[channels]
    header = struct.pack(">IIBB3x", *(size or (width, height)), 8 * pixels.itemsize, colour_type)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    chunks = [(b"IHDR", header), (b"eXIf", exif), (b"IDAT", rows), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks if each[1] is not None)


def bmp(pixels, from_top=False):
    height, width, _ = pixels.shape
    data = pixels[:: 1 if from_top else -1, :, ::-1].tobytes()
    info = struct.pack("<IiiHH24x", 40, width, -height if from_top else height, 1, 24)
    return b"BM" + struct.pack("<I4xI", 54 + len(data), 54) + info + data


def with_too_many_codes(jpeg):
    counts = jpeg.index(b"\xff\xc4") + 5
    return jpeg[:counts] + b"\xff" * 16 + jpeg[counts + 16 :]


def exif(orientation, order=">"):
    """The orientation comes after another tag, the picture's width."""
    entries = struct.pack(f"{order}HHIH2xHHIH6x", 0x100, 3, 1, 7, 0x112, 3, 1, orientation)
    return {">": b"MM", "<": b"II"}[order] + struct.pack(f"{order}HIH", 42, 8, 2) + entries


def oriented(jpeg, orientation):
    segments = [b"http://ns.adobe.com/xap/1.0/\0", b"Exif\0\0" + exif(orientation)]
    marked = [b"\xff\xe1" + struct.pack(">H", len(data) + 2) + data for data in segments]
    return jpeg[:2] + b"".join(marked) + jpeg[2:]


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


RAMP = np.arange(256, dtype="u1").reshape(16, 16, 1)
IMAGENET = {"mean": [123.675, 116.28, 103.53], "std": [58.395, 57.12, 57.375]}
NORMALISED = (RGB - IMAGENET["mean"]) / IMAGENET["std"]


@pytest.mark.parametrize(
    "q", [(1 / 255, -128), (0.00392129, -128), (1 / 127.5, -1), (1 / 128, 0), (1, 0), (1, -128)]
)
def test_pixels_span_an_input_that_is_quantised_for_a_usual_range(shell, q):
    assert_array_equal(seen(shell, png(RAMP), ([1, 16, 16, 1], "int8", q)), RAMP.astype(int) - 128)


@pytest.mark.parametrize(
    ("dtype", "q", "cause"),
    [
        ("float32", None, "its input is float32"),
        ("int32", None, "its input is int32"),
        ("int8", (0.5 / 255, -128), "0 to 0.5, which is none of the usual"),
        ("int8", (0.0187, -14), "-2.13 to 2.64"),
        ("int8", (1 / 127, 0), "-1.01 to 1"),
        ("int16", (1 / 32767, 0), "symmetric"),
    ],
)
def test_any_other_range_is_asked_for(shell, dtype, q, cause):
    model = shell.echo_model([1, 2, 4, 3], dtype, q)
    message = shell.fails("run", model, "-i", shell.write("x.png", png(RGB)))
    assert cause in message
    assert "--range 0,1" in message


def test_a_dimly_calibrated_input_gets_the_range_that_is_given(shell):
    model = ([1, 16, 16, 1], "int8", (0.5 / 255, -128))
    expected = np.minimum(2 * RAMP.astype(int) - 128, 127)
    assert_array_equal(seen(shell, png(RAMP), model, "--range", "0,1"), expected)


def test_a_saved_int8_frame_goes_in_unchanged_only_on_request(shell):
    frame = np.tile(np.arange(-120, 120, 10, dtype="i1"), (8, 1))[..., None]
    model = ([1, 8, 24, 1], "int8", (1 / 127.5, -1))
    assert_array_equal(seen(shell, png(frame), model, "--range", "raw"), frame)
    assert_array_equal(seen(shell, png(frame), model), frame ^ -128)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("0,1", RGB / 255),
        ("-1,1", RGB / 127.5 - 1),
        ("imagenet", NORMALISED),
        ("0,1,0,255,255,0", RGB * [1 / 255, 1, -1] + [0, 0, 255]),
    ],
)
def test_the_range_of_floats(shell, given, expected):
    assert_allclose(seen(shell, png(RGB), ([1, 2, 4, 3],), "--range", given), expected, atol=1e-6)


def described(shell, file, said, model, *flags):
    model = described_model(shell, metadata(**said), *model)
    return shell.output(model, "-i", shell.write("x.png", file), *flags)[0]


def test_metadata_gives_the_range_unless_the_user_does(shell):
    said, model = {"mean": [127.5], "std": [127.5]}, ([1, 2, 4, 3],)
    assert_allclose(described(shell, png(RGB), said, model), RGB / 127.5 - 1, atol=1e-6)
    assert_array_equal(described(shell, png(RGB), said, model, "--range", "0,255"), RGB)


def test_metadata_can_differ_by_channel(shell):
    planes = described(shell, png(RGB), IMAGENET, ([1, 3, 2, 4],))
    assert_allclose(planes, NORMALISED.transpose(2, 0, 1), atol=1e-6)
    stored = described(shell, png(RGB), IMAGENET, ([1, 2, 4, 3], "int8", (0.0187, -14)))
    assert_array_equal(stored, np.round(NORMALISED / 0.0187) - 14)
    one_std = described(shell, png(RGB), {"mean": [1, 2, 3], "std": [2]}, ([1, 2, 4, 3],))
    assert_array_equal(one_std, (RGB - [1, 2, 3]) / 2)


@pytest.mark.parametrize("q", [(1 / 128, 128), None])
def test_metadata_leaves_pixels_alone_where_the_input_stores_them_as_they_are(shell, q):
    said = {"mean": [127.5], "std": [127.5]}
    assert_array_equal(described(shell, png(RAMP), said, ([1, 16, 16, 1], "uint8", q)), RAMP)


def test_each_input_has_its_own_metadata(shell):
    model = described_model(shell, metadata(mean=[0], std=[2], place=1), [1, 2, 4, 3], inputs=2)
    array, picture = shell.write("x.npy", RGB.astype("f4")), shell.write("x.png", png(RGB))
    assert_array_equal(shell.output(model, "-i", array, picture)[0], RGB / 2)
    assert "--range" in shell.fails("run", model, "-i", picture, array)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (metadata(mean=[0], std=[1]), "says 0 to 255, but its input is quantised for -1 to 0.992"),
        (metadata(**IMAGENET), "for 3 channels"),
        (metadata(mean=[0], std=[0]), "damaged"),
        (metadata(mean=[127.5], std=[127.5])[:40], "damaged"),
    ],
    ids=["contradiction", "channels", "no deviation", "cut short"],
)
def test_metadata_that_cannot_be_right_is_not_used(shell, said, cause):
    model = described_model(shell, said, [1, 16, 16, 1], "uint8", (1 / 128, 128))
    assert cause in shell.fails("run", model, "-i", shell.write("x.png", png(RAMP)))
    assert_array_equal(shell.output(model, "-i", shell.write("x.npy", RAMP))[0], RAMP)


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
    quarters = np.arange(4, dtype="u1").reshape(2, 2, 1)
    for tags in exif(orientation, "<"), b"Exif\0\0" + exif(orientation):
        pixels = seen(shell, png(quarters, exif=tags), ([1, 2, 2], "uint8"))
        assert pixels.ravel().tolist() == [int(digit) for digit in shown]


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
