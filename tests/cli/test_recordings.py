import io
import wave

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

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


@pytest.mark.parametrize(
    ("file", "model", "expected"),
    [
        (wav(PCM), ([1, 49, 40],), "--preprocessor"),
        (wav(PCM), ([1, 1960], "int8", (0.1, -128)), "--preprocessor"),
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
