import io
import struct
import wave
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.cases import ROOT
from tests.cli.metadata import described_model, metadata

PCM = np.random.default_rng(0).integers(-32768, 32768, 1600, dtype="i2")
ENCODED = Path(__file__).parent / "recordings"
WAVEFORM = ["--frontend", "waveform"]


def wav(samples, rate=16000):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((samples[0].size, samples.itemsize, rate, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()


def riff(samples, *, tag=1, bits=None, kind=b"RIFF", size=None):
    """A mono WAV file with a chunk of odd length before the samples. `size` is what it claims."""
    order = ">" if kind == b"RIFX" else "<"

    def chunk(name, data, claimed=None):
        length = struct.pack(f"{order}I", len(data) if claimed is None else claimed)
        return name + length + data + bytes(len(data) % 2)

    data = samples.astype(samples.dtype.newbyteorder(order)).tobytes()
    width = len(data) // len(samples)
    fields = struct.pack(f"{order}HHIIHH", tag, 1, 16000, 16000 * width, width, bits or 8 * width)
    chunks = [chunk(b"fmt ", fields), chunk(b"JUNK", b"odd"), chunk(b"data", data, size)]
    if kind == b"RF64":
        chunks.insert(0, chunk(b"ds64", struct.pack("<3QI", 0, len(data), len(samples), 0)))
        chunks[-1:] = [chunk(b"data", data, 2**32 - 1), chunk(b"LIST", bytes(range(1, 101)))]
    return chunk(kind, b"WAVE" + b"".join(chunks))


def heard(shell, file, model, *flags):
    return shell.output(shell.echo_model(*model), "-i", shell.write("x.wav", file), *flags)


@pytest.mark.parametrize(
    "samples", [PCM, PCM.astype("i4") << 16, np.stack([PCM, PCM], 1)], ids=["16", "32", "stereo"]
)
def test_an_int16_input_gets_frames_of_pcm(shell, samples):
    assert_array_equal(heard(shell, wav(samples), ([1, 400], "int16")), PCM.reshape(4, 1, 400))


WAVS = {
    "24 bits": riff((PCM.astype("<i4") << 16).view("u1").reshape(-1, 4)[:, 1:]),
    "24 bits in 4 bytes": riff(PCM.astype("i4") << 16, bits=24),
    "float": riff(PCM.astype("f4") / 32768, tag=3),
    "double": riff(PCM / 32768, tag=3),
    "big-endian": riff(PCM, kind=b"RIFX"),
    "RF64": riff(PCM, kind=b"RF64"),
    "never closed": riff(PCM, size=0),
    "written to a pipe": riff(PCM, size=2**32 - 1),
}


@pytest.mark.parametrize("file", WAVS.values(), ids=WAVS)
def test_kinds_of_wav(shell, file):
    assert_array_equal(heard(shell, file, ([16], "int16")).ravel(), PCM)


def test_single_bytes_are_unsigned(shell):
    samples = np.arange(256, dtype="u1")
    assert_array_equal(heard(shell, wav(samples), ([256], "int16")), np.arange(-128, 128) * 256)


@pytest.mark.parametrize(
    ("name", "checksum"),
    [
        ("tones.flac", 0x92292C00),
        ("tones_a_law.wav", 0xE07E6FE4),
        ("tones_mu_law.wav", 0xAC32F087),
        ("tones_ima_adpcm.wav", 0x6B6475AD),
        ("tones_microsoft_adpcm.wav", 0x7142E47E),
        ("tones_gsm.wav", 0x13C389FD),
    ],
)
def test_an_exact_codec_gives_the_samples_that_libsndfile_does(shell, name, checksum):
    samples = heard(shell, (ENCODED / name).read_bytes(), ([1600],), *WAVEFORM)
    assert zlib.crc32(samples.ravel()[:1600].tobytes()) == checksum


@pytest.mark.parametrize("name", ["tones_vorbis.ogg", "tones_opus.ogg"])
def test_ogg(shell, name):
    turns = 2 * np.pi * np.arange(1600) / 16000
    mixed = np.sin(440 * turns) / 4 + np.sin(1000 * turns) / 8
    samples = heard(shell, (ENCODED / name).read_bytes(), ([1600], "int16")) / 32768
    assert_allclose(samples[400:-200], mixed[400:-200], atol=0.03)


def test_a_short_recording_is_padded_and_a_float_input_gets_real_values(shell):
    assert_array_equal(heard(shell, wav(PCM), ([16000],)), np.pad(PCM / 32768, (0, 14400)))
    assert "900 ms of silence added" in shell.succeeds("run", "echo.tflite", "-i", "x.wav")


@pytest.mark.parametrize(
    "model",
    [
        ([1, 640],),
        ([1, 43844, 1],),
        ([1, 490], "int16", (0.0075, 0)),
        ([1, 490], "int8", (1.1, 100)),
        ([1, 490], "int16"),
        ([1, 16000], "int8", (0.2, 0)),
        ([1, 49, 10, 1], "int8", (0.58, 83)),
        ([1, 49, 40],),
        ([1, 1960], "int8", (0.2, -128)),
    ],
    ids=str,
)
def test_an_input_that_does_not_show_what_it_takes_is_asked_about(shell, model):
    message = shell.fails("run", shell.echo_model(*model), "-i", shell.write("x.wav", wav(PCM)))
    assert all(word in message for word in ["--frontend", "--preprocessor", "mlperf_kws"])


def test_metadata_shows_a_waveform_and_its_rate(shell):
    model = described_model(shell, metadata(sample_rate=8000), [1600])
    recording = shell.write("x.wav", wav(PCM, 8000))
    assert_array_equal(shell.output(model, "-i", recording), PCM / 32768)
    model = described_model(shell, metadata(sample_rate=8000, channels=2), [1600])
    assert "takes 2 channels" in shell.fails("run", model, "-i", recording)


def test_a_frontend_leaves_the_other_inputs_alone(shell):
    files = [shell.write("x.wav", wav(PCM)), shell.write("state.npy", np.zeros(1600, "f4"))]
    samples = shell.output(shell.echo_model([1600], inputs=2), "-i", *files, *WAVEFORM)
    assert_array_equal(samples, PCM / 32768)


def test_frames_can_overlap(shell):
    frames = heard(shell, wav(PCM), ([800], "int16"), "--hop", "25")
    assert_array_equal(frames, [PCM[:800], PCM[400:1200], PCM[800:]])


def test_another_rate_is_resampled(shell):
    def tone(rate):
        return np.sin(2 * np.pi * 440 * np.arange(rate // 10) / rate) / 2

    file = wav((tone(44100) * 32768).astype("i2"), 44100)
    for rate in 8000, 16000, 48000:
        samples = heard(shell, file, ([rate // 10],), *WAVEFORM, "--sample-rate", rate)
        assert_allclose(samples[100:-100], tone(rate)[100:-100], atol=1e-3)
        assert_allclose(samples[-100:-5], tone(rate)[-100:-5], atol=1e-2)
    message = shell.fails("run", "echo.tflite", "-i", "x.wav", *WAVEFORM)
    assert "--sample-rate 44100" in message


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


def test_a_preset_sets_the_hop_that_a_long_input_leaves_open(shell):
    model = ([1, 98, 40], *FOR_FEATURES)
    for preset, sums in ("micro_speech", [3129, 3062]), ("micro_wake_word", [3257, 2629]):
        assert_array_equal(heard(shell, CHIRP, model, "--frontend", preset)[0, 1:3].sum(-1), sums)
    assert "Give --hop" in shell.fails("run", "echo.tflite", "-i", "x.wav")


def test_features_can_have_their_channels_first(shell):
    sums = heard(shell, CHIRP, ([1, 40, 14], *FOR_FEATURES))[0].sum(0)
    assert_array_equal(sums[[0, 1, 2, 13]], [4299, 3129, 3062, 1708])


# Frames 0, 13 and 48, as the models' training code computes them with TensorFlow 2.22.
MFCCS = {
    "mlperf_kws": [
        [8.891, 0.102, -1.314, -1.674, -1.628, -1.382, -0.812, -0.497, 0.031, 0.14],
        [22.859, -0.851, -1.512, -1.661, -0.811, -0.002, 0.085, 0.078, -0.004, 0.197],
        [-123.57] + [0] * 9,
    ],
    "arm_kws": [
        [3.719, -1.192, -2.499, -2.464, -1.847, -1.119, -0.257, -0.069, -0.235, -0.395],
        [16.816, 0.787, -0.038, -0.586, -0.247, 0.274, 0.27, 0.515, 0.404, 0.412],
        [-247.139] + [0] * 9,
    ],
}


@pytest.mark.parametrize("preset", MFCCS)
def test_mfccs_are_those_of_training(shell, preset):
    features = heard(shell, CHIRP, ([1, 490],), "--frontend", preset).reshape(49, 10)
    assert_allclose(features[[0, 13, 48]], MFCCS[preset], atol=1e-3)
    words = ["run", shell.echo_model([1, 250]), "-i", "x.wav", "--frontend", preset]
    assert "25 frames" in shell.fails(*words)


def test_each_invocation_is_scaled_to_its_own_peak(shell):
    clip = np.pad(PCM // 8, (320, 49 * 320 - 1920))
    clips = heard(shell, wav(np.r_[clip, 4 * clip]), ([490],), "--frontend", "mlperf_kws")
    assert_allclose(clips[0], clips[1], atol=1e-4)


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
        (["--frontend", "arm_kws", "--sample-rate", "4000"], 1, "at least 8000"),
        (["--frontend", "waveform"], 1, "which is not a waveform"),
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
        (riff(PCM, tag=0x55), ([100],), "does not read MP3"),
        (riff(PCM.astype("i4"), bits=24), ([100],), "does not describe its samples"),
        (riff(np.array([0, np.nan]), tag=3), ([100],), "sample 1 of the recording is nan"),
        ((ENCODED / "tones.flac").read_bytes()[:2000], ([100],), "cut short"),
        ((ENCODED / "tones_vorbis.ogg").read_bytes()[:99], ([100],), "neither Vorbis nor Opus"),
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
