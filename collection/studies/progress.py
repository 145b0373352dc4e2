"""Following a session to its end. Progress only advances, so a report may safely come twice."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from collection.api.errors import Conflict, Withdrawn
from collection.models import Enrolment, Study, Trial
from collection.prepared import Prepared, update
from collection.studies.dealing import deal, renew_reservations
from collection.studies.outline import find_step, outline, steps_held, steps_owed, trials_of
from collection.studies.steps import name_of

# The device holds between these many trials, and can run them without a network.
REFILL_AT = 4
REFILL_TO = 8

PROGRESS_FIELDS = (
    *("steps_done", "stage", "step", "seconds_spent", "last_seen_at"),
    *("planned_trials", "expected_tasks", "outcome", "ended_at"),
)


def lock(enrolment: Enrolment) -> Enrolment:
    """The row as it is now, held against a withdrawal or another tab until the commit."""
    (enrolment,) = _locked_enrolment(enrolment.pk)
    if enrolment.participant_id is None:
        raise Withdrawn
    return enrolment


@Prepared
def _locked_enrolment(pk: int) -> QuerySet[Enrolment]:
    rows = Enrolment.objects.select_for_update(of=["self"]).select_related("study", "design")
    return rows.filter(pk=pk)


def advance(enrolment: Enrolment, steps_done: int, seconds: float = 0, plays: int = 0) -> None:
    """Record a device's report, in a transaction. `plays` is for the trial of the next step."""
    enrolment = lock(enrolment)
    if enrolment.outcome != Enrolment.Outcome.IN_PROGRESS:
        return
    trials = trials_of(enrolment.participant_id)
    if steps_done > _last_step(enrolment, trials):
        raise ValidationError({"steps_done": "The session has not been given so many steps."})

    now = timezone.now()
    enrolment.last_seen_at = now
    enrolment.steps_done = max(enrolment.steps_done, steps_done)
    believable = min(seconds, (now - enrolment.created_at).total_seconds())
    enrolment.seconds_spent = max(enrolment.seconds_spent, int(believable))
    for trial in trials:
        if trial.first_step <= steps_done < trial.end_step and plays > trial.plays:
            trial.plays = plays
            update(trial, "plays")
        if trial.end_step <= enrolment.steps_done and not trial.finished_at:
            trial.finished_at, trial.counts_until = now, now if enrolment.preview else None
            update(trial, "finished_at", "counts_until")

    trials = (
        _stop(enrolment, trials) if _time_is_up(enrolment, trials) else _refill(enrolment, trials)
    )
    _locate(enrolment, trials)
    update(enrolment, *PROGRESS_FIELDS)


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
    if not enrolment.preview:
        renew_reservations(waiting)
    wanted = min(REFILL_TO - len(waiting), enrolment.planned_trials - len(trials))
    if len(waiting) > REFILL_AT or wanted <= 0:
        return trials
    dealt = []
    # Those who are in a study when it closes finish the songs that they hold, and are paid.
    if enrolment.study.status != Study.Status.CLOSED or enrolment.preview:
        first_step = _last_step(enrolment, trials)
        dealt = deal(enrolment, wanted, earlier=trials, first_step=first_step)
    if len(dealt) < wanted:
        enrolment.planned_trials = len(trials) + len(dealt)
    return trials + dealt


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
