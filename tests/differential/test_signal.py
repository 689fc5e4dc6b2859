"""What the peers cannot judge of the signal operators: errors, and what TFLM leaves unwritten."""

import numpy as np
import pytest

from tests.differential import registry
from tests.differential.flex import flex
from tests.differential.unjudged import assert_runs_or_is_refused_when_damaged, build, complaint


def given(b, values, dtype="int16"):
    return b.input(np.shape(values), dtype, None, values=values)


def framed(b, name, samples, **options):
    x = given(b, samples)
    return b.custom(name, [x], [b.like(x), b.tensor("bool")], **options)[0]


def stacked(b, step):
    options = {"stacker_left_context": 1, "stacker_right_context": 1, "stacker_step": step}
    return framed(b, "SignalStacker", [7], num_channels=1, **options)


def energies(b, end):
    x = given(b, [1, 1, 3, 4, 1, 1])
    return b.custom("SignalEnergy", [x], b.tensor("uint32"), start_index=1, end_index=end)


def filtered(b, first_bins, widths):
    tables = [b.constant(x, "int16") for x in ([1, 1], [1, 1], first_bins, [0, 1], widths)]
    x = given(b, [1, 2], "uint32")
    return b.custom("SignalFilterBank", [x, *tables], b.tensor("uint64"), num_channels=1)


def rooted(b, shift):
    inputs = [given(b, [4], "uint64"), given(b, shift, "int32")]
    return b.custom("SignalFilterBankSquareRoot", inputs, b.tensor("uint32"))


def short_gain_table(b):
    x = given(b, [1], "uint32")
    return b.custom("SignalPCAN", [x, x, b.constant([1] * 124, "int16")], snr_shift=6)


def spectrogram(b, **options):
    x = given(b, np.ones((8, 1)), "float32")
    return b.custom("AudioSpectrogram", [x], **{"window_size": 4, "stride": 2} | options)


def mfcc(b, rate=(16000,), **options):
    usual = {"lower_frequency_limit": 20, "upper_frequency_limit": 4000}
    usual |= {"filterbank_channel_count": 4, "dct_coefficient_count": 2}
    return b.custom("Mfcc", [given(b, np.ones((1, 1, 9)), "float32"), rate], **usual | options)


def inverse(b, name, lengths):
    return flex(b, name, [given(b, np.ones((2, 5)), "complex64"), lengths], b.tensor("float32"))


def rectified_product(b):
    x = given(b, [1j], "complex64")
    return b.op("MUL", [x, x], activation="RELU")


REFUSALS = {
    "odd_fft": (lambda b: b.custom("SignalRfft", [given(b, [1])], fft_length=9), "must be even"),
    "fft_of_14": (lambda b: b.custom("SignalRfft", [given(b, [1])], fft_length=14), "above 5"),
    "few_bins": (lambda b: b.custom("SignalIrfft", [given(b, [1] * 4)], fft_length=4), "shape"),
    "energy_past_the_end": (lambda b: energies(b, 4), "end_index"),
    "band_before_the_bins": (lambda b: filtered(b, [0, -1], [1, 1]), "-1"),
    "band_past_the_weights": (lambda b: filtered(b, [0, 1], [1, 77]), "77"),
    "negative_shift": (lambda b: rooted(b, -1), "outside what the operator is defined for"),
    "long_shift": (lambda b: rooted(b, 32), "outside what the operator is defined for"),
    "short_gain_table": (short_gain_table, "shape"),
    "no_frame_step": (lambda b: framed(b, "SignalFramer", [1], frame_size=1), "frame_step"),
    "step_past_the_stack": (lambda b: stacked(b, 4), "stacker_step"),
    "window_of_one": (lambda b: spectrogram(b, window_size=1), "window_size"),
    "endless_window": (lambda b: spectrogram(b, window_size=2**31 - 1), "window_size"),
    "no_stride": (lambda b: spectrogram(b, stride=0), "stride"),
    "countless_bands": (lambda b: mfcc(b, filterbank_channel_count=2**30), "channel_count"),
    "more_coefficients_than_bands": (lambda b: mfcc(b, dct_coefficient_count=5), "dct_coeff"),
    "limits_in_reverse": (lambda b: mfcc(b, lower_frequency_limit=4000), "upper_frequency_limit"),
    "limit_past_the_bins": (lambda b: mfcc(b, upper_frequency_limit=1e30), "half the sample rate"),
    "negative_rate": (lambda b: mfcc(b, [-77]), "-77"),
    "low_rate_in_an_input": (lambda b: mfcc(b, given(b, [4000], "int32")), "is defined for"),
    "odd_inverse": (lambda b: inverse(b, "IRFFT", [7]), "must be even"),
    "inverse_past_the_bins": (lambda b: inverse(b, "IRFFT", [10]), "shape"),
    "inverse_past_the_rows": (lambda b: inverse(b, "IRFFT2D", [3, 8]), "shape"),
    "one_length_for_two_axes": (lambda b: inverse(b, "IRFFT2D", [8]), "shape"),
    "complex_activation": (rectified_product, "fused_activation_function"),
}

# The outputs of two invocations.
ZEROS = {
    "energy": (lambda b: energies(b, 2), np.uint32([[0, 25, 0]] * 2)),
    "stacker": (lambda b: stacked(b, 1), np.int16([[0, 0, 0], [7, 7, 7]])),
    "framer": (
        lambda b: framed(b, "SignalFramer", [1, 2], frame_size=2, frame_step=1),
        np.int16([[[0, 0], [1, 2]], [[2, 1], [1, 2]]]),
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_input_gets_a_clear_error(midge, tmp_path, name):
    generate, words = REFUSALS[name]
    status, _, message = str(complaint(midge, tmp_path, build(generate))).partition(": ")
    assert status == "midge exits with 1"
    assert words in message.replace(str(tmp_path), "")


@pytest.mark.parametrize("name", ZEROS)
def test_what_is_not_computed_is_zero(midge, tmp_path, name):
    generate, expected = ZEROS[name]
    assert complaint(midge, tmp_path, build(generate), [expected]) is None


@pytest.mark.parametrize("name", registry.names(["fourier", "audio_features", "streaming"]))
def test_a_damaged_model_runs_or_is_refused(midge, tmp_path, name):
    for seed in range(4):
        assert_runs_or_is_refused_when_damaged(midge, tmp_path, name, seed)
