"""All that a device needs to run the next few trials of a session without a network."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from collection.demo import Tune
from collection.models import Enrolment, Stimulus, Trial
from collection.models.design import parse_questions
from collection.prepared import Prepared
from collection.studies.exits import earned_exit
from collection.studies.steps import TAKES, Part, opening_parts


def session_state(enrolment: Enrolment) -> dict[str, Any]:
    assert enrolment.participant is not None
    design = enrolment.frozen_design
    opening = opening_parts(design)
    parts = [_opening_part(part) for part in opening if part.end_step > enrolment.steps_done]
    trials = open_trials(enrolment.participant_id)
    parts += map(_trial_part, trials)
    completed = enrolment.outcome == Enrolment.Outcome.COMPLETED
    return {
        "study": enrolment.study.slug,
        "user_id": enrolment.participant.user_id,
        "session_id": enrolment.session_id,
        "reference": enrolment.reference,
        "preview": enrolment.preview,
        "outcome": enrolment.outcome,
        "steps_done": max([enrolment.steps_done, *_steps_after_takes(trials[:1])]),
        "seconds_spent": enrolment.seconds_spent,
        "time_limit_minutes": design.time_limit_minutes,
        "practice_trials": design.practice_trials,
        "planned_trials": enrolment.planned_trials,
        "instructions": design.instructions,
        "questions": [question._asdict() for question in parse_questions(design.extra_questions)],
        "parts": parts if enrolment.outcome == Enrolment.Outcome.IN_PROGRESS else [],
        "exit": earned_exit(enrolment),
        "show_results": completed and enrolment.study.show_results,
    }


@Prepared
def open_trials(participant: int) -> QuerySet[Trial]:
    trials = Trial.objects.filter(participant=participant, finished_at=None)
    return trials.select_related("stimulus__recording").order_by("position")


def _steps_after_takes(trials: list[Trial]) -> Iterator[int]:
    """A device seldom reports in the middle of a trial, but a stored take shows its step done."""
    for trial in trials:
        stored = set(trial.tasks.values_list("with_music", flat=True))
        for steps_done, name in enumerate(trial.steps, start=trial.first_step + 1):
            if TAKES.get(name) in stored:
                yield steps_done


def _opening_part(part: Part) -> dict[str, Any]:
    if part.tune is None:
        return _part(part)
    notes = part.tune.notes
    assert notes.durations is not None
    assert notes.pitches is not None
    melody = {
        "onsets": notes.onsets.round(3).tolist(),
        "durations": notes.durations.round(3).tolist(),
        "pitches": notes.pitches.tolist(),
    }
    return _part(part, part.tune, "practice-sound") | {"melody": melody}


def _trial_part(trial: Trial) -> dict[str, Any]:
    return _part(trial, trial.stimulus, "trial-sound") | {"plays": trial.plays}


def _part(
    part: Part | Trial, song: Tune | Stimulus | None = None, sound: str = ""
) -> dict[str, Any]:
    return {
        "stage": part.stage,
        "position": part.position,
        "first_step": part.first_step,
        "steps": part.steps,
        "song": song and {key: getattr(song, key) for key in ("title", "artist", "year", "lyrics")},
        "sound": reverse(sound, args=[part.position]) if "listen" in part.steps else None,
        "melody": None,
        "plays": 0,
    }
