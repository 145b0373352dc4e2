"""The learned model of how people err when they tap, and its JSON file."""

import hashlib
import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..errors import EngineError
from .confidence import CONFIDENCE_FEATURES
from .features import EDGE_FEATURES, NOTE_FEATURES, TAP_FEATURES, Table
from .paths import PATH_FEATURES
from .tables import EDGE_TERMS, NOTE_TERMS, STEP_NAMES, TAP_TERMS

SHIPPED = Path(__file__).with_name("model.json")
MOST_WEIGHT = 100

# The names along each axis of each array. The file nests them in this order.
AXES = {
    "taps": (STEP_NAMES, TAP_TERMS, TAP_FEATURES),
    "notes": (STEP_NAMES, NOTE_TERMS, NOTE_FEATURES),
    "edges": (EDGE_TERMS, EDGE_FEATURES),
    "path": (PATH_FEATURES,),
    "confidence": (CONFIDENCE_FEATURES,),
}


@dataclass(frozen=True, eq=False)
class TapModel:
    """Weights, with the shapes that `AXES` gives."""

    taps: Table
    notes: Table
    edges: Table
    path: Table
    confidence: Table

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> Self:
        """From nested dictionaries of names, in which a weight that is left out is 0."""
        arrays = {}
        for part, axes in AXES.items():
            arrays[part] = np.zeros([len(names) for names in axes], np.float32)
            _fill(arrays[part], axes, weights[part])
        return cls(**arrays)

    @classmethod
    def load(cls, path: str | PathLike[str] = SHIPPED) -> Self:
        try:
            return cls.from_weights(json.loads(Path(path).read_bytes()))
        except OSError as error:
            raise EngineError(f"{path} cannot be read: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise EngineError(f"{path} is not a model that `qbt fit` wrote: {error}") from error

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self._json())

    @property
    def digest(self) -> str:
        return hashlib.sha256(self._json().encode()).hexdigest()[:8]

    def _json(self) -> str:
        weights = {part: _nest(getattr(self, part), axes) for part, axes in AXES.items()}
        return json.dumps(weights, indent=2) + "\n"


def _fill(array: Table, axes: tuple, weights: dict[str, Any]) -> None:
    for name, value in weights.items():
        if name not in axes[0]:
            raise ValueError(f"{name!r} is unknown")
        if len(axes) > 1:
            _fill(array[axes[0].index(name)], axes[1:], value)
        elif abs(value) <= MOST_WEIGHT:
            array[axes[0].index(name)] = value
        else:
            raise ValueError(f"the weight {name!r} is out of range")


def _nest(array: Table, axes: tuple) -> Any:
    if not axes:
        return round(float(array), 4)
    parts = zip(axes[0], array, strict=True)
    return {name: _nest(part, axes[1:]) for name, part in parts if np.any(part)}
