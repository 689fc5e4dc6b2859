"""Converts the test networks with TensorFlow. make_models.py runs this in a process of its own."""

import sys
import tempfile
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from tests import cases
from tests.models import functions

OPS = tf.lite.OpsSet


def chain(shape, *steps, batch_size=1):
    return keras.Sequential([keras.Input(shape, batch_size=batch_size), *steps])


def conv(filters, size, **options):
    # Keras starts biases at zero, which would hide a kernel that ignores them.
    return layers.Conv2D(filters, size, bias_initializer="random_normal", **options)


def dense(units, **options):
    return layers.Dense(units, bias_initializer="random_normal", **options)


def residual():
    picture = keras.Input((8, 8, 3), batch_size=1)
    features = conv(8, 3, padding="same", activation="relu")(picture)
    x = layers.DepthwiseConv2D(3, padding="same", activation="relu6")(features)
    x = layers.Add()([features, conv(8, 1)(x)])
    x = layers.Flatten()(layers.AveragePooling2D(4)(x))
    return keras.Model(picture, dense(5, activation="softmax")(x))


def keyword():
    first = conv(8, (10, 4), strides=2, padding="same", activation="relu")
    rest = conv(4, 3, strides=2, activation="relu"), layers.Flatten()
    return chain((25, 10, 1), first, *rest, dense(4, activation="softmax"))


def permute():
    first = layers.Permute((2, 3, 1)), conv(4, 3, activation="relu")
    return chain((3, 6, 5), *first, layers.Permute((3, 1, 2)), layers.Flatten(), dense(3))


def small_cnn(batch_size=1):
    """The converter compresses only weights of 1,024 values or more, which the dense layer has."""
    steps = conv(8, 3, activation="relu"), layers.MaxPooling2D(), layers.Flatten(), dense(16)
    return chain((8, 8, 2), *steps, batch_size=batch_size)


def stateful_lstm():
    return chain((3, 4), layers.LSTM(5, stateful=True), dense(2))


def gru():
    return chain((5, 3), layers.GRU(4, return_sequences=True))


def masked_stack():
    both_ways = layers.Bidirectional(layers.LSTM(3, return_sequences=True))
    return chain((5, 2), layers.Masking(), both_ways, layers.GRU(2), batch_size=None)


def passed_state():
    x = keras.Input((4, 3))
    sequence, state = layers.GRU(3, return_sequences=True, return_state=True)(x)
    return keras.Model(x, layers.SimpleRNN(3, return_sequences=True)(sequence, initial_state=state))


class RunningTotal(tf.Module):
    def __init__(self):
        self.total = tf.Variable([[1.5, -2.0, 0.25, 8.0]])

    @tf.function(input_signature=[tf.TensorSpec([1, 4])])
    def add(self, x):
        self.total.assign(self.total + x)
        return {"total": self.total.read_value()}

    @tf.function(input_signature=[tf.TensorSpec([1, 4])])
    def scaled(self, x):
        return {"product": self.total * x}


class HyperbolicSine(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([1, 4])])
    def sinh(self, x):
        return tf.math.sinh(x)


def from_keras(network, scheme="float32"):
    converter = tf.lite.TFLiteConverter.from_keras_model(network)
    if scheme != "float32":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if scheme == "float16":
        converter.target_spec.supported_types = [tf.float16]
    if scheme in ("int8", "int16"):
        samples = np.random.default_rng(0).uniform(-1, 1, (50, 1, *network.input_shape[1:]))
        converter.representative_dataset = lambda: ([x] for x in samples.astype(np.float32))
        converter.inference_input_type = converter.inference_output_type = tf.as_dtype(scheme)
        converter.target_spec.supported_ops = [
            OPS.TFLITE_BUILTINS_INT8
            if scheme == "int8"
            else OPS.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
        ]
    return converter.convert()


def from_module(module, signatures, flex=False):
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, {key: getattr(module, key) for key in signatures})
        converter = tf.lite.TFLiteConverter.from_saved_model(folder, signatures)
        if flex:
            converter.target_spec.supported_ops = [OPS.TFLITE_BUILTINS, OPS.SELECT_TF_OPS]
        return converter.convert()


MODELS = {
    "residual_int8": lambda: from_keras(residual(), "int8"),
    "residual_float32": lambda: from_keras(residual()),
    "keyword_int8": lambda: from_keras(keyword(), "int8"),
    "permute_int8": lambda: from_keras(permute(), "int8"),
    "stateful_lstm": lambda: from_keras(stateful_lstm()),
    "while_gru": lambda: from_keras(gru()),
    "resource_variable": lambda: from_module(RunningTotal(), ["add"]),
    "two_signatures": lambda: from_module(RunningTotal(), ["add", "scaled"]),
    "open_batch_int8": lambda: from_keras(small_cnn(batch_size=None), "int8"),
    "cnn_16x8": lambda: from_keras(small_cnn(), "int16"),
    "cnn_dynamic_range": lambda: from_keras(small_cnn(), "dynamic_range"),
    "cnn_float16": lambda: from_keras(small_cnn(), "float16"),
    "flex_sinh": lambda: from_module(HyperbolicSine(), ["sinh"], flex=True),
}

# With an open batch, these need TensorLists. No peer has those, so Keras gives the answers.
WITH_LISTS = {"flex_list_masked": masked_stack, "flex_list_state": passed_state}


def record_with_lists(folder, network):
    converter = tf.lite.TFLiteConverter.from_keras_model(network)
    converter.target_spec.supported_ops = [OPS.TFLITE_BUILTINS, OPS.SELECT_TF_OPS]
    converter._experimental_lower_tensor_list_ops = False
    x = np.random.default_rng(0).uniform(-1, 1, (3, 1, *network.input_shape[1:])).astype("float32")
    x[1, :, 2] = x[2, :, -2:] = 0  # Steps for a mask to pass over.
    y = np.stack([network(sample) for sample in x])
    cases.save(folder, converter.convert(), [x], [y], [cases.tolerance(y)], "tensorflow")


def masked_sound(x):
    """As a denoiser does it: to spectra, through a gain for each bin, and back."""
    spectra = tf.signal.stft(x, 32, 16)
    gains = tf.cast(tf.sigmoid(tf.abs(spectra)), tf.complex64)
    return tf.signal.inverse_stft(spectra * gains, 32, 16)


def cropped_spectrum(x):
    spectrum = tf.signal.rfft2d(tf.reshape(x, [2, 8, 16]))
    return tf.signal.irfft2d(spectrum[1, None, ::-1, 1:], [4, 12])


def cepstra(x):
    powers = tf.raw_ops.AudioSpectrogram(
        input=x[:, None], window_size=100, stride=50, magnitude_squared=True
    )
    return tf.raw_ops.Mfcc(spectrogram=powers, sample_rate=8000, filterbank_channel_count=20)


# Functions of 256 samples, to which TensorFlow itself gives the answers.
OF_SOUND = {
    "signal_istft": masked_sound,
    "signal_irfft2d": cropped_spectrum,
    "signal_mfcc": cepstra,
}


def record_of_sound(folder, function):
    graph = tf.function(function).get_concrete_function(tf.TensorSpec([256]))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([graph], tf.Module())
    # With Flex allowed, AudioSpectrogram and Mfcc would be Flex operators too.
    converter.allow_custom_ops = function is cepstra
    if not converter.allow_custom_ops:
        converter.target_spec.supported_ops = [OPS.TFLITE_BUILTINS, OPS.SELECT_TF_OPS]
    x = np.random.default_rng(0).uniform(-1, 1, (3, 256)).astype("float32")
    y = np.stack([graph(tf.constant(sample)) for sample in x])
    cases.save(folder, converter.convert(), [x], [y], [cases.tolerance(y)], "tensorflow")


if __name__ == "__main__":
    for name in sys.argv[1:] or MODELS | WITH_LISTS | OF_SOUND | functions.FUNCTIONS:
        keras.utils.set_random_seed(0)
        path = Path(__file__).with_name(name) / "model.tflite"
        path.parent.mkdir(exist_ok=True)
        if name in WITH_LISTS:
            record_with_lists(path.parent, WITH_LISTS[name]())
        elif name in OF_SOUND:
            record_of_sound(path.parent, OF_SOUND[name])
        elif name in functions.FUNCTIONS:
            functions.record(path.parent, *functions.FUNCTIONS[name])
        else:
            path.write_bytes(MODELS[name]())
