"""A session's parts as they now stand, the tasks that they call for, and which have arrived."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from collection.models import Decline, Enrolment, RefusedUpload, Task, Trial, VoiceTake
from collection.prepared import Prepared
from collection.studies.steps import TAKES, Part, closing_parts, makes_task, opening_parts


@Prepared
def trials_of(participants: list[int]) -> QuerySet[Trial]:
    return Trial.objects.filter(participant__in=participants).order_by("position")


def outline(enrolment: Enrolment, trials: list[Trial]) -> list[Part | Trial]:
    """The closing parts appear once the songs are over: until then, their place may move."""
    parts: list[Part | Trial] = [*opening_parts(enrolment.frozen_design), *trials]
    if len(trials) >= enrolment.planned_trials and all(trial.finished_at for trial in trials):
        parts += closing_parts(enrolment.frozen_design, parts[-1].end_step)
    return parts


def find_step(parts: list[Part | Trial], number: int) -> tuple[Part | Trial, str] | None:
    for part in parts:
        if part.first_step <= number < part.end_step:
            return part, part.steps[number - part.first_step]
    return None


def steps_owed(enrolment: Enrolment, trials: list[Trial]) -> set[int]:
    """The steps from which a task is expected, were these all the trials."""
    design = enrolment.frozen_design
    end_step = (trials or opening_parts(design))[-1].end_step
    parts: list[Part | Trial] = [*trials, *closing_parts(design, end_step)]
    owed = {
        number
        for part in parts
        for number, step in enumerate(part.steps, start=part.first_step)
        if makes_task(step)
    }
    return owed - set(_steps_declined(enrolment, trials)) if design.is_voice else owed


def steps_held(enrolment: Enrolment, trials: list[Trial]) -> set[int]:
    """An upload that was refused and kept aside counts: that is no fault of the participant's."""
    refused = RefusedUpload.objects.filter(participant=enrolment.participant_id)
    sung = VoiceTake.objects.filter(task__user__enrolment=enrolment)
    numbers = {*refused.values_list("step", flat=True), *sung.values_list("step", flat=True)}
    return {number for number in numbers if number is not None} | steps_tapped(trials)


def steps_tapped(trials: list[Trial]) -> set[int]:
    stored = set(_takes_of([trial.pk for trial in trials]))
    return {
        number
        for trial in trials
        for number, step in enumerate(trial.steps, start=trial.first_step)
        if step in TAKES and (trial.pk, TAKES[step]) in stored
    }


@Prepared
def _takes_of(trials: list[int]) -> QuerySet[Task, tuple[Any, ...]]:
    return Task.objects.filter(trial__in=trials).values_list("trial", "with_music")


def _steps_declined(enrolment: Enrolment, trials: list[Trial]) -> Iterator[int]:
    """To decline a trial's first step is to decline all of it."""
    ends = {trial.first_step: trial.end_step for trial in trials}
    for decline in Decline.objects.filter(participant=enrolment.participant_id):
        yield from range(decline.step, ends.get(decline.step, decline.step + 1))
