"""Fitting the alarms' networks by gradient descent."""

from itertools import pairwise

import numpy as np

from trestle.sensing.model import Model
from trestle.sensing.recording import Floats, Integers

NETWORKS = 3  # each errs on rare jolts in its own way, and their mean errs less
HIDDEN = (40, 20)
EPOCHS, BATCH = 40, 512
RATE, DECAY = 0.006, 0.04
BLUR = 0.08  # noise on the inputs, so that nothing hangs on a detail of the simulator
NO_FALL = -1


def learn(features: Floats, falls: Integers, random: np.random.Generator) -> Model:
    """`falls` numbers the fall that each row is a look at, or is `NO_FALL`.

    A fall makes several jolts, and needs only one to be heard: each epoch learns from the best.
    """
    units = np.maximum(np.median(np.abs(features), axis=0) / 2, 0.01)
    inputs = np.arcsinh(features / units)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    inputs = (inputs - mean) / spread
    networks = [_descend(inputs, falls, random) for _ in range(NETWORKS)]
    layers = [np.array(each) for each in zip(*networks, strict=True)]
    layers[0][:, :-1] /= spread[:, None]
    layers[0][:, -1] -= mean @ layers[0][:, :-1]
    return Model(units, layers)


def _descend(inputs: Floats, falls: Integers, random: np.random.Generator) -> list[Floats]:
    sizes = pairwise([inputs.shape[1], *HIDDEN, 1])
    layers = [random.normal(0, (1 / rows) ** 0.5, (rows + 1, columns)) for rows, columns in sizes]
    momenta, powers = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    others, in_falls = np.flatnonzero(falls == NO_FALL), np.flatnonzero(falls != NO_FALL)
    updates = 0
    for epoch in range(EPOCHS):
        scores = _forward(layers, inputs[in_falls])[-1][:, 0]
        ranked = in_falls[np.argsort(-scores - random.gumbel(size=len(scores)))]
        best = ranked[np.unique(falls[ranked], return_index=True)[1]]
        rows = random.permutation(np.concatenate([others, best]))
        rate = RATE * (1 + np.cos(np.pi * epoch / EPOCHS)) / 2
        for batch in np.array_split(rows, max(1, len(rows) // BATCH)):
            blurred = inputs[batch] + random.normal(0, BLUR, (len(batch), inputs.shape[1]))
            slopes = _slopes(layers, blurred, falls[batch] != NO_FALL)
            updates += 1
            for layer, slope, momentum, power in zip(layers, slopes, momenta, powers, strict=True):
                momentum += 0.1 * (slope - momentum)  # Adam, with weight decay
                power += 0.001 * (slope**2 - power)
                size = np.sqrt(power / (1 - 0.999**updates)) + 1e-8
                layer -= rate * (momentum / size + DECAY * layer)
    return layers


def _forward(layers: list[Floats], inputs: Floats) -> list[Floats]:
    values = [inputs]
    for layer in layers:
        summed = values[-1] @ layer[:-1] + layer[-1]
        values.append(summed if layer is layers[-1] else np.maximum(summed, 0))
    return values


def _slopes(layers: list[Floats], inputs: Floats, fell: Floats) -> list[Floats]:
    """Of the mean cross-entropy, with respect to each layer."""
    *values, scores = _forward(layers, inputs)
    errors = ((1 + np.tanh(scores / 2)) / 2 - fell[:, None]) / len(inputs)
    slopes = []
    for layer, value in zip(reversed(layers), reversed(values), strict=True):
        slopes.append(np.vstack([value.T @ errors, errors.sum(axis=0)]))
        errors = errors @ layer[:-1].T * (value > 0)
    return slopes[::-1]
