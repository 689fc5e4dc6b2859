"""Layers that carry state from one invocation to the next."""

from types import SimpleNamespace

import numpy as np

from tests.differential import generator
from tests.differential.builder import Quantization
from tests.differential.families.convolution import activations


def start(b, rng, scheme, single_step=False):
    """Returns the input, its batch size and the options that go with it."""
    b.steps = 3
    batches, steps, time_major = rng.pick(1, 1, 2, 3), rng.between(1, 4), rng.chance()
    outer = [batches] if single_step else [steps, batches] if time_major else [batches, steps]
    options = {} if single_step else {"time_major": time_major}
    if scheme == "hybrid":
        b.distrust("tflm", "it reads the int8 weights as floats")
        options["asymmetric_quantize_inputs"] = rng.chance()
        b.tolerate("a last-bit difference can move a requantised state by a step", relative=0.01)
    return activations(b, [*outer, rng.channels()], scheme), batches, options


def lstm_form(rng, parts=("coupled", "peephole", "projection", "norm")):
    """An LSTM's sizes, and which of the optional `parts` it has."""
    form = SimpleNamespace(coupled=False, peephole=False, projection=False, norm=False)
    for part in parts:
        setattr(form, part, rng.chance(0.4))
    form.cells = rng.between(2, 24) if form.norm else rng.channels(24)
    # LiteRT overruns a buffer if the projection widens.
    form.size = rng.channels(form.cells) if form.projection else form.cells
    return form


def lstm_pass(b, rng, scheme, x, batches, form, aux=None):
    """Returns one direction's parameters, states, layer norms and auxiliary weights."""
    cells, size = form.cells, form.size
    if scheme.quantized and form.peephole:
        size = cells  # LiteRT's integer peepholes take the output's size for the cell's.

    def gates(make, has=True):
        return [make(g) if has and (g or not form.coupled) else None for g in range(4)]

    def matrix(rows, columns):
        return b.weights([rows, columns], scheme.weights)

    def bias(count, source, w, norm=None):
        if norm and scheme.quantized:
            q = Quantization(norm.q.scale / 1024)
            return b.random_constant([count], "int32", q, low=-(2**22), high=2**22)
        return b.bias(count, scheme.bias, source, w)

    hidden_q = cell_q = None
    if scheme.quantized:
        hidden_q = rng.fit(scheme.dtype, 0.25)
        cell_q = Quantization(2.0 ** rng.between(-15, -9))
    hidden = b.variable([batches, size], scheme.dtype, hidden_q)
    cell = b.variable([batches, cells], "int16" if scheme.quantized else "float32", cell_q)
    wide = "int16" if scheme.quantized else "float32"
    matrices = gates(lambda _: matrix(cells, x.shape[-1]))
    recurrent = gates(lambda _: matrix(cells, size))
    peephole_type = wide if scheme.quantized else scheme.weights
    peepholes = gates(lambda _: b.weights([cells], peephole_type), form.peephole)
    norms = gates(lambda _: b.weights([cells], wide), form.norm)
    biases = gates(lambda g: bias(cells, x, matrices[g], norms[g]))
    projection = [None, None]
    if form.projection:
        projection[0] = matrix(size, cells)
        projection[1] = rng.pick(None, bias(size, hidden, projection[0]))
    aux_matrices = gates(lambda _: matrix(cells, aux.shape[-1]), aux)
    parameters = [*matrices, *recurrent, *peepholes[:2], peepholes[3], *biases, *projection]
    return parameters, [hidden, cell], norms, aux_matrices


def lstm_options(rng, tanh_only):
    return {
        "activation": "TANH" if tanh_only else rng.pick("TANH", "TANH", "RELU6", "RELU_N1_TO_1"),
        "cell_clip": rng.pick(0.0, 10.0, rng.log_uniform(0.2, 3)),
        "proj_clip": rng.pick(0.0, rng.log_uniform(0.2, 3)),
    }


def one_way_lstm(b, rng, scheme, name, form):
    x, batches, options = start(b, rng, scheme, single_step=name == "LSTM")
    return lstm_over(b, rng, scheme, name, form, x, batches, options)


def lstm_over(b, rng, scheme, name, form, x, batches, options):
    parameters, states, norms, _ = lstm_pass(b, rng, scheme, x, batches, form)
    hidden = states[0]
    intermediates = []
    if scheme.quantized:
        sums = [Quantization(rng.log_uniform(2**-11, 2**-8)) for _ in range(4)]
        emitted = Quantization(2**-7, rng.between(-9, 9)) if form.projection else hidden.q
        intermediates = [b.tensor("int16", q, [0]) for q in sums]
        intermediates.append(b.tensor(scheme.dtype, emitted, [0]))
    options = lstm_options(rng, scheme.quantized) | options
    if options["activation"] != "TANH":
        b.distrust("tflm", "it knows only tanh")
    y = b.like(hidden, [*x.shape[:-1], hidden.shape[1]])
    inputs = [x, *parameters, *states, *norms]
    return b.op(name, inputs, y, intermediates=intermediates, **options)


@generator("float32", "int8", "int16", "hybrid")
def plain_lstm(b, rng, scheme):
    return one_way_lstm(b, rng, scheme, "UNIDIRECTIONAL_SEQUENCE_LSTM", lstm_form(rng, ()))


@generator("float32", "int8", "hybrid", each=["UNIDIRECTIONAL_SEQUENCE_LSTM", "LSTM"])
def any_lstm(b, rng, scheme, name):
    return one_way_lstm(b, rng, scheme, name, lstm_form(rng))


def outputs_of(b, x, options):
    return [b.like(x) for _ in range(1 if options["merge_outputs"] else 2)]


@generator("float32", "hybrid")
def bidirectional_sequence_lstm(b, rng, scheme):
    x, batches, options = start(b, rng, scheme)
    # LiteRT steps through a batch-major state by the width of the merged output.
    options["merge_outputs"] = (options["time_major"] or batches == 1) and rng.chance()
    weighted = rng.chance(0.4)
    aux_shape = [*x.shape[:2], rng.channels() if weighted else x.shape[2]]
    aux = activations(b, aux_shape, scheme) if weighted or rng.chance() else None
    form = lstm_form(rng, ("coupled", "peephole", "projection"))
    passes = [lstm_pass(b, rng, scheme, x, batches, form, weighted and aux) for _ in range(2)]
    parameters, states, _, aux_matrices = (one + other for one, other in zip(*passes, strict=True))
    options |= lstm_options(rng, tanh_only=False)
    inputs = [x, *parameters, *states, aux, *aux_matrices]
    return b.op("BIDIRECTIONAL_SEQUENCE_LSTM", inputs, outputs_of(b, x, options), **options)


def rnn_pass(b, rng, scheme, x, batches):
    units = rng.channels(24)
    w, recurrent = (b.weights([units, size], scheme.weights) for size in (x.shape[-1], units))
    return [w, recurrent, b.bias(units, "float32", x, w), b.variable([batches, units], "float32")]


def rnn_activation(rng):
    return rng.pick("TANH", "TANH", "NONE", "RELU", "RELU6", "RELU_N1_TO_1", "SIGN_BIT")


@generator("float32", "hybrid", each=["RNN", "UNIDIRECTIONAL_SEQUENCE_RNN"])
def one_way_rnn(b, rng, scheme, name):
    x, batches, options = start(b, rng, scheme, single_step=name == "RNN")
    inputs = [x, *rnn_pass(b, rng, scheme, x, batches)]
    return b.op(name, inputs, activation=rnn_activation(rng), **options)


def expect_both_ways(b, passes, aux_matrices, options):
    """A bidirectional tanh RNN in real numbers."""
    states = [np.zeros(state.shape) for *_, state in passes]
    time_axis = 0 if options["time_major"] else 1

    def direction(side, values, aux):
        w, recurrent, bias, _ = passes[side]
        sums = values @ w.real().T + bias.values
        if aux_matrices[side]:
            sums += aux @ aux_matrices[side].real().T
        for step in np.moveaxis(sums, time_axis, 0)[:: -1 if side else 1]:
            step[...] = states[side] = np.tanh(step + states[side] @ recurrent.real().T)
        return sums

    def expected(values, aux=None):
        backward = values if aux is None or aux_matrices[1] else aux
        both = [direction(0, values, aux), direction(1, backward, aux)]
        return np.concatenate(both, -1) if options["merge_outputs"] else both

    b.expect(expected)


@generator("float32", "hybrid")
def bidirectional_sequence_rnn(b, rng, scheme):
    x, batches, options = start(b, rng, scheme)
    weighted = rng.chance(0.4)
    aux_size = rng.pick(x.shape[2], rng.channels()) if weighted else x.shape[2]
    aux = activations(b, [*x.shape[:2], aux_size], scheme) if weighted or rng.chance(0.3) else None
    passes = [rnn_pass(b, rng, scheme, x, batches) for _ in range(2)]
    aux_matrices = [
        b.weights([w.shape[0], aux_size], scheme.weights) if weighted else None for w, *_ in passes
    ]
    options |= {"merge_outputs": rng.chance(), "activation": rnn_activation(rng)}
    time_major, hybrid = options["time_major"], scheme == "hybrid"
    faults = {
        "it repeats a time-major hybrid sequence": hybrid and time_major,
        "its batch-major backward pass ignores its input": aux and not (weighted or time_major),
        "it takes the wrong auxiliary rows": aux_size != x.shape[2] and (hybrid or time_major),
    }
    if fault := next((text for text, applies in faults.items() if applies), None):
        b.distrust("litert", fault)
        options["activation"] = "TANH"
        if hybrid:
            b.tolerate("real numbers are not quantised on the way", relative=0.15)
            for _, recurrent, *_ in passes:  # Or the state would amplify that difference.
                recurrent.q.scale /= 8
        expect_both_ways(b, passes, aux_matrices, options)
    inputs = [x, *passes[0], *passes[1], aux, *aux_matrices]
    return b.op("BIDIRECTIONAL_SEQUENCE_RNN", inputs, outputs_of(b, x, options), **options)


@generator("float32", "int8", "hybrid")
def svdf(b, rng, scheme):
    x, _, options = start(b, rng, scheme, single_step=True)
    units, rank, memory = rng.channels(20), rng.between(1, 3), rng.between(1, 6)
    b.steps = memory + 2
    return svdf_over(b, rng, scheme, x, units, rank, memory, options)


def svdf_over(b, rng, scheme, x, units, rank, memory, options):
    batches = x.shape[0]
    state_type = rng.pick("int8", "int16") if scheme.quantized else "float32"
    features = b.weights([units * rank, x.shape[1]], scheme.weights)
    times = b.weights([units * rank, memory], state_type if scheme.quantized else scheme.weights)
    if times.dtype == "int16":  # Both peers keep the sums in 32 bits.
        times = b.random_constant(times.shape, "int16", times.q, low=-1000, high=1000)
    shape = [batches, units * rank * memory]
    state = b.sums(state_type, x, features, x.shape[1], shape, variable=True)
    bias = b.bias(units, scheme.bias, state, times)
    if scheme != "int8" and rng.chance(0.3):
        bias = None
    y = b.sums(scheme.dtype, state, times, rank * memory, [batches, units])
    options["activation"] = "RELU" if scheme.quantized else rng.pick(rng.activation(), "TANH")
    return b.op("SVDF", [x, features, times, bias, state], y, rank=rank, **options)
