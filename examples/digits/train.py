"""Trains the digit classifier, and writes model.tflite, labels.txt and seven.png beside this file.

pip install tensorflow-cpu scikit-learn pillow
python examples/digits/train.py
"""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from numpy.typing import NDArray
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

HERE = Path(__file__).parent
LABELS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]

Pictures = NDArray[np.float32]  # [count, 8, 8, 1], from 0 for paper to 1 for ink.


def network(batch_size: int | None) -> keras.Model:
    picture = keras.Input((8, 8, 1), batch_size=batch_size, name="picture")
    features = layers.Conv2D(16, 3, padding="same", activation="relu")(picture)
    x = layers.DepthwiseConv2D(3, padding="same", activation="relu")(features)
    x = layers.Conv2D(16, 1)(x)
    x = layers.ReLU()(layers.Add()([features, x]))
    x = layers.Flatten()(layers.AveragePooling2D(2)(x))
    return keras.Model(picture, layers.Dense(len(LABELS), activation="softmax")(x))


def quantize(trained: keras.Model, samples: Pictures) -> bytes:
    # With an open batch size, the converter would add operators that compute shapes.
    single = network(batch_size=1)
    single.set_weights(trained.get_weights())
    converter = tf.lite.TFLiteConverter.from_keras_model(single)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def classify(model: bytes, pictures: Pictures) -> list[int]:
    interpreter = tf.lite.Interpreter(model_content=model)
    interpreter.allocate_tensors()
    (source,), (sink,) = interpreter.get_input_details(), interpreter.get_output_details()
    scale, zero_point = source["quantization"]
    digits = []
    for codes in np.round(pictures / scale + zero_point).astype(np.int8):
        interpreter.set_tensor(source["index"], codes[None])
        interpreter.invoke()
        digits.append(int(interpreter.get_tensor(sink["index"]).argmax()))
    return digits


def main() -> None:
    keras.utils.set_random_seed(0)
    digits = load_digits()
    pictures = (digits.images[..., None] / 16).astype(np.float32)
    train, held_out, train_digits, held_out_digits = train_test_split(
        pictures, digits.target, test_size=0.2, stratify=digits.target, random_state=0
    )

    trained = network(batch_size=None)
    trained.compile(keras.optimizers.Adam(0.005), "sparse_categorical_crossentropy")
    trained.fit(train, train_digits, epochs=25, verbose=0)
    model = quantize(trained, train[:300])
    correct = np.sum(classify(model, held_out) == held_out_digits)
    print(f"{len(model)} bytes; {correct} of {len(held_out)} held-out digits are read correctly")

    (HERE / "model.tflite").write_bytes(model)
    (HERE / "labels.txt").write_text("\n".join(LABELS) + "\n")
    seven = held_out[held_out_digits == 7][0, :, :, 0]
    Image.fromarray(np.round(seven * 255).astype(np.uint8)).save(HERE / "seven.png")


if __name__ == "__main__":
    main()
