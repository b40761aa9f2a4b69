"""Runs a small convolutional network, whose weights `run.py train photos` makes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Grey = NDArray[np.uint8]

WEIGHTS = Path(__file__).parent / "weights"


class Layer(NamedTuple):
    kernel: Floats  # rows, columns, inputs, outputs
    bias: Floats
    stride: int
    dilation: int
    padding: int


Network = tuple[Layer, ...]


@cache
def trained(name: str) -> Network:
    return load(WEIGHTS / f"{name}.npz")


def load(path: Path) -> Network:
    with np.load(path) as stored:
        return tuple(
            Layer(stored[f"kernel{n}"].astype(np.float32), stored[f"bias{n}"], *map(int, shape))
            for n, shape in enumerate(stored["shapes"])
        )


def run(network: Network, pictures: Floats) -> Floats:
    """Takes pictures by rows by columns, and gives pictures by rows by columns by outputs."""
    values = pictures[..., None]
    for layer in network[:-1]:
        values = np.maximum(_convolve(layer, values), 0)
    return _convolve(network[-1], values)


def _convolve(layer: Layer, values: Floats) -> Floats:
    kernel, bias, stride, dilation, padding = layer
    span = (len(kernel) - 1) * dilation + 1
    padded = np.pad(values, ((0, 0), (padding, padding), (padding, padding), (0, 0)))
    windows = sliding_window_view(padded, (span, span), axis=(1, 2))
    windows = windows[:, ::stride, ::stride, :, ::dilation, ::dilation]
    result: Floats = np.tensordot(np.moveaxis(windows, 3, 5), kernel, 3) + bias
    return result


def log_softmax(scores: Floats) -> Floats:
    scores = scores - scores.max(axis=-1, keepdims=True)
    result: Floats = scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))
    return result
