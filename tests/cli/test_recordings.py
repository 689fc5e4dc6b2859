import io
import wave

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.cases import ROOT

PCM = np.random.default_rng(0).integers(-32768, 32768, 1600, dtype="i2")


def wav(samples, rate=16000):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((samples[0].size, samples.itemsize, rate, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()


def heard(shell, file, model, *flags):
    return shell.output(shell.echo_model(*model), "-i", shell.write("x.wav", file), *flags)


@pytest.mark.parametrize(
    "samples", [PCM, PCM.astype("i4") << 16, np.stack([PCM, PCM], 1)], ids=["16", "32", "stereo"]
)
def test_an_int16_input_gets_frames_of_pcm(shell, samples):
    assert_array_equal(heard(shell, wav(samples), ([1, 400], "int16")), PCM.reshape(4, 1, 400))


def test_a_short_recording_is_padded_and_a_float_input_gets_real_values(shell):
    assert_array_equal(heard(shell, wav(PCM), ([2000],)), np.pad(PCM / 32768, (0, 400)))
    assert "25 ms of silence added" in shell.succeeds("run", "echo.tflite", "-i", "x.wav")


def test_frames_can_overlap(shell):
    frames = heard(shell, wav(PCM), ([800], "int16"), "--hop", "25")
    assert_array_equal(frames, [PCM[:800], PCM[400:1200], PCM[800:]])


def test_another_rate_is_resampled(shell):
    def tone(rate):
        return np.sin(2 * np.pi * 440 * np.arange(rate // 10) / rate) / 2

    file = wav((tone(44100) * 32768).astype("i2"), 44100)
    assert_allclose(heard(shell, file, ([1600],))[100:-100], tone(16000)[100:-100], atol=1e-3)
    at_8000 = heard(shell, file, ([800],), "--sample-rate", "8000")
    assert_allclose(at_8000[100:-100], tone(8000)[100:-100], atol=1e-3)


def test_a_preprocessors_features_fill_the_input(shell):
    preprocessor = shell.echo_model([1, 480], "int16", file="features.tflite")
    features = heard(shell, wav(PCM), ([1, 4, 480], "int16"), "--preprocessor", preprocessor)
    assert_array_equal(features[0], [PCM[start : start + 480] for start in range(0, 1280, 320)])


# The sums of each frame's features below are those of TensorFlow 2.19's audio_microfrontend
# operator, scaled to int8 as micro_speech and ESPHome do. In a window of 30 ms it rounds one weight
# otherwise than TFLM, which midge follows, so some later frames are a few steps off.
TIME = np.arange(4800)
CHIRP = wav(((TIME * TIME * 7 // 64 % 2001 - 1000) * (1 + TIME // 600)).astype("i2"))
FOR_FEATURES = ("int8", (26 / 255, -128))


@pytest.mark.parametrize("shape", [[1, 560], [1, 14, 40, 1]])
def test_an_input_that_is_quantised_for_the_micro_frontend_gets_its_features(shell, shape):
    sums = heard(shell, CHIRP, (shape, *FOR_FEATURES)).reshape(14, 40).sum(1)
    assert_array_equal(sums[[0, 1, 2, 13]], [4299, 3129, 3062, 1708])
    report = shell.succeeds("run", "echo.tflite", "-i", "x.wav")
    assert "40 features a frame from the micro frontend" in report


def test_a_streaming_model_gets_a_few_frames_at_a_time(shell):
    singly = heard(shell, CHIRP, ([1, 1, 40], *FOR_FEATURES))
    assert_array_equal(singly.sum(-1).ravel()[:3], [4299, 3129, 3062])
    in_threes = heard(shell, CHIRP, ([1, 3, 40], *FOR_FEATURES))
    assert_array_equal(in_threes[0].sum(-1), [[4299, 3257, 2629]])
    assert_allclose(in_threes[8].sum(-1), [[217, 308, 15]], atol=4)
    slower = heard(shell, CHIRP, ([1, 3, 40], *FOR_FEATURES), "--hop", "20")
    assert_array_equal(slower[0].sum(-1), [[4299, 3129, 3062]])


@pytest.mark.parametrize(("dtype", "unit"), [("float32", 25.6), ("int16", 1)])
def test_the_frontend_can_be_asked_for_in_another_shape(shell, dtype, unit):
    features = heard(shell, CHIRP, ([28, 8], dtype), "--frontend", "8,25", "--hop", "10")
    assert_allclose(features.sum(1)[[0, 1, 27]] * unit, [4954, 4659, 1360], rtol=1e-6)


@pytest.mark.parametrize(
    ("flags", "status", "expected"),
    [
        (["--frontend", "32"], 1, "makes 32 features a frame, which do not fill"),
        (["--frontend", "40", "--sample-rate", "8000"], 1, "at least 16000"),
        (["--frontend", "40", "--sample-rate", "22050.5"], 2, "not a whole number"),
        (["--frontend", "0"], 2, "--frontend's channels"),
        (["--frontend", "40,2000"], 2, "--frontend's window"),
        (["--frontend", "micro"], 2, "such as 40 or 32,25"),
        (["--frontend", ","], 2, "such as 40 or 32,25"),
        (["--frontend", "40", "--preprocessor", "echo.tflite"], 2, "only one"),
    ],
)
def test_refusals_of_the_frontend(shell, flags, status, expected):
    words = ["run", shell.echo_model([3, 40]), "-i", shell.write("x.wav", CHIRP), *flags]
    assert expected in shell.fails(*words, status=status)


def test_the_keyword_example_hears_both_words(shell):
    folder = ROOT / "examples/keywords"
    scores = shell.output(folder / "model.tflite", "-i", folder / "no_yes.wav")
    labels = (folder / "labels.txt").read_text().split()
    assert [labels[second.argmax()] for second in scores] == ["no", "yes"]


@pytest.mark.parametrize(
    ("file", "model", "expected"),
    [
        (wav(PCM), ([1, 49, 40],), "--preprocessor"),
        (wav(PCM), ([1, 1960], "int8", (0.2, -128)), "--frontend"),
        (wav(PCM)[:30], ([100],), "cannot be decoded"),
        (wav(PCM)[:44], ([100],), "no samples"),
        (wav(PCM, 10), ([100],), "1000 to 192000 Hz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(shell, file, model, expected):
    assert expected in shell.fails(
        "run", shell.echo_model(*model), "-i", shell.write("x.wav", file)
    )
