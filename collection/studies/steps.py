"""The steps of a session, by name. Each has a module in static/study/steps/ and a template.

A session is one list of steps, so a single number says how far someone has come:

    welcome    sound_check, questionnaire, instructions
    practice   for each tune, a trial's steps and then compare; after the last tune, ready
    songs      for each song, a trial's steps
"""

from typing import NamedTuple

from collection.demo import Tune, practice_tunes
from collection.models import DesignVersion, Study, Task

LONG_TERM_STEPS = ("recall", "familiarity")
SHORT_TERM_STEPS = ("listen", "repeat", "helpfulness")

# The steps that make a task, with the task's `with_music`.
TAKES = {"recall": Task.Memory.LONG_TERM, "repeat": Task.Memory.SHORT_TERM}

STAGE_LABELS = {"welcome": "Welcome", "practice": "Practice", "songs": "Songs", "end": "Ended"}
STEP_LABELS = {
    "sound_check": "Sound check",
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
}


class Part(NamedTuple):
    """A run of steps that comes before the songs."""

    stage: str
    position: int
    first_step: int
    steps: list[str]
    tune: Tune | None = None

    @property
    def end_step(self) -> int:
        return self.first_step + len(self.steps)


def trial_steps(design: DesignVersion, *, has_sound: bool = True) -> list[str]:
    steps = ["cue"]
    if design.conditions != Study.Conditions.SHORT_TERM:
        steps += LONG_TERM_STEPS
    if design.conditions != Study.Conditions.LONG_TERM and has_sound:
        steps += SHORT_TERM_STEPS
    return steps


def opening_parts(design: DesignVersion) -> list[Part]:
    sound_check = ["sound_check"] if "listen" in trial_steps(design) else []
    parts = [Part("welcome", 1, 0, [*sound_check, "questionnaire", "instructions"])]
    for position, tune in enumerate(practice_tunes()[: design.practice_trials], start=1):
        steps = [*trial_steps(design), "compare"]
        if position == design.practice_trials:
            steps.append("ready")
        parts.append(Part("practice", position, parts[-1].end_step, steps, tune))
    return parts


def count_takes(steps: list[str]) -> int:
    return sum(step in TAKES for step in steps)
