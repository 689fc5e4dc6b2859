"""Random graphs, with and without control flow and state."""

from flatbuffers import flexbuffers

from tests.differential import generator
from tests.differential.graphs import LAYERS, Grower, image_inputs

# These mostly keep a shape, so that a body has many results that could be a loop's next values.
SHAPE_KEEPING = [Grower.residual, Grower.in_place, Grower.roll, Grower.update] * 3


@generator("float32", "int8")
def feed_forward(b, rng, scheme):
    grower = Grower(b, image_inputs(b, rng, scheme.dtype, rng.pick(1, 1, 2)))
    grower.grow(rng.between(2, 16))
    return grower.outputs()


def scalar(b, dtype="int32"):
    return b.tensor(dtype, None, [])


def parameters(b, tensors):
    """Inputs of the current subgraph, one for each of the caller's tensors."""
    return [b.input(x.shape, x.dtype, x.q, magnitude=x.magnitude) for x in tensors]


def fill_body(b, inputs, results_like, depth):
    """Grows a subgraph. Any tensor of the right shape may be a result, inputs and views too."""
    grower = Grower(b, inputs, depth + 1)
    nested = [loop, branch, composite] if depth < 1 else []
    grower.grow(b.rng.between(0, 6), LAYERS + SHAPE_KEEPING * 3 + nested * 4)
    results = []
    for like in results_like:
        y = grower.partner(like)
        # Where LiteRT has to judge, a RESHAPE hides the case from it, and is a view to midge.
        is_moved = y in results or (like in inputs and y in inputs and y is not like)
        if is_moved and not grower.can_do_without(
            "litert", "it mixes up swapped or repeated results"
        ):
            y = grower.op("RESHAPE", [y, y.shape], y.shape)
        results.append(y)
    return results


def arguments(grower, x):
    return [
        x,
        *(grower.read(grower.rng.pick(*grower.tensors)) for _ in range(grower.rng.between(0, 2))),
    ]


def emit_while(b, turns, variables, make_results):
    """`make_results(counter, next_counter, *variables)` builds the body."""
    start = b.constant(0)
    with b.subgraph() as condition:
        counter, *_ = parameters(b, [start, *variables])
        condition.outputs = [b.op("LESS", [counter, turns], scalar(b, "bool"))]
    with b.subgraph() as body:
        counter, *inputs = parameters(b, [start, *variables])
        following = b.op("ADD", [counter, 1], scalar(b))
        body.outputs = [following, *make_results(counter, following, *inputs)]
    results = [b.like(x, x.shape) for x in [start, *variables]]
    b.op(
        "WHILE",
        [start, *variables],
        results,
        cond_subgraph_index=condition,
        body_subgraph_index=body,
    )
    return results[1:]


def loop(grower, x):
    b, rng = grower.b, grower.rng
    variables = arguments(grower, x)
    if rng.chance(0.3):
        variables.append(grower.constant(x, x.shape))
    return emit_while(
        b,
        rng.between(0, 3),
        variables,
        lambda _, __, *inputs: fill_body(b, inputs, inputs, grower.depth),
    )


def called(grower, inputs, results_like):
    b = grower.b
    with b.subgraph() as graph:
        graph.outputs = fill_body(b, parameters(b, inputs), results_like, grower.depth)
    return graph


def branch(grower, x):
    b, rng, inputs = grower.b, grower.rng, arguments(grower, x)
    if rng.chance(0.2):
        condition = b.constant([rng.chance()])
    elif b.graph is b.main:
        condition = b.input([1], "bool")
    else:
        corner = grower.op("SLICE", [x, [0] * 4, [1] * 4], [1] * 4)
        threshold = b.constant([x.q.zero_point if x.q else 0.123], x.dtype, x.q)
        condition = b.op("LESS", [corner, threshold], b.tensor("bool", None, [1] * 4))
    results = [b.like(y, y.shape) for y in inputs[: rng.between(1, 2)]]
    then, otherwise = (called(grower, inputs, results) for _ in range(2))
    return b.op(
        "IF", [condition, *inputs], results, then_subgraph_index=then, else_subgraph_index=otherwise
    )


def composite(grower, x):
    if not grower.can_do_without("tflm", "it has no STABLEHLO_COMPOSITE"):
        return branch(grower, x)
    b, inputs = grower.b, arguments(grower, x)
    results = [b.like(y, y.shape) for y in inputs[: grower.rng.between(1, 2)]]
    graph = called(grower, inputs, results)
    return b.op(
        "STABLEHLO_COMPOSITE",
        inputs,
        results,
        name="test",
        composite_attributes=bytes(flexbuffers.Dumps({})),
        decomposition_subgraph_index=graph,
    )


@generator("float32", "int8", each=["WHILE", "IF", "STABLEHLO_COMPOSITE"])
def control_flow(b, rng, scheme, name):
    b.steps = 3
    if name == "STABLEHLO_COMPOSITE":
        b.distrust("tflm", "it has no such operator")
    grower = Grower(b, image_inputs(b, rng, scheme.dtype, rng.pick(1, 2)))
    grower.grow(rng.between(0, 3))
    grower.grow(rng.pick(1, 1, 2), [{"WHILE": loop, "IF": branch}.get(name, composite)])
    grower.grow(rng.between(0, 3))
    return grower.outputs()


def emit_list_loop(b, turns, x, start, reads_itself=False):
    """Writes rows of `x` to a list one by one, as the converter has a Keras RNN do."""
    shape, item, rest = start.shape, list(start.shape[1:]), len(start.shape) - 1

    def vector(first, others):
        one = b.op("RESHAPE", [first, [1]], b.tensor("int32", None, [1]))
        return b.op("CONCATENATION", [one, [others] * rest], b.tensor("int32", None, [1 + rest]))

    def body(i, following, x, items):
        new = b.op("GATHER", [x, i], b.like(x, item))
        if reads_itself:
            new = b.op("ADD", [new, b.op("GATHER", [items, 0], b.like(x, item))], b.like(x, item))
        head = b.like(x, [1] * (1 + rest), signature=[-1] * (1 + rest))
        tail = b.like(x, [1, *item], signature=[-1, *item])
        b.op("SLICE", [items, [0] * (1 + rest), vector(i, -1)], head)
        b.op("SLICE", [items, vector(following, 0), [-1] * (1 + rest)], tail)
        new = b.op("RESHAPE", [new, [1, *item]], b.like(x, [1, *item]))
        return [x, b.op("CONCATENATION", [head, new, tail], b.like(x, shape))]

    b.distrust("tflm", "it takes the stored shapes of the two slices for true")
    return emit_while(b, turns, [x, start], body)[1]


@generator("float32", "int8")
def output_list(b, rng, scheme):
    x = b.input([rng.between(1, 6), *rng.shape((1, 2), 20)], scheme.dtype)
    start = rng.pick(b.input, b.random_constant)(x.shape, scheme.dtype, x.q)
    return emit_list_loop(b, rng.between(0, x.shape[0]), x, start, rng.chance(0.3))


def handle(b, name):
    return b.op("VAR_HANDLE", [], b.tensor("resource", None, []), shared_name=name)


def initialise(b, likes):
    with b.subgraph() as initialiser:
        for name, x in likes.items():
            b.op("ASSIGN_VARIABLE", [handle(b, name), Grower(b, [x]).constant(x, x.shape)], [])
    b.op("CALL_ONCE", [], [], init_subgraph_index=initialiser)


@generator("float32", "int8")
def variables(b, rng, scheme):
    """Reads and assignments anywhere in a graph, some of them within a loop."""
    b.steps = 4
    (x,) = image_inputs(b, rng, scheme.dtype, 1)
    names = [f"state_{k}" for k in range(rng.between(1, 3))]
    initialise(b, dict.fromkeys(names, x))

    def access(grower):
        variable = handle(b, rng.pick(*names))
        grower.tensors.append(b.op("READ_VARIABLE", [variable], b.like(x, x.shape)))
        grower.grow(1, [Grower.residual])
        grower.grow(rng.between(0, 3), LAYERS + SHAPE_KEEPING * 3)
        b.op("ASSIGN_VARIABLE", [variable, grower.partner(x)], [])

    def body(_, __, y):
        grower = Grower(b, [y])
        access(grower)
        return [grower.partner(x)]

    grower = Grower(b, [x])
    for _ in range(rng.between(1, 3)):
        if rng.chance(0.25):
            grower.tensors += emit_while(b, rng.between(0, 2), [grower.partner(x)], body)
        access(grower)
        grower.grow(1, [Grower.residual])
    return list(dict.fromkeys([grower.tensors[-1], *grower.outputs()]))


@generator("float32", "int8")
def signatures(b, rng, scheme):
    """The main graph shares its arena with signatures that are loaded but not invoked."""
    b.signatures["main"] = b.main
    for k in range(rng.between(1, 2)):
        with b.subgraph() as graph:
            graph.outputs = feed_forward(b, rng, scheme)
        b.signatures[f"other_{k}"] = graph
    return feed_forward(b, rng, scheme)


@generator("float32", "int8")
def chosen_input_shape(b, rng, scheme):
    """The file has the shapes that a converter stores for open sizes, and the input sets them."""
    (x,) = image_inputs(b, rng, scheme.dtype, 1)
    grower = Grower(b, [x])
    grower.grow(
        rng.between(1, 6),
        [Grower.convolve, Grower.depthwise, Grower.pool, Grower.pad, Grower.residual],
    )
    for tensor in grower.tensors:
        tensor.stale, tensor.signature = (1, 1, 1, tensor.shape[3]), (-1, -1, -1, tensor.shape[3])
    return grower.outputs()
