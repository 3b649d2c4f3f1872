"""Trains the glyph classifier: a perceptron with two hidden layers, by AdamW."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration.screen import Floats
from vision.text.lines import ARROWS
from vision.text.model import CHARACTERS, CLASSES, FEATURES, features, softmax
from vision.text.training.faces import Face
from vision.text.training.samples import Sampler
from vision.text.training.strokes import made_up_faces

WIDTHS = (FEATURES, 384, 192, CLASSES)
BATCH, LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 512, 2.5e-3, 0.05, 0.05
SAMPLES_PER_MADE_UP_FACE = 500
_CHUNK = 16  # samples whose features are made together
_STEP = 1 / 64  # features are kept as bytes, in these steps, so that millions of samples fit in memory


def train(faces: Sequence[Face], samples: int, epochs: int, report: Callable[[str], None]) -> dict[str, NDArray[Any]]:
    """Return the arrays of a model file. The same arguments give the same arrays."""
    inputs, labels = _dataset(Sampler(faces, made_up_faces(samples // SAMPLES_PER_MADE_UP_FACE), seed=0), samples)
    random = np.random.default_rng(0)
    weights = [random.standard_normal(shape, np.float32) / shape[0] ** 0.5 for shape in pairwise(WIDTHS)]
    biases = [np.zeros(width, np.float32) for width in WIDTHS[1:]]
    parameters = weights + biases
    means, squares = ([np.zeros_like(one) for one in parameters] for _ in range(2))
    batches = samples // BATCH
    for epoch in range(epochs):
        loss = 0.0
        for index, batch in enumerate(random.permutation(samples)[: batches * BATCH].reshape(-1, BATCH)):
            step = epoch * batches + index
            rate = LEARNING_RATE * min((step + 1) / 200, 1 - step / (epochs * batches))
            gradients, batch_loss = _gradients(
                weights, biases, inputs[batch] * np.float32(_STEP), labels[batch], random
            )
            for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient + 1e-16 - square)  # the constant keeps slow denormals out
                mean += 1e-20
                parameter -= rate * (mean / np.sqrt(square) + WEIGHT_DECAY * parameter)
            loss += batch_loss / batches
        report(f"Epoch {epoch + 1} of {epochs}: loss {loss:.3f}")
    arrays = _places(faces)
    for layer, (matrix, offsets) in enumerate(zip(weights, biases, strict=True)):
        scales = abs(matrix).max(0) / 63
        arrays |= {f"weights{layer}": np.round(matrix / scales).astype(np.int8)}
        arrays |= {f"scales{layer}": scales, f"biases{layer}": offsets}
    return arrays


def _dataset(sampler: Sampler, count: int) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    inputs, labels = np.empty((count, FEATURES), np.uint8), np.empty(count, np.intp)
    for start in range(0, count, _CHUNK):
        inks, labels[start : start + _CHUNK] = zip(
            *(sampler.sample() for _ in labels[start : start + _CHUNK]), strict=True
        )
        inputs[start : start + _CHUNK] = np.minimum(features(inks) / _STEP + 0.5, 255)
    return inputs, labels


def _gradients(
    weights: list[Floats], biases: list[Floats], inputs: Floats, labels: NDArray[np.intp], random: np.random.Generator
) -> tuple[list[Floats], float]:
    """Return the cross-entropy's gradient for each of the weights and then the biases, and the cross-entropy."""
    kept = (random.random(inputs.shape, np.float32) > DROPOUT) * np.float32(1 / (1 - DROPOUT))
    layers = [inputs * kept]
    for matrix, offsets in zip(weights[:-1], biases[:-1], strict=True):
        layers.append(np.maximum(layers[-1] @ matrix + offsets, 0))
    error = softmax(layers[-1] @ weights[-1] + biases[-1]) + np.float32(1e-12)
    loss = float(-np.log(error[np.arange(BATCH), labels]).mean())
    error[np.arange(BATCH), labels] -= 1
    error /= BATCH
    by_weight: list[Floats] = []
    by_bias: list[Floats] = []
    for matrix, values in zip(weights[::-1], layers[::-1], strict=True):
        by_weight.insert(0, values.T @ error)
        by_bias.insert(0, error.sum(0))
        if values is not layers[0]:
            error = (error @ matrix.T) * (values > 0)
    return by_weight + by_bias, loss


def _places(faces: Sequence[Face]) -> dict[str, NDArray[Any]]:
    """Measure where each character's top and bottom lie above the baseline, in heights of a capital."""
    places, spreads = [], []
    for character in CHARACTERS:
        edges = [
            np.array([face.bottoms[character] + len(face.inks[character]), face.bottoms[character]]) / face.capitals
            for face in faces
            if character in face.inks and not face.is_outline and face.capitals <= 9
        ]
        if character in ARROWS or not edges:  # a cursor may sit anywhere on the line
            edges = [np.array([0.7, -0.2]), np.array([1.2, 0.2])]
        places.append(np.median(edges, 0))
        spreads.append(abs(edges - places[-1]).mean(0))
    return {"places": np.array(places, np.float32), "spreads": np.array(spreads, np.float32)}
