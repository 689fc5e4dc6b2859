"""The operators that turn sound into features: those of TFLM's signal library, and LiteRT's two."""

import numpy as np

from tests.differential import generator

GAIN_TABLE_SIZE = 125


def levels(b, rng, count, dtype="uint32", edges=()):
    """An input whose values have every length in bits, with the type's ends and `edges`."""
    most = np.iinfo(dtype).max
    edges = np.array([0, 1, 2, 3, most, *edges], dtype)

    def draw():
        values = rng.integers(0, most, count, dtype, endpoint=True)
        values >>= rng.integers(0, 8 * values.itemsize, count, dtype)
        return np.where(rng.random(count) < 0.1, rng.choice(edges, count), values)

    return b.input([count], dtype, values=draw)


def vector(b, dtype, count):
    return b.tensor(dtype, None, [count])


@generator("int16")
def signal_window(b, rng, scheme):
    x = b.input(rng.shape(), "int16", None)
    weights = rng.pick(b.random_constant, b.input)(x.shape[-1:], "int16", None)
    shift = rng.pick(12, 15, rng.between(0, 31))
    return b.custom("SignalWindow", [x, weights], b.like(x, x.shape), shift=shift)


def auto_scale(b, x):
    return b.custom("SignalFftAutoScale", [x], [b.like(x, x.shape), b.tensor("int32", None, [])])


@generator("int16")
def signal_fft_auto_scale(b, rng, scheme):
    peak = min(2 ** rng.between(0, 15) - rng.pick(0, 1), 32767)
    low, high = rng.pick((-peak, peak), (-peak, 0), (0, peak))
    return auto_scale(b, b.input([rng.between(1, 80)], "int16", None, low=low, high=high))


@generator("int16")
def signal_fft_auto_scale_clipped(b, rng, scheme):
    samples = rng.values([rng.between(2, 40)], "int16", -100, 100)
    samples[rng.integers(samples.size)] = -32768
    b.distrust("tflm", "it forgets a peak of -32768, and shifts that sample until it is 0")
    b.expect(lambda x: [x, 0])
    return auto_scale(b, b.input(samples.shape, "int16", None, values=samples))


@generator("int16")
def signal_energy(b, rng, scheme):
    bins = rng.between(1, 100)
    start = rng.pick(0, rng.between(0, bins - 1))
    end = rng.pick(bins, rng.between(start + 1, bins))
    x = b.input([2 * bins], "int16", None)
    y = b.custom("SignalEnergy", [x], vector(b, "uint32", bins), start_index=start, end_index=end)
    # TFLM leaves the other bins unwritten.
    signed = b.op("CAST", [y], vector(b, "int32", bins))
    return b.op("SLICE", [signed, [start], [end - start]], vector(b, "int32", end - start))


@generator("uint32")
def signal_filter_bank(b, rng, scheme):
    channels = rng.between(1, 40)
    widths = rng.integers(0, 9, channels + 1) + np.eye(1, channels + 1, dtype=int)[0]
    first_weights = np.cumsum(widths) - widths
    first_bins = np.maximum(first_weights + rng.integers(-3, 4, channels + 1), 0)
    bins = max(1, (first_bins + widths).max() - rng.pick(0, 2))
    # The padding of a band may reach past the last bin, with weights of zero.
    inside = np.repeat(first_bins - first_weights, widths) + np.arange(widths.sum()) < bins
    low, high = rng.pick((0, 4096), (None, None))
    weights = [rng.values(inside.shape, "int16", low, high) * inside for _ in range(2)]
    tables = [b.constant(x, "int16") for x in (*weights, first_bins, first_weights, widths)]
    y = vector(b, "uint64", channels)
    return b.custom("SignalFilterBank", [levels(b, rng, bins), *tables], y, num_channels=channels)


@generator("uint64")
def signal_filter_bank_square_root(b, rng, scheme):
    roots = [65535, 65536, 2**32 - 1, rng.between(2, 2**16), rng.between(2, 2**32 - 1)]
    ties = [root * root + root + past for root in roots for past in (0, 1)]
    x = levels(b, rng, rng.between(1, 300), "uint64", [2**32 - 1, 2**32, *ties])
    shift = b.input([], "int32", low=0, high=rng.pick(0, 15, 31))
    return b.custom("SignalFilterBankSquareRoot", [x, shift], vector(b, "uint32", *x.shape))


@generator("uint32")
def signal_filter_bank_spectral_subtraction(b, rng, scheme):
    channels, bits = rng.channels(), rng.pick(14, rng.between(0, 30))
    even, odd, least = (rng.between(0, 1 << bits) for _ in range(3))
    b.steps = 6
    return b.custom(
        "SignalFilterBankSpectralSubtraction",
        [levels(b, rng, channels)],
        [vector(b, "uint32", channels), vector(b, "uint32", channels)],
        num_channels=channels,
        smoothing=even,
        one_minus_smoothing=(1 << bits) - even,
        alternate_smoothing=odd,
        alternate_one_minus_smoothing=(1 << bits) - odd,
        min_signal_remaining=least >> rng.pick(0, 4),
        smoothing_bits=rng.pick(0, 10, rng.between(0, 31)),
        spectral_subtraction_bits=bits,
        clamping=rng.chance(),
    )


@generator("uint32")
def signal_pcan(b, rng, scheme):
    channels = rng.between(1, 300)
    low, high = rng.pick((-500, 500), (0, 8000), (None, None))
    gains = b.random_constant([GAIN_TABLE_SIZE], "int16", None, low=low, high=high)
    inputs = [levels(b, rng, channels), levels(b, rng, channels), gains]
    shift = rng.pick(6, rng.between(0, 20), rng.between(0, 63))
    return b.custom("SignalPCAN", inputs, vector(b, "uint32", channels), snr_shift=shift)


@generator("uint32")
def signal_filter_bank_log(b, rng, scheme):
    x = levels(b, rng, rng.between(1, 2000))
    return b.custom(
        "SignalFilterBankLog",
        [x],
        vector(b, "int16", *x.shape),
        input_correction_bits=rng.pick(0, 3, rng.between(0, 31)),
        # The last is so large that it wraps, which brings out the logarithm's lowest bits.
        output_scale=rng.pick(64, 1600, rng.between(1, 3000), 1 << 16),
    )


def spectrogram(b, x, window, stride, squared):
    b.distrust("tflm", "it lacks the operator")
    options = {"window_size": window, "stride": stride, "magnitude_squared": squared}
    return b.custom("AudioSpectrogram", [x], **options)


@generator("float32")
def audio_spectrogram(b, rng, scheme):
    window = rng.pick(2 ** rng.between(1, 9), rng.between(2, 40), rng.between(2, 700))
    stride = rng.between(1, 2 * window)
    samples = window - 1 if rng.chance(0.05) else window + rng.between(0, 4 * stride)
    x = b.input([samples, rng.pick(1, 1, 2, 3)], scheme.dtype)
    return spectrogram(b, x, window, stride, rng.chance())


@generator("float32")
def mfcc(b, rng, scheme):
    if rng.chance():
        window = rng.between(20, 700)
        powers = spectrogram(b, b.input([2 * window, 1], scheme.dtype), window, window // 2, True)
    else:
        shape = [rng.between(1, 2), rng.between(1, 4), rng.pick(257, rng.between(2, 300))]
        # The faintest reach the floor below the logarithm.
        powers = b.input(shape, scheme.dtype, low=0, high=rng.pick(1, 1e9, 1e-24))
    hertz = rng.pick(8000, 16000, 44100)
    rate = b.constant(hertz) if rng.chance() else b.input([1], "int32", None, values=[hertz])
    bands = rng.pick(40, rng.between(1, 130))
    b.distrust("tflm", "it lacks the operator")
    return b.custom(
        "Mfcc",
        [powers, rate],
        lower_frequency_limit=rng.pick(20.0, 0, 300.75),
        upper_frequency_limit=rng.pick(4000.0, hertz // 2, 3333.5),
        filterbank_channel_count=bands,
        dct_coefficient_count=rng.between(1, bands),
    )
