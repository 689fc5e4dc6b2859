"""Converts functions that no peer runs on every input, and records TensorFlow's own answers.

LiteRT has no 3-D pools, and fails on the end of a detector if no box passes the threshold.
"""

import numpy as np
import tensorflow as tf

from tests import cases

BOXES, MOST = 20, 6


def pools_3d(x):
    return [
        tf.nn.max_pool3d(x, 2, 2, "VALID"),
        tf.nn.max_pool3d(x, (3, 2, 4), (2, 1, 3), "SAME"),
        tf.nn.avg_pool3d(x, (2, 3, 1), (1, 2, 2), "VALID"),
        tf.nn.avg_pool3d(x, 3, 2, "SAME"),
        tf.nn.avg_pool3d(x, (1, 1, 9), 1, "SAME"),
    ]


def volumes(rng):
    return rng.uniform(-1, 1, (2, 2, 4, 5, 6, 3))


def detections(rng):
    """Corners and three scores for each box. Some pass the threshold, then none, all and one."""
    x = rng.random((4, BOXES, 7))
    x[1, :, 4:] /= 2
    x[2, :, 4] = rng.uniform(0.85, 1, BOXES)
    x[3, 1:, 4:] /= 2
    x[3, 0, 5] = 0.9
    return x


def masked(x):
    scores = tf.reduce_max(x[:, 4:], 1)
    return [tf.boolean_mask(y, scores > 0.8) for y in (x[:, :4], scores, tf.argmax(x[:, 4:], 1))]


def padded_head(x):
    """Gives a batch of one with a fixed number of boxes, and how many of them are true."""
    boxes, scores, classes = masked(x)
    apart = boxes + 2 * tf.cast(classes, tf.float32)[:, None]
    kept, count = tf.raw_ops.NonMaxSuppressionV4(
        boxes=apart,
        scores=scores,
        max_output_size=MOST,
        iou_threshold=0.3,
        score_threshold=0.0,
        pad_to_max_output_size=True,
    )
    boxes, scores = tf.gather(boxes, kept[:count]), tf.gather(scores, kept[:count])
    rest = MOST - tf.shape(boxes)[0]
    return [
        tf.pad(boxes, [[0, rest], [0, 0]], constant_values=-1.0)[None],
        tf.concat([scores, tf.zeros(rest)], 0),
        count,
    ]


def open_head(x):
    """Decodes only the boxes that pass, and gives as many as soft suppression keeps."""
    places = tf.where(x[:, 4:] > 0.8)
    y, z, height, width = tf.unstack(tf.gather(x[:, :4], places[:, 0]), axis=1)
    boxes = tf.stack([y - height / 2, z - width / 2, y + height / 2, z + width / 2], 1)
    scores = tf.gather_nd(x[:, 4:], places)
    wanted = tf.minimum(MOST, tf.shape(scores)[0])
    kept, scores, count = tf.raw_ops.NonMaxSuppressionV5(
        boxes=boxes,
        scores=scores,
        max_output_size=wanted,
        iou_threshold=1.0,
        score_threshold=0.5,
        soft_nms_sigma=0.5,
        pad_to_max_output_size=True,
    )
    kept, scores = kept[:count], scores[:count]
    return [tf.gather(boxes, kept)[None], scores, tf.gather(places[:, 1], kept)]


def ranked_head(x):
    boxes, scores, _ = masked(x)
    order = tf.argsort(scores, direction="DESCENDING")[:4]
    largest = tf.cond(tf.size(scores) > 0, lambda: tf.reduce_max(boxes, 0), lambda: tf.zeros(4))
    return [tf.gather(boxes - tf.reduce_mean(boxes, 0), order), largest]


FUNCTIONS = {
    "flex_pools_3d": (pools_3d, volumes),
    "head_padded": (padded_head, detections),
    "head_open": (open_head, detections),
    "head_ranked": (ranked_head, detections),
}


def record(folder, function, draw):
    x = draw(np.random.default_rng(0)).astype(np.float32)
    traced = tf.function(function, autograph=False).get_concrete_function(
        tf.TensorSpec(x.shape[1:])
    )
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
    converter.target_spec.supported_ops = [
        tf.lite.OpsSet.TFLITE_BUILTINS,
        tf.lite.OpsSet.SELECT_TF_OPS,
    ]
    expected, rows = cases.join_outputs([[y.numpy() for y in traced(sample)] for sample in x])
    tolerances = [cases.tolerance(y) for y in expected]
    cases.save(folder, converter.convert(), [x], expected, tolerances, "tensorflow", rows)
