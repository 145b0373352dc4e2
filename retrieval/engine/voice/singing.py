"""A hum made ready for matching: trimmed, at a usual tempo, and with note starts marked."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..melody import Floats
from .hum import FRAME, MIN_VOICED_SECONDS, Hum, steadiness, voiced_runs
from .segments import note_frames

MATCHED_FRAMES = round(30 / FRAME)  # The rest of a longer hum is ignored.
TYPICAL_NOTE = (0.25, 0.48)  # Seconds. The hum's median note is brought into this range,
MOST_STRETCH = 2.5  # by at most this factor.
LONGEST_SILENCE = 20  # Frames.
SHORTEST_SOUND = 2  # Frames. Anything briefer is a click or a breath.
NARROWING = 0.92  # People sing intervals this much of their written size.


class Singing(NamedTuple):
    """One value a frame.

    `pitch` has its intervals widened to their written size, and is held through a silence.
    `weight` is 1 where the pitch is steady, less in a glide and 0 in silence.
    `attack`, from 0 to 1, is how much it sounds as if a note starts at the frame.
    `breaks` marks where a note may start or end, and has one more value, for the end.
    """

    pitch: Floats
    weight: Floats
    attack: Floats
    breaks: NDArray[np.bool_]


def prepare(hum: Hum) -> Singing | None:
    """None if there is too little singing to match."""
    pitch = _without_clicks(_at_usual_tempo(hum))
    frame = np.arange(len(pitch))
    voiced = np.flatnonzero(pitch)
    if len(voiced) * FRAME < MIN_VOICED_SECONDS:
        return None
    last_voiced = np.maximum.accumulate(np.where(pitch > 0, frame, 0))
    kept = (frame >= voiced[0]) & (frame <= voiced[-1]) & (frame - last_voiced <= LONGEST_SILENCE)
    kept = np.flatnonzero(kept)[:MATCHED_FRAMES]
    held, sounding = _one_register(pitch)[last_voiced[kept]], pitch[kept] > 0
    attack = _attacks(held, sounding)
    weight = sounding * steadiness(held)
    return Singing(held / NARROWING, weight, attack, _breaks(attack, sounding))


def _at_usual_tempo(hum: Hum) -> Floats:
    stretch, frames = 1.0, hum.frames()
    if np.count_nonzero(frames) * FRAME < MIN_VOICED_SECONDS:
        return frames
    # Very slow notes are heard as several and very quick ones as one, so listen twice.
    for _ in range(2):
        start = np.argmax(frames > 0)
        onsets = note_frames(frames[start : start + MATCHED_FRAMES])[:, 0] * FRAME
        typical = np.median(np.diff(onsets)) if len(onsets) > 4 else TYPICAL_NOTE[0]
        if TYPICAL_NOTE[0] <= typical <= TYPICAL_NOTE[1]:
            break
        stretch *= np.clip(typical, *TYPICAL_NOTE) / typical
        frames = hum.frames(FRAME / np.clip(stretch, 1 / MOST_STRETCH, MOST_STRETCH))
    return frames


def _without_clicks(pitch: Floats) -> Floats:
    for start, stop in voiced_runs(pitch):
        if stop - start < SHORTEST_SOUND:
            pitch[start:stop] = 0
    return pitch


def _one_register(pitch: Floats) -> Floats:
    """Undo a pitch tracker's octave errors: few people stray an octave from their middle note."""
    away = pitch - np.median(pitch[pitch > 0])
    return pitch - 12 * np.round(away / 12) * (np.abs(away) > 11)


def _attacks(pitch: Floats, sounding: NDArray[np.bool_]) -> Floats:
    padded = np.pad(pitch, 2, mode="edge")
    change = np.abs(padded[3:-1] + padded[2:-2] - padded[1:-3] - padded[:-4]) / 2
    attack = 0.7 * np.minimum(change / 1.5, 1) * sounding
    attack[1:][sounding[1:] & ~sounding[:-1]] = 1
    return attack


def _breaks(attack: Floats, sounding: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Each peak of attack, and a few frames between. Allowing all would be much slower."""
    padded = np.pad(attack, 1)
    peak = (attack > 0.2) & (attack > padded[:-2]) & (attack >= padded[2:])
    peak[0] = True
    frame = np.arange(len(attack))
    since_peak = frame - np.maximum.accumulate(frame * peak)
    between = since_peak % np.where(sounding, 3, 6) == 0
    return np.append(peak | (between & ~np.roll(peak, -1)), True)
