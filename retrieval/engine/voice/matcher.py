"""The default hum matcher: any key, octave and tempo, from anywhere in a song."""

import numpy as np

from ..catalogue import Catalogue, Reference
from ..melody import Floats, Melody
from ..ranking import Ranking, softmax
from .hum import FRAME, Hum, hum_of
from .model import VoiceModel
from .shortlist import Search
from .singing import Singing, prepare

REVISION = 1  # Raise it when a change to the code changes costs.
UNLISTED = 20.0  # What a reference outside the shortlist costs more than the worst within it.
CLEAR_LEAD = 15.0


class HumMatcher:
    """A quick pass over every melody, then a close look at the best few."""

    name = "hum"
    query_type = Hum

    def __init__(self, model: VoiceModel | None = None) -> None:
        self.model = model or VoiceModel.load()
        self.version = f"{REVISION}-{self.model.version}"

    def match(
        self, catalogue: Catalogue, query: Hum, *, limit: int | None = None, crowd: bool = True
    ) -> Ranking:
        """Rank every song that has pitches. A hum with next to no singing has no hits."""
        singing, layout = prepare(query), catalogue.derived("voice")
        if singing is None or not len(layout["pitches"]):
            return Ranking(catalogue, np.zeros(0), passage=lambda _: (0.0, 0.0))
        search = Search(catalogue, singing)
        listed = search.shortlist()
        listed_costs = listed.mistakes @ self.model.weights
        costs = search.costs + listed_costs.max() + UNLISTED
        costs[listed.references] = listed_costs

        def passage(reference: int) -> tuple[float, float]:
            notes = search.path(reference).notes
            return catalogue.span(reference, notes[0], notes[-1] - 1)

        def calibrate(song_costs: Floats) -> Floats:
            chance_cost = search.chance_mistakes @ self.model.weights
            log_odds = signs_of_presence(song_costs, chance_cost, singing) @ self.model.presence
            return softmax(song_costs) * np.exp(-np.logaddexp(0, -log_odds))

        return Ranking(catalogue, costs, passage=passage, calibrate=calibrate)

    def warm_up(self, catalogue: Catalogue) -> None:
        self.match(catalogue, hum_of(catalogue.melody(0))).top(1)


def signs_of_presence(costs: Floats, chance_cost: float, singing: Singing) -> Floats:
    """What tells whether the song that was meant is among those with these ascending `costs`."""
    leads = np.minimum(np.append(costs[1:3] - costs[0], [CLEAR_LEAD] * 2), 2 * CLEAR_LEAD)
    seconds = np.count_nonzero(singing.weight) * FRAME
    return np.array(
        [
            1,
            np.log((costs[0] + 1) / seconds),
            np.log((chance_cost + 1) / seconds),
            np.log(seconds),
            np.log(movement(singing) + 1),
            np.log1p(leads[0]),
            np.log1p(leads[1]),
            np.log(np.clip(len(costs), 10, 10_000)),
        ]
    )


def movement(singing: Singing) -> float:
    """Semitones travelled between steady pitches. A drone fits well, but tells nothing."""
    steady = singing.pitch[singing.weight > 0.7][::3]
    return float(np.minimum(np.abs(np.diff(steady)), 4).sum())


def overlay(melody: Melody, hum: Hum) -> Hum:
    """The hum in the key and time of the passage of `melody` that it matches, for drawing.

    The result runs from that hit's `start_s` to its `end_s`.
    """
    catalogue, singing = Catalogue.build([Reference(0, melody)]), prepare(hum)
    layout = catalogue.derived("voice")
    if singing is None or not len(layout["pitches"]):
        return Hum([])
    path = Search(catalogue, singing).path(0)
    start, end = catalogue.span(0, path.notes[0], path.notes[-1] - 1)
    hop = max(FRAME, (end - start) / 2000)
    note_times = np.append(melody.onsets[path.notes[:-1]], end)
    times = np.arange(start, end, hop)
    frames = np.interp(times, note_times, path.frames).astype(int).clip(max=len(singing.pitch) - 1)
    moved = singing.pitch[frames] - np.median(path.keys[1:])
    return Hum(np.where(singing.weight[frames] > 0, moved.clip(0, 127), 0), hop)
