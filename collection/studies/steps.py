"""The steps of a session, by name. Each has a module in static/study/steps/ and a template.

A session is one list of steps, so a single number says how far someone has come:

    welcome     sound_check, microphone (voice only), questionnaire, instructions
    practice    taps only: for each tune, a trial's steps and compare; after the last, ready
    songs       for each song, a trial's steps
    own_songs   voice only: own_song, for each song of the participant's choice

Settings follow a step's name after colons, as in `sing:hummed:legato`.
"""

import random
from typing import NamedTuple

from collection.demo import Tune, practice_tunes
from collection.models import DesignVersion, Study, Task
from collection.models.design import Articulation, parse_methods

LONG_TERM_STEPS = ("recall", "familiarity")
SHORT_TERM_STEPS = ("listen", "repeat", "helpfulness")

# The steps that make a task: those of taps, with the task's `with_music`, and those of voice.
TAKES = {"recall": Task.Memory.LONG_TERM, "repeat": Task.Memory.SHORT_TERM}
RECORDINGS = ("sing", "own_song")

STAGE_LABELS = {
    "welcome": "Welcome",
    "practice": "Practice",
    "songs": "Songs",
    "own_songs": "Own songs",
    "end": "Ended",
}
STEP_LABELS = {
    "sound_check": "Sound check",
    "microphone": "Microphone check",
    "questionnaire": "Questionnaire",
    "instructions": "Instructions",
    "cue": "Reading the lyrics",
    "recall": "Tapping from the lyrics",
    "familiarity": "Rating familiarity",
    "listen": "Listening",
    "repeat": "Tapping after the clip",
    "helpfulness": "Saying whether the clip helped",
    "compare": "Comparing with the melody",
    "ready": "About to start the songs",
    "theme": "Learning the theme",
    "sing": "Recording the theme",
    "own_song": "Recording a song of their choice",
}


class Part(NamedTuple):
    """A run of steps that, unlike a `Trial`, follows from the design and needs no row."""

    stage: str
    position: int
    first_step: int
    steps: list[str]
    tune: Tune | None = None

    @property
    def end_step(self) -> int:
        return self.first_step + len(self.steps)


def trial_steps(design: DesignVersion, *, has_sound: bool = True) -> list[str]:
    if design.is_voice:
        ways = _ways_to_sing(design)
        return ["theme", *random.sample(ways, len(ways))]
    steps = ["cue"]
    if design.conditions != Study.Conditions.SHORT_TERM:
        steps += LONG_TERM_STEPS
    if design.conditions != Study.Conditions.LONG_TERM and has_sound:
        steps += SHORT_TERM_STEPS
    return steps


def opening_parts(design: DesignVersion) -> list[Part]:
    if design.is_voice:
        return [
            Part("welcome", 1, 0, ["sound_check", "microphone", "questionnaire", "instructions"])
        ]
    sound_check = ["sound_check"] if has_clip(trial_steps(design)) else []
    parts = [Part("welcome", 1, 0, [*sound_check, "questionnaire", "instructions"])]
    tunes = [tune for tune in practice_tunes() if tune.title in design.practice_titles]
    for position, tune in enumerate(tunes, start=1):
        steps = [*trial_steps(design), "compare"]
        if position == len(tunes):
            steps.append("ready")
        parts.append(Part("practice", position, parts[-1].end_step, steps, tune))
    return parts


def closing_parts(design: DesignVersion, first_step: int = 0) -> list[Part]:
    count = design.own_songs if design.is_voice else 0
    return [Part("own_songs", i + 1, first_step + i, ["own_song"]) for i in range(count)]


def name_of(step: str) -> str:
    return step.partition(":")[0]


def makes_task(step: str) -> bool:
    return step in TAKES or name_of(step) in RECORDINGS


def has_clip(steps: list[str]) -> bool:
    return "listen" in steps or "theme" in steps


def _ways_to_sing(design: DesignVersion) -> list[str]:
    both = design.voice_articulations == Study.Articulations.BOTH
    return [
        f"sing:{method}:{articulation}"
        for method in parse_methods(design.voice_methods)
        for articulation in (Articulation.values if both else [design.voice_articulations])
    ]
