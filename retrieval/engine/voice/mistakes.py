"""What a singer got wrong, if they meant this melody: the measurements that the model prices.

Each graded kind of mistake has a ladder of sizes. A mistake counts on every rung that it passes,
and in part on the next, so any prices that are not negative make a bigger mistake cost more.
"""

import numpy as np
from numba import njit

from ..melody import Floats
from .follow import LOG_FRAMES, LONG_NOTE, Path, tempo_trust, written_log_frames
from .layout import Score
from .singing import Singing

RUNGS = 5
SEMITONES = np.array([0, 0.4, 0.8, 1.4, 2.2, 4.0])
LOG_RATIO = np.array([0, 0.1, 0.2, 0.35, 0.6, 1.0])
SHARE = np.linspace(0, 1, RUNGS + 1)

GRADED = (
    "off_pitch",
    "wavering",
    "interval_too_narrow",
    "interval_too_wide",
    "repeated_note_moves",
    "note_too_short",
    "note_too_long",
    "long_note_too_short",
    "long_note_too_long",
    "start_mid_phrase",
    "pause_mid_phrase",
    "singing_past_end",
)
OFF, WAVER, NARROW, WIDE, MOVED, SHORT, LONG, CUT, HELD, START, PAUSE, PAST = range(len(GRADED))
COUNTED = (
    "start_after_opening",
    "extra_attacks",
    "notes_left_out",
    "seconds_left_out",
    "first_pass_cost",
    "second_pass_cost",
)


@njit(cache=True, nogil=True, error_model="numpy")
def measure(singing: Singing, score: Score, path: Path, scan_cost: float) -> Floats:
    """`RUNGS` values for each of `GRADED`, then one for each of `COUNTED`."""
    ladders = np.zeros((len(GRADED), RUNGS))
    _grade_pitch(ladders, singing, score, path)
    _grade_rhythm(ladders, singing, score, path)
    first, stop, sung = path.notes[0], path.notes[-1], path.notes[:-1]
    _climb(ladders[START], SHARE, 1 - score.phrase_starts[first], 1.0)
    total = len(singing.pitch)
    _climb(ladders[PAST], SHARE, 1 - path.frames[-1] / total, total / 50)
    attacks = singing.attack[: path.frames[-1]] == 1
    counts = (
        1.0 * (first > 0),
        1.0 * (attacks.sum() - attacks[path.frames[:-1]].sum()),
        1.0 * (stop - first - len(sung)),
        score.lengths[first:stop].sum() - score.lengths[sung].sum(),
        scan_cost / 5,
        path.cost / 10,
    )
    return np.append(ladders, np.array(counts))


@njit(cache=True, nogil=True, error_model="numpy")
def _grade_pitch(ladders: Floats, singing: Singing, score: Score, path: Path) -> None:
    last_sung = last_written = last_trust = 0.0
    for entry in range(len(path.notes) - 1):
        frames = slice(path.frames[entry], path.frames[entry + 1])
        pitch, weight = singing.pitch[frames], singing.weight[frames]
        written = score.pitches[path.notes[entry]]
        sung, trust = _centre(pitch, weight), weight.sum() / (weight.sum() + 3)
        aim = written + path.keys[entry]
        for frame in range(len(pitch)):
            _climb(ladders[OFF], SEMITONES, abs(pitch[frame] - aim), weight[frame] / 10)
            _climb(ladders[WAVER], SEMITONES, abs(pitch[frame] - sung), weight[frame] / 10)
        interval = written - last_written
        error = sung - last_sung - interval
        kind = MOVED if interval == 0 else WIDE if error * interval > 0 else NARROW
        size = abs(error) / (0.8 + 0.07 * abs(interval))  # Leaps are harder to sing.
        _climb(ladders[kind], SEMITONES, size, np.sqrt(trust * last_trust))
        last_sung, last_written, last_trust = sung, written, trust


@njit(cache=True, nogil=True, error_model="numpy")
def _grade_rhythm(ladders: Floats, singing: Singing, score: Score, path: Path) -> None:
    for entry in range(len(path.notes) - 1):
        start, stop = path.frames[entry], path.frames[entry + 1]
        next_note = path.notes[entry + 1]
        written = score.lengths[path.notes[entry] : next_note].sum()
        late = LOG_FRAMES[stop - start] - written_log_frames(written) - path.tempos[entry]
        if late > 0:
            _climb(
                ladders[HELD if written > LONG_NOTE else LONG], LOG_RATIO, late, tempo_trust(entry)
            )
        elif stop < len(singing.pitch):
            _climb(
                ladders[CUT if written > LONG_NOTE else SHORT], LOG_RATIO, -late, tempo_trust(entry)
            )
        silent = stop - start - np.count_nonzero(singing.weight[start:stop])
        if silent > 4 and next_note < len(score.pitches):
            _climb(ladders[PAUSE], SHARE, 1 - score.phrase_starts[next_note], min(silent / 10, 1.0))


@njit(cache=True, nogil=True)
def _centre(pitch: Floats, weight: Floats) -> float:
    """A weighted mean in which stray frames count for little."""
    centre = pitch[0]
    for strictness in (0.0, 1.0):
        total, weights = 1e-6 * centre, 1e-6
        for frame in range(len(pitch)):
            share = weight[frame] / (1 + strictness * (pitch[frame] - centre) ** 2)
            total += share * pitch[frame]
            weights += share
        centre = total / weights
    return centre


@njit(inline="always")
def _climb(ladder: Floats, rungs: Floats, size: float, weight: float) -> None:
    for rung in range(RUNGS):
        share = (size - rungs[rung]) / (rungs[rung + 1] - rungs[rung])
        ladder[rung] += weight * min(max(share, 0.0), 1.0)
