"""Trains the keyword model on synthetic speech, and writes model.tflite, labels.txt and no_yes.wav.

apt install espeak-ng
pip install tensorflow-cpu
python examples/keywords/train_keywords.py
"""

import io
import subprocess
import wave
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from numpy.typing import NDArray
from tensorflow.lite.experimental.microfrontend.python.ops import audio_microfrontend_op

HERE = Path(__file__).parent
LABELS = ["other", "yes", "no"]
OTHER_WORDS = """up down left right on off stop go one two three four five six seven eight nine zero
    hello water table yellow never music open this listen morning""".split()  # noqa: SIM905
ACCENTS = ["en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-us-nyc"]
VOICES = ["m1", "m2", "m3", "m4", "m5", "m6", "f1", "f2", "f3", "f5", "klatt", "klatt2", "klatt3"]
HELD_OUT_VOICES = ["m7", "f4"]
RATE, FRAMES, CHANNELS = 16000, 49, 40
LARGEST_FEATURE = 26

Floats = NDArray[np.float32]
rng = np.random.default_rng(0)


def speak(word: str, voice: str) -> Floats:
    """With a random accent, speed and pitch. The peak is 1."""
    flags = ["-v", f"{rng.choice(ACCENTS)}+{voice}"]
    flags += ["-s", str(rng.integers(100, 190)), "-p", str(rng.integers(25, 80))]
    file = subprocess.check_output(["espeak-ng", "--stdout", *flags, word])
    with wave.open(io.BytesIO(file)) as reader:
        sound = np.frombuffer(reader.readframes(reader.getnframes()), "<i2")
        # A rate that is a little off gives a larger or smaller speaker.
        length = int(len(sound) * RATE / reader.getframerate() * rng.uniform(0.9, 1.1))
    resampled = np.fft.irfft(np.fft.rfft(sound), length)
    resampled /= np.abs(resampled).max()
    start, *_, end = np.flatnonzero(np.abs(resampled) > 0.01)
    return resampled[start:end][:RATE].astype(np.float32)


def record(speech: Floats, seconds: float) -> NDArray[np.int16]:
    """Puts the speech somewhere in the last second of some noise."""
    length = int(seconds * RATE)
    slope = (1 + np.arange(length // 2 + 1)) ** -rng.uniform(0, 1)
    sound = np.fft.irfft(np.fft.rfft(rng.normal(size=length)) * slope, length)
    sound *= 10 ** rng.uniform(-4, -1.8) / sound.std()
    start = length - rng.integers(len(speech), RATE + 1)
    sound[start : start + len(speech)] += speech * rng.uniform(0.1, 0.8)
    return np.asarray(sound.clip(-1, 1) * 32767, np.int16)


def features(sound: NDArray[np.int16]) -> Floats:
    """Of the last second, as micro_speech and `midge run` make them."""
    frames = audio_microfrontend_op.audio_microfrontend(
        tf.constant(sound), window_size=30, window_step=20, num_channels=CHANNELS
    )
    scaled = np.minimum(frames.numpy()[-FRAMES:, None] / 25.6, LARGEST_FEATURE)
    return np.asarray(scaled, np.float32)


def examples(voices: list[str], utterances: int) -> tuple[Floats, NDArray[np.int64]]:
    """Each utterance is recorded four times. A fifth of the `other` ones are only noise."""
    clips, classes = [], []
    for label in rng.choice(LABELS, utterances, p=[0.5, 0.25, 0.25]):
        speech = speak(rng.choice(OTHER_WORDS) if label == "other" else label, rng.choice(voices))
        if label == "other" and rng.random() < 0.2:
            speech[:] = 0
        clips += [features(record(speech, seconds)) for seconds in (1, 1, 1.5, 2)]
        classes += [LABELS.index(label)] * 4
    return np.stack(clips), np.array(classes)


def network(batch_size: int | None) -> keras.Model:
    x = frames = keras.Input((FRAMES, 1, CHANNELS), batch_size=batch_size, name="features")
    for length in (3, 5, 5):
        x = layers.Conv2D(16, (length, 1), strides=2, padding="same", use_bias=False)(x)
        x = layers.ReLU()(layers.BatchNormalization(momentum=0.9)(x))
    x = layers.Flatten()(layers.MaxPooling2D((x.shape[1], 1))(x))
    return keras.Model(frames, layers.Dense(len(LABELS), activation="softmax")(x))


def quantize(trained: keras.Model, samples: Floats) -> bytes:
    # With an open batch size, the converter would add operators that compute shapes.
    single = network(batch_size=1)
    single.set_weights(trained.get_weights())
    samples = samples.copy()
    samples[0, 0, 0, :2] = 0, LARGEST_FEATURE  # The input's range is then the usual one.
    converter = tf.lite.TFLiteConverter.from_keras_model(single)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def classify(model: bytes, clips: Floats) -> list[int]:
    interpreter = tf.lite.Interpreter(model_content=model)
    interpreter.allocate_tensors()
    (source,), (sink,) = interpreter.get_input_details(), interpreter.get_output_details()
    scale, zero_point = source["quantization"]
    classes = []
    for codes in np.round(clips / scale + zero_point).astype(np.int8):
        interpreter.set_tensor(source["index"], codes[None])
        interpreter.invoke()
        classes.append(int(interpreter.get_tensor(sink["index"]).argmax()))
    return classes


def main() -> None:
    keras.utils.set_random_seed(0)
    train, train_classes = examples(VOICES, 800)
    held_out, held_out_classes = examples(HELD_OUT_VOICES, 100)

    trained = network(batch_size=None)
    trained.compile(keras.optimizers.Adam(0.003), "sparse_categorical_crossentropy")
    trained.fit(train, train_classes, batch_size=64, epochs=20, verbose=0)
    model = quantize(trained, train[:300])
    correct = np.sum(classify(model, held_out) == held_out_classes)
    print(f"{len(model)} bytes; {correct} of {len(held_out)} held-out clips are heard correctly")

    (HERE / "model.tflite").write_bytes(model)
    (HERE / "labels.txt").write_text("\n".join(LABELS) + "\n")
    with wave.open(str(HERE / "no_yes.wav"), "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        for word in ("no", "yes"):
            writer.writeframes(record(speak(word, HELD_OUT_VOICES[0]), 1).tobytes())


if __name__ == "__main__":
    main()
