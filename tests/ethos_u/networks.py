"""Small models for Vela. Each function fills in a Case, and returns the operators to leave on the
CPU, if Vela would otherwise take them."""

from tests.differential.builder import Quantization

Q = Quantization(0.05, -3)
PICTURE = [1, 8, 8, 8]


def conv(b, x, channels=8):
    weights = b.weights([channels, 3, 3, x.shape[3]], "int8", 0)
    bias = b.bias(channels, "int64" if x.dtype == "int16" else "int32", x, weights)
    result = b.sums(x.dtype, x, weights, 9 * x.shape[3], [*x.shape[:3], channels])
    options = {"stride_w": 1, "stride_h": 1, "dilation_w_factor": 1, "dilation_h_factor": 1}
    return b.op("CONV_2D", [x, weights, bias], result, padding="SAME", **options)


def add(b, x, y):
    return b.op("ADD", [x, y], b.result(x.dtype, x.magnitude + y.magnitude, x.shape))


def normalize(b, x):
    """No Ethos-U has this operator."""
    return b.op("L2_NORMALIZATION", [x], b.tensor("int8", Quantization(1 / 128), x.shape))


def reshape(b, x, shape):
    return b.op("RESHAPE", [x, shape], b.like(x, shape))


def whole(b):
    b.main.outputs = [conv(b, conv(b, b.input(PICTURE, "int8", Q), 32), 4)]


def int16(b):
    b.main.outputs = [conv(b, b.input(PICTURE, "int16", Quantization(2**-12)), 3)]


def many_tensors(b):
    """More than the driver takes addresses for."""
    inputs = [b.input([1, 4, 4, 8], "int8", Q) for _ in range(4)]
    b.main.outputs = [add(b, inputs[k], inputs[k + 1]) for k in range(3)]


def partly_mapped(b):
    """Float at both ends, a layer between two regions, and tensors that live across a region."""
    real = b.input(PICTURE, "float32")
    x = b.op("QUANTIZE", [real], b.tensor("int8", Q, PICTURE))
    first = conv(b, conv(b, x, 32))
    early = normalize(b, first)
    second = normalize(b, conv(b, conv(b, early, 24)))
    last = add(b, conv(b, second), first)
    b.main.outputs = [b.op("DEQUANTIZE", [last], b.tensor("float32", None, PICTURE)), early]


def views_between(b):
    """midge would make these layers views, of tensors whose bytes Vela uses again."""
    first = conv(b, b.input(PICTURE, "int8", Q))
    flat = reshape(b, first, [1, 4, 16, 8])
    wide = conv(b, flat, 16)
    halves = [b.like(wide, [1, 2, 16, 16]) for _ in range(2)]
    b.op("SPLIT", [1, wide], halves, num_splits=2)
    other = conv(b, conv(b, halves[1], 32), 16)
    other.q = halves[0].q
    joined = b.op("CONCATENATION", [other, halves[0]], b.like(other, [1, 4, 16, 16]), axis=1)
    b.main.outputs = [add(b, conv(b, joined), flat), reshape(b, halves[0], [1, 512])]
    return "RESHAPE,SPLIT,CONCATENATION"


def views_before(b):
    x = b.op("QUANTIZE", [b.input([1, 512], "float32")], b.tensor("int8", Q, [1, 512]))
    b.main.outputs = [conv(b, conv(b, reshape(b, x, PICTURE), 32))]
    return "RESHAPE"


def lstm(b):
    x = b.input([1, 3, 8], "int8", Q)
    hidden = b.variable([1, 8], "int8", Quantization(1 / 128, 3))
    cell = b.variable([1, 8], "int16", Quantization(2**-11))
    matrices = [b.weights([8, 8], "int8") for _ in range(8)]
    biases = [b.bias(8, "int32", x, matrix) for matrix in matrices[:4]]
    sums = [b.tensor("int16", Quantization(2**-10), [0]) for _ in range(4)]
    y = b.op(
        "UNIDIRECTIONAL_SEQUENCE_LSTM",
        [x, *matrices, *[None] * 3, *biases, None, None, hidden, cell, *[None] * 4],
        b.like(hidden, x.shape),
        intermediates=[*sums, b.tensor("int8", hidden.q, [0])],
        activation="TANH",
        cell_clip=10.0,
    )
    b.main.outputs = [add(b, normalize(b, y), y)]


def variable(b):
    """An Ethos-U85 takes the variable, and its initialiser, onto the NPU."""

    def handle():
        return b.op("VAR_HANDLE", [], b.tensor("resource", None, []), shared_name="total")

    x = b.input(PICTURE, "int8", Q)
    with b.subgraph() as initialiser:
        b.op("ASSIGN_VARIABLE", [handle(), b.random_constant(PICTURE, "int8", Q)], [])
    b.op("CALL_ONCE", [], [], init_subgraph_index=initialiser)
    old = b.op("READ_VARIABLE", [handle()], b.like(x, PICTURE))
    new = conv(b, normalize(b, add(b, old, x)))
    new.q = Q
    b.op("ASSIGN_VARIABLE", [handle(), new], [])
    b.main.outputs = [conv(b, new, 4)]


def loop(b):
    """Transposes its input three times, in a subgraph, while another result waits outside."""
    x = b.input(PICTURE, "int8", Q)
    waiting = conv(b, x)

    def variables():
        return b.input([], "int32"), b.input(PICTURE, "int8", Q)

    with b.subgraph() as condition:
        condition.outputs = [b.op("LESS", [variables()[0], 3], b.tensor("bool", None, []))]
    with b.subgraph() as body:
        count, y = variables()
        y = b.op("TRANSPOSE", [y, [0, 2, 1, 3]], b.like(y, PICTURE, name="turned"))
        body.outputs = [b.op("ADD", [count, 1], b.like(count, [])), y]
    results = [b.tensor("int32", None, []), b.like(x, PICTURE)]
    b.op("WHILE", [0, x], results, cond_subgraph_index=condition, body_subgraph_index=body)
    b.main.outputs = [add(b, results[1], waiting)]
