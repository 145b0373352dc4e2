"""What was learned from real singers. `fitting.fit` makes it, and model.json holds the default."""

import json
import zlib
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ..melody import Floats
from .mistakes import COUNTED, GRADED

DEFAULT_PATH = Path(__file__).with_name("model.json")

Table = dict[str, list[float]]


@dataclass(frozen=True)
class VoiceModel:
    """Named rows of numbers.

    `prices` has the cost of each rung of each mistake, `presence` the logistic model of whether
    the song is in the shortlist at all, and `vocalsearch` that matcher's edit costs.
    """

    prices: Table
    presence: list[float]
    vocalsearch: Table

    @classmethod
    def load(cls, path: Path = DEFAULT_PATH) -> Self:
        """Raises ValueError, TypeError or KeyError if the file is not such a model."""
        model = cls(**json.loads(path.read_text()))
        if path != DEFAULT_PATH and model._shapes() != cls.load()._shapes():
            raise ValueError("Its rows are not those of the default model.")
        return model

    def save(self, path: Path = DEFAULT_PATH) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n")

    @cached_property
    def version(self) -> str:
        return f"{zlib.crc32(json.dumps(asdict(self)).encode()):08x}"

    @cached_property
    def weights(self) -> Floats:
        """The prices in the order of `mistakes.measure`."""
        return np.concatenate([self.prices[kind] for kind in GRADED + COUNTED])

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        rows = {**self.prices, "presence": self.presence, **self.vocalsearch}
        return {name: np.array(row, dtype=float).shape for name, row in rows.items()}
