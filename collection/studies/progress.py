"""Following a session to its end. Progress only advances, so a report may safely come twice."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict, Withdrawn
from collection.database import write_transaction
from collection.models import Enrolment, Study, Trial
from collection.prepared import Prepared, update
from collection.studies.dealing import RESERVATION, deal, reservation_is_ageing
from collection.studies.outline import find_step, outline, steps_held, steps_owed, trials_of
from collection.studies.steps import name_of

# The device holds between these many trials, and can run them without a network.
REFILL_AT = 4
REFILL_TO = 8

PROGRESS_FIELDS = (
    *("steps_done", "stage", "step", "seconds_spent", "last_seen_at"),
    *("planned_trials", "expected_tasks", "outcome", "ended_at"),
)


class Report(NamedTuple):
    """What a device says of its session. `plays` is for the trial that holds the next step."""

    enrolment: int
    steps_done: int
    seconds: float = 0
    plays: int = 0


def lock(enrolment: Enrolment) -> Enrolment:
    """The row as it is now, held against a withdrawal or another tab until the commit."""
    return _lock_all([enrolment.pk])[0]


def _lock_all(keys: list[int]) -> list[Enrolment]:
    enrolments = _locked_enrolments(keys)
    if set(keys) - {enrolment.pk for enrolment in enrolments if enrolment.participant_id}:
        raise Withdrawn
    return enrolments


@Prepared
def _locked_enrolments(keys: list[int]) -> QuerySet[Enrolment]:
    """In one order for everyone, or two batches could each wait for the other."""
    rows = Enrolment.objects.select_for_update(of=["self"]).select_related("design")
    return rows.filter(pk__in=keys).order_by("pk")


def advance(reports: list[Report]) -> None:
    """Record these reports, all or none. This deals further songs, or completes a session."""
    with write_transaction():
        locked = _lock_all([report.enrolment for report in reports])
        enrolments = [each for each in locked if each.outcome == Enrolment.Outcome.IN_PROGRESS]
        sessions = _with_trials(enrolments)
        changed: set[Trial] = set()
        for (enrolment, trials), report in product(sessions, reports):
            if report.enrolment == enrolment.pk:
                _note_report(enrolment, trials, report)
                changed.update(_mark_trials(enrolment, trials, report))
        update(list(changed), "plays", "finished_at", "counts_until")
        for enrolment, trials in sessions:
            go_on = _stop if _time_is_up(enrolment, trials) else _refill
            _locate(enrolment, go_on(enrolment, trials))
        update(enrolments, *PROGRESS_FIELDS)


@transaction.atomic
def leave_without_sound(enrolment: Enrolment) -> None:
    enrolment = lock(enrolment)
    if enrolment.outcome == Enrolment.Outcome.NO_SOUND:
        return
    if enrolment.step not in ("sound_check", "microphone"):
        raise Conflict("This session is past the sound check.")
    enrolment.expected_tasks = 0
    _end(enrolment, Enrolment.Outcome.NO_SOUND)
    enrolment.save()


def _with_trials(enrolments: list[Enrolment]) -> list[tuple[Enrolment, list[Trial]]]:
    held: dict[int | None, list[Trial]] = {each.participant_id: [] for each in enrolments}
    for trial in trials_of(list(held)):
        held[trial.participant_id].append(trial)
    return [(enrolment, held[enrolment.participant_id]) for enrolment in enrolments]


def _note_report(enrolment: Enrolment, trials: list[Trial], report: Report) -> None:
    if report.steps_done > _last_step(enrolment, trials):
        raise ValidationError({"steps_done": "The session has not been given so many steps."})
    enrolment.last_seen_at = timezone.now()
    enrolment.steps_done = max(enrolment.steps_done, report.steps_done)
    elapsed = (enrolment.last_seen_at - enrolment.created_at).total_seconds()
    enrolment.seconds_spent = max(enrolment.seconds_spent, int(min(report.seconds, elapsed)))


def _mark_trials(enrolment: Enrolment, trials: list[Trial], report: Report) -> Iterator[Trial]:
    """Yields those that it changes."""
    now = enrolment.last_seen_at
    for trial in trials:
        if trial.first_step <= report.steps_done < trial.end_step and report.plays > trial.plays:
            trial.plays = report.plays
            yield trial
        if trial.finished_at:
            continue
        if trial.end_step <= enrolment.steps_done:
            trial.finished_at, trial.counts_until = now, now if enrolment.preview else None
            yield trial
        elif not enrolment.preview and reservation_is_ageing(trial, now):
            trial.counts_until = now + RESERVATION
            yield trial


def _last_step(enrolment: Enrolment, trials: list[Trial]) -> int:
    return outline(enrolment, trials)[-1].end_step


def _time_is_up(enrolment: Enrolment, trials: list[Trial]) -> bool:
    """Only between songs, and never before the first. The device applies the same rule."""
    limit = enrolment.frozen_design.time_limit_minutes
    between_songs = any(trial.end_step == enrolment.steps_done for trial in trials)
    return limit is not None and between_songs and enrolment.seconds_spent >= limit * 60


def _stop(enrolment: Enrolment, trials: list[Trial]) -> list[Trial]:
    finished = [trial for trial in trials if trial.finished_at]
    Trial.objects.filter(
        participant=enrolment.participant_id, finished_at=None, tasks=None
    ).delete()
    enrolment.planned_trials = len(finished)
    return finished


def _refill(enrolment: Enrolment, trials: list[Trial]) -> list[Trial]:
    waiting = [trial for trial in trials if not trial.finished_at]
    wanted = min(REFILL_TO - len(waiting), enrolment.planned_trials - len(trials))
    if len(waiting) > REFILL_AT or wanted <= 0:
        return trials
    dealt = []
    # Those who are in a study when it closes finish the songs that they hold, and are paid.
    if enrolment.preview or not _closed(enrolment.study_id):
        first_step = _last_step(enrolment, trials)
        dealt = deal(enrolment, wanted, earlier=trials, first_step=first_step)
    if len(dealt) < wanted:
        enrolment.planned_trials = len(trials) + len(dealt)
    return trials + dealt


@Prepared
def _closed(study: int) -> QuerySet[Study, tuple[int]]:
    return Study.objects.filter(pk=study, status=Study.Status.CLOSED).values_list("pk")


def _locate(enrolment: Enrolment, trials: list[Trial]) -> None:
    """Name the step that the session is at, or end it."""
    if len(trials) == enrolment.planned_trials:
        enrolment.expected_tasks = len(steps_owed(enrolment, trials))
    if found := find_step(outline(enrolment, trials), enrolment.steps_done):
        part, step = found
        enrolment.stage, enrolment.step = part.stage, name_of(step)
    elif steps_owed(enrolment, trials) <= steps_held(enrolment, trials):
        _end(enrolment, Enrolment.Outcome.COMPLETED)


def _end(enrolment: Enrolment, outcome: str) -> None:
    enrolment.outcome, enrolment.ended_at = outcome, timezone.now()
    enrolment.stage, enrolment.step = "end", ""
