"""Gradient descent on a `TapModel`'s weights."""

from dataclasses import replace

import numpy as np

from ..melody import Floats
from .features import NOTE_FEATURES
from .model import TapModel
from .tables import PRICE, STRETCH

PARTS = ("taps", "notes", "edges", "path")
RATE = 0.01
FIRM, LOOSE, VERY_LOOSE = 0.3, 0.03, 0.003  # How strongly a weight is drawn back to the prior.


class Offset:
    """A change to some weights, found by Adam and shrunk toward none."""

    def __init__(self, pull: Floats) -> None:
        self.value, self._mean, self._square = np.zeros((3, *pull.shape))
        self._pull, self._steps = pull, 0

    def descend(self, gradient: Floats) -> None:
        gradient = gradient + self._pull * self.value
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient**2 - self._square)
        spread = np.sqrt(self._square / (1 - 0.99**self._steps))
        self.value -= RATE * self._mean / (spread + 0.03)


class Descent:
    """Most steps are matches, so the rarer kinds share what is learned from them, except prices."""

    def __init__(self, prior: TapModel) -> None:
        self._prior = prior
        self._own = {
            "edges": Offset(np.full(prior.edges.shape, VERY_LOOSE)),
            "path": Offset(np.full(prior.path.shape, 3 * VERY_LOOSE)),
        }
        self._shared = {}
        for part in ("taps", "notes"):
            pull = np.full(getattr(prior, part).shape, FIRM)
            pull[:, PRICE], pull[:, PRICE, 0] = LOOSE, VERY_LOOSE
            self._own[part] = Offset(pull)
            self._shared[part] = Offset(np.full(pull.shape[1:], LOOSE))

    @property
    def model(self) -> TapModel:
        weights = {part: getattr(self._prior, part) + self._own[part].value for part in PARTS}
        for part, shared in self._shared.items():
            weights[part] += shared.value
        return replace(self._prior, **{part: weights[part].astype(np.float32) for part in PARTS})

    def descend(self, gradient: dict[str, Floats]) -> None:
        # This weight would make a melody's rhythm depend on the tempo that it was written at.
        gradient["notes"][:, STRETCH, NOTE_FEATURES.index("seconds")] = 0
        for part, own in self._own.items():
            own.descend(gradient[part])
        for part, shared in self._shared.items():
            shared.descend(gradient[part].sum(axis=0))
