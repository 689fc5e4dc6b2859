"""Operators that pick the best: TOPK_V2, non-max suppression and SSD post-processing."""

import numpy as np

from tests.differential import generator
from tests.differential.builder import Quantization


@generator("float32", "int8", "uint8", "int16", "int32", "int64")
def topk_v2(b, rng, scheme):
    x = b.input(rng.shape(), scheme.dtype)
    k = b.constant(rng.between(1, x.shape[-1]), rng.pick("int32", "int16"))
    return b.op("TOPK_V2", [x, k], [b.like(x), b.tensor(rng.pick("int32", "int16"))])


@generator("float32", each=["NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5"])
def suppression(b, rng, scheme, name):
    count = rng.between(1, 40)
    # LiteRT leaves the order of equal scores to its heap, and keeps an empty box again and again.
    boxes = b.input([count, 4], scheme.dtype, values=lambda: rng.random((count, 4)))
    scores = b.input([count], scheme.dtype, values=lambda: rng.random(count))
    inputs = [boxes, scores, rng.between(1, 12), rng.uniform(0.05, 0.9), rng.uniform(0, 0.6)]
    outputs = [b.tensor("int32"), b.tensor("int32")]
    if name.endswith("V5"):
        inputs.append(rng.pick(0.0, rng.uniform(0.05, 1)))
        outputs.insert(1, b.tensor(scheme.dtype))
    return b.op(name, inputs, outputs)


@generator("float32", "uint8")
def detection_postprocess(b, rng, scheme):
    boxes, classes, most = rng.between(12, 40), rng.between(1, 5), rng.between(1, 4)
    regular, places = rng.chance(), rng.pick(1, 1, rng.between(1, classes))
    if regular:
        places = 1
    if places > 1:
        b.distrust("tflm", "it advances its place in the outputs twice for each class")

    def stored(real, scale, zero_point=0):
        q = Quantization(scale, zero_point) if scheme.quantized else None
        return {"q": q, "values": lambda: np.round(real() / scale + zero_point) if q else real()}

    shape = [1, boxes, rng.pick(4, 4, 6) if not scheme.quantized else 4]
    encodings = b.input(
        shape, scheme.dtype, **stored(lambda: rng.uniform(-2, 2, shape), 1 / 60, 128)
    )
    size = [1, boxes, classes + rng.between(0, 1)]
    distinct = stored(lambda: (rng.permutation(255)[: np.prod(size)] + 1) / 256, 1 / 256)
    scores = b.input(size, scheme.dtype, **distinct)
    # Far enough apart to fill the outputs: the peers leave unused places as they find them.
    spread = stored(lambda: rng.uniform([0, 0, 0.05, 0.05], [1, 1, 0.4, 0.4], (boxes, 4)), 1 / 255)
    anchors = b.constant(spread["values"](), scheme.dtype, spread["q"])
    return b.custom(
        "TFLite_Detection_PostProcess",
        [encodings, scores, anchors],
        [b.tensor("float32") for _ in range(4)],
        max_detections=most,
        max_classes_per_detection=places,
        detections_per_class=rng.between(1, 5),
        use_regular_nms=regular,
        num_classes=classes,
        nms_score_threshold=rng.uniform(0, 0.9 if regular else 0.1),
        nms_iou_threshold=rng.uniform(0.05, 0.6),
        y_scale=10.0,
        x_scale=rng.uniform(5, 10),
        h_scale=5.0,
        w_scale=rng.uniform(3, 6),
    )
