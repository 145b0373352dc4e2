"""Finding the melody among the voices of an arrangement.

`all-mono`, `entropy` and `all-channels` are the methods of Uitdenbogerd and Zobel, "Music
Ranking Techniques Evaluated" (ISMIR 2000). `fitted` takes the voice that `melody_rule` prefers, and
leaves out its accompaniment.
"""

from collections.abc import Sequence

import numpy as np

from . import melody_rule
from .errors import FormatError
from .midi import DRUM_CHANNEL
from .notes import Notes, Part
from .voices import Voice, all_mono, merged, without_accompaniment

METHODS = ("fitted", "all-mono", "entropy", "all-channels")
DEFAULT_METHOD = "fitted"
MAX_VOICES = 256


def find_melodies(voices: Sequence[Voice], method: str = DEFAULT_METHOD) -> list[Part]:
    """The top line of each voice but the drums, and of all together, the method's choice first."""
    if method not in METHODS:
        raise ValueError(f"The method must be one of {', '.join(METHODS)}.")
    pitched = [voice for voice in voices if voice.channel != DRUM_CHANNEL]
    if not pitched:
        raise FormatError(
            "The file has only drums (channel 10)." if voices else "The file has no notes."
        )
    if len(pitched) > MAX_VOICES:
        raise FormatError(f"The file has {len(pitched)} tracks; the limit is {MAX_VOICES}.")
    lines = [all_mono(voice) for voice in pitched]
    if len(pitched) == 1:
        order, top_line = [0], lines[0]
    else:
        top_line = all_mono(merged(pitched))
        order = _likeliest_first(pitched, lines, top_line, method)
    if method == "fitted":
        lines[order[0]] = without_accompaniment(pitched[order[0]])
    if len(lines) == 1 and len(lines[0].pitches) == len(top_line.pitches):
        return [Part(top_line.name, _notes(top_line))]

    chosen = {"all-mono": 0, "all-channels": len(lines)}.get(method, 1)
    parts = [
        Part(_label(lines[index]), _notes(lines[index]), rank < chosen)
        for rank, index in enumerate(order)
    ]
    together = Part("All tracks together", _notes(top_line), not chosen)
    return [together, *parts] if together.chosen else [*parts, together]


def _likeliest_first(
    voices: list[Voice], lines: list[Voice], top_line: Voice, method: str
) -> list[int]:
    if method == "entropy":
        scores = np.array([melody_rule.entropy(line.pitches) for line in lines])
    else:
        scores = melody_rule.scores(voices, lines, top_line)
    return np.argsort(-scores, kind="stable").tolist()


def _notes(line: Voice) -> Notes:
    return Notes.of(line.starts, line.ends - line.starts, line.pitches)


def _label(line: Voice) -> str:
    place = f"Track {line.track + 1}, channel {line.channel + 1}"
    return f"{place}: {line.name}" if line.name else place
