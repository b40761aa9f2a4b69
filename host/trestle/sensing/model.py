"""From a jolt's features to its score: three small neural networks, learnt on the virtual plate."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from trestle.sensing.features import INPUTS
from trestle.sensing.recording import Floats

MODEL_FILE = files("trestle.sensing") / "fall_model.json"


@dataclass(frozen=True)
class Model:
    units: Floats  # of each feature: it counts linearly below this, and by its logarithm above
    layers: list[Floats]  # each has a matrix for every network, whose last row is the bias

    def score(self, features: ArrayLike) -> Floats:
        """The log odds of a fall, for each row of `INPUTS`."""
        values = np.arcsinh(np.atleast_2d(features) / self.units)
        for layer in self.layers:
            summed = values @ layer[:, :-1] + layer[:, -1:]
            values = np.maximum(summed, 0)
        return np.asarray(summed.mean(axis=0)[:, 0])

    def dump(self) -> str:
        units = dict(zip(INPUTS, self.units.round(5).tolist(), strict=True))
        layers = [layer.round(4).tolist() for layer in self.layers]
        return json.dumps({"units": units, "layers": layers}, separators=(",", ":")) + "\n"


def parse_model(text: str) -> Model:
    document = json.loads(text)
    units = np.array([document["units"][name] for name in INPUTS])
    return Model(units, [np.array(layer) for layer in document["layers"]])


@cache
def fall_model() -> Model:
    return parse_model(MODEL_FILE.read_text("utf-8"))
