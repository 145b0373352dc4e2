"""The second pass: follow a hum through one melody, note by note.

A path gives each note a run of the hum's frames, and carries the key and the tempo that it has
heard so far. It pays for pitches that are off, for notes that are too long or too short, and for
note starts that are heard but not written, or written but not heard.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..melody import Floats
from .hum import FRAME
from .layout import Score
from .singing import Singing

NEAR_START = 2  # The path starts within this many notes of where the first pass did.
MOST_FRAMES = 100  # In one note.
LONG_NOTE = 0.75  # Seconds. Longer notes are timed loosely,
HELD_AT_MOST = 1.65  # and nobody is expected to wait longer than this.
LOG_FRAMES = np.log(np.arange(MOST_FRAMES + 1) + 1.5)  # The constant forgives short notes a frame.

# What the best path to a cell has heard, how many notes it has sung, and the cell before.
STATE = np.dtype([("key", "f4"), ("tempo", "f4"), ("sung", "i4"), ("frame", "i2"), ("note", "i2")])


class Costs(NamedTuple):
    """In semitones of pitch error, for one steady frame."""

    slack: float = 1.0  # An error this small is free,
    wrong_pitch: float = 1.8  # and none costs more than this.
    timing: float = 36.0
    no_attack: float = 1.25
    extra_attack: float = 8.0
    left_out: float = 3.0
    past_end: float = 1.8
    start: float = 8.0
    key_inertia: float = 6.0  # The key so far weighs as much as this many frames of a new note.
    tempo_rate: float = 0.1
    beam: float = 22.0  # Paths this far behind the best are dropped.


class Path(NamedTuple):
    """The notes that were sung, each with its first frame, and the key and log tempo before it.

    A last entry gives the frame at which the path ends and the note that would come next.
    """

    notes: NDArray[np.int64]
    frames: NDArray[np.int64]
    keys: Floats
    tempos: Floats
    cost: float


@njit(cache=True, nogil=True, error_model="numpy")
def follow(singing: Singing, score: Score, step: int, key: float, costs: Costs) -> Path:
    """The best path that starts near a `step` of the melody, in about this `key`."""
    total = len(singing.pitch)
    near = int(np.searchsorted(score.steps, step, side="right")) - 1
    first = max(near - NEAR_START, 0)
    count = min(len(score.pitches) - first, total // 3 + 2 * NEAR_START)
    # A cell is a frame and the note, counted from `first`, that starts there.
    cost = np.full((total + 1, count + 1), np.inf, np.float32)
    state = np.empty((total + 1, count + 1), STATE)
    leader = np.full(total + 1, np.inf)
    for note in range(min(near - first + NEAR_START + 1, count)):
        if first + note:
            cost[0, note] = costs.start * (1 - 0.6 * score.phrase_starts[first + note])
        else:
            cost[0, note] = 0
        _store(state[0, note], key, 0.0, 0, 0, note)

    pitches, lengths = score.pitches[first : first + count], score.lengths[first : first + count]
    for frame in range(total):
        if singing.breaks[frame]:
            _sing_from(frame, singing, pitches, lengths, cost, state, leader, costs)

    # A path ends with the hum, or with the melody at a price for each frame left over.
    least, end = np.inf, (0, 0)
    for frame in range(1, total + 1):
        for note in range(0 if frame == total else count, count + 1):
            price = cost[frame, note] + costs.past_end * (total - frame)
            if price < least:
                least, end = price, (frame, note)
    return _trace(state, end[0], end[1], first, least)


@njit(cache=True, nogil=True, error_model="numpy")
def _sing_from(
    frame: int,
    singing: Singing,
    pitches: NDArray[np.float32],
    lengths: Floats,
    cost: NDArray[np.float32],
    state: NDArray[Any],
    leader: Floats,
    costs: Costs,
) -> None:
    """Extend each path that is alive at `frame` by one note, of every plausible length."""
    pitch, weight, attack, breaks = singing.pitch, singing.weight, singing.attack, singing.breaks
    total, count = len(pitch), len(pitches)
    bar = min(leader[frame] + costs.beam, 1e30)
    for note in range(count):
        if cost[frame, note] > bar:
            continue
        path = state[frame, note]
        aim = pitches[note] + path.key
        # The note may also fill the time of the next one, which is then left out.
        next_length = lengths[note + 1] if note + 1 < count else 0.0
        alone = written_log_frames(lengths[note]) + path.tempo
        joined = written_log_frames(lengths[note] + next_length) + path.tempo
        timing = costs.timing * tempo_trust(path.sung) * (0.5 if lengths[note] > LONG_NOTE else 1)
        tempo_rate = max(costs.tempo_rate, 1 / (path.sung + 2))
        paid = cost[frame, note] + costs.no_attack * (1 - attack[frame])
        drift, heard = 0.0, costs.key_inertia
        for stop in range(frame + 1, min(frame + MOST_FRAMES, total) + 1):
            off = pitch[stop - 1] - aim
            paid += weight[stop - 1] * min(max(abs(off) - costs.slack, 0.0), costs.wrong_pitch)
            drift += weight[stop - 1] * min(max(off, -2.0), 2.0)
            heard += weight[stop - 1]
            if stop > frame + 1 and attack[stop - 1] == 1:
                paid += costs.extra_attack
            if not breaks[stop]:
                continue
            taken = LOG_FRAMES[stop - frame]
            so_far = paid + timing * _mistimed(max(taken - joined, 0.0))
            if so_far > leader[stop] + costs.beam:
                break
            for notes in range(1, min(2, count - note) + 1):
                late = taken - (alone if notes == 1 else joined)
                if stop == total:
                    late = max(late, 0.0)  # The recording may stop within a note.
                price = paid + timing * _mistimed(late)
                if notes == 2:
                    price += costs.left_out * (1 + next_length / 0.3)
                if price < cost[stop, note + notes]:
                    cost[stop, note + notes] = price
                    if note + notes < count:
                        leader[stop] = min(leader[stop], price)
                    key = path.key + drift / heard
                    tempo = path.tempo + tempo_rate * min(max(late, -0.4), 0.4)
                    _store(state[stop, note + notes], key, tempo, path.sung + 1, frame, note)


@njit(inline="always")
def written_log_frames(seconds: float) -> float:
    return np.log(min(seconds, HELD_AT_MOST) / FRAME + 1.5)


@njit(inline="always")
def tempo_trust(notes_sung: int) -> float:
    return (notes_sung + 0.5) / (notes_sung + 2.5)


@njit(inline="always")
def _mistimed(late: float) -> float:
    """Quadratic, then linear."""
    size = abs(late)
    bend = min(size, 0.35)
    return bend * (2 * size - bend)


@njit(inline="always")
def _store(cell: Any, key: float, tempo: float, sung: int, frame: int, note: int) -> None:
    cell.key, cell.tempo, cell.sung, cell.frame, cell.note = key, tempo, sung, frame, note


@njit(cache=True, nogil=True)
def _trace(state: NDArray[Any], frame: int, note: int, first: int, cost: float) -> Path:
    entries = state[frame, note].sung + 1
    notes, frames = np.empty(entries, np.int64), np.empty(entries, np.int64)
    keys, tempos = np.empty(entries), np.empty(entries)
    for entry in range(entries - 1, -1, -1):
        cell = state[frame, note]
        notes[entry], frames[entry] = first + note, frame
        keys[entry], tempos[entry] = cell.key, cell.tempo
        frame, note = cell.frame, cell.note
    return Path(notes, frames, keys, tempos, cost)
