"""The catalogue as the aligner reads it."""

import numpy as np

from ..arrayfile import Arrays
from ..catalogue import Catalogue


def derive(catalogue: Catalogue) -> Arrays:
    return {"intervals": np.diff(catalogue.onsets, prepend=np.float32(0))}
