"""Operators that remember part of a stream: delays, frames, stacks and circular buffers."""

import numpy as np

from tests.differential import generator
from tests.differential.families.fourier import TYPE_CODES


def leading_axes(rng):
    return rng.pick([], [], [1], [3], [2, 2])


def when_valid(b, name, x, shape, **options):
    """Masks the frames that are not valid, which TFLM leaves unwritten."""
    frames, valid = b.custom(name, [x], [b.like(x, shape), b.tensor("bool", None, [])], **options)
    zeros = b.constant(np.zeros(shape), "int16")
    return [b.op("SELECT_V2", [valid, frames, zeros], b.like(x, shape)), valid]


@generator("int16")
def signal_delay(b, rng, scheme):
    x = b.input([*leading_axes(rng), rng.between(1, 20)], "int16", None)
    b.steps = 6
    delay = rng.between(0, 4 * x.shape[-1])
    return b.custom("SignalDelay", [x], b.like(x, x.shape), delay_length=delay)


@generator("int16")
def signal_framer(b, rng, scheme):
    step, frames, prefill = rng.between(1, 12), rng.between(1, 3), rng.chance()
    size = rng.between(step if prefill else 1, 4 * step)
    x = b.input([*leading_axes(rng), frames * step], "int16", None)
    b.steps = 7
    shape = [*x.shape[:-1], frames, size]
    return when_valid(
        b, "SignalFramer", x, shape, frame_size=size, frame_step=step, prefill=prefill
    )


@generator("float32", "int16")
def signal_overlap_add(b, rng, scheme):
    size, frames = rng.between(1, 30), rng.between(1, 3)
    step = rng.between(1, size)
    x = b.input([*leading_axes(rng), frames, size], scheme.dtype, None)
    b.steps = 5
    y = b.like(x, [*x.shape[:-2], frames * step])
    return b.custom("SignalOverlapAdd", [x], y, T=TYPE_CODES[scheme], frame_step=step)


@generator("int16")
def signal_stacker(b, rng, scheme):
    channels, left, right = rng.channels(), rng.between(0, 3), rng.between(0, 3)
    frames = left + 1 + right
    b.steps = 12
    return when_valid(
        b,
        "SignalStacker",
        b.input([channels], "int16", None),
        [frames * channels],
        num_channels=channels,
        stacker_left_context=left,
        stacker_right_context=right,
        stacker_step=rng.between(1, frames),
    )


def buffered(b, x, slots, **options):
    y = b.like(x, [x.shape[0], slots, *x.shape[2:]], variable=True)
    return b.custom("CIRCULAR_BUFFER", [x], y, **options)


def greatest(b, buffer):
    batches, slots, *rest = buffer.shape
    options = {"filter_height": slots, "filter_width": 1, "stride_h": 1, "stride_w": 1}
    y = b.like(buffer, [batches, 1, *rest])
    return b.op("MAX_POOL_2D", [buffer], y, padding="VALID", **options)


@generator("int8")
def circular_buffer(b, rng, scheme):
    """A chain in which each buffer shows how often the ones before it let an invocation pass."""
    x = b.input([1, 1, rng.between(1, 3), rng.channels()], "int8")
    b.steps = 20
    buffers = []
    for _ in range(rng.between(1, 4)):
        options = rng.pick({}, {"cycles_max": 0}, *({"cycles_max": n} for n in (1, 2, 3)))
        source = greatest(b, buffers[-1]) if buffers else x
        buffers.append(buffered(b, source, rng.pick(1, 2, 3, 5, 13, 25), **options))
    return buffers


@generator("int8")
def circular_buffer_skipping_outputs(b, rng, scheme):
    x = b.input([rng.between(1, 2), 1, rng.between(1, 3), rng.channels()], "int8")
    stages = [(rng.between(1, 4), rng.between(1, 3)) for _ in range(rng.between(1, 3))]
    outputs = [b.op("RESHAPE", [x, list(x.shape)], b.like(x, x.shape))]
    for slots, period in stages:
        outputs.append(greatest(b, buffered(b, outputs[-1], slots, cycles_max=period)))
    zero = np.full(x.shape, x.q.zero_point)
    latest = [zero] * len(outputs)
    seen = [[] for _ in stages]

    def expectation(x):
        latest[0] = x
        for k, (slots, period) in enumerate(stages):
            seen[k].append(latest[k])
            if len(seen[k]) % period:
                break
            latest[k + 1] = np.max(([zero] * slots + seen[k])[-slots:], axis=0)
        return list(latest)

    b.steps = 20
    b.distrust("tflm", "an output that it skips is whatever the arena held, and it has one batch")
    b.expect(expectation)
    return outputs
