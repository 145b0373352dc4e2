"""All that a device needs to run the next few trials of a session without a network."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from collection.demo import Tune
from collection.models import DesignVersion, Enrolment, Stimulus, Study, Trial
from collection.models.design import parse_questions
from collection.prepared import Prepared
from collection.studies.exits import earned_exit
from collection.studies.outline import outline, steps_tapped, trials_of
from collection.studies.steps import Part, has_clip, opening_parts

MAX_SUGGESTIONS = 500


def session_state(enrolment: Enrolment) -> dict[str, Any]:
    assert enrolment.participant is not None
    [design] = _design_with_study(enrolment.design_id)
    enrolment.design, enrolment.study = design, design.study
    opening = opening_parts(design)
    parts = [_opening_part(part) for part in opening if part.end_step > enrolment.steps_done]
    trials = open_trials(enrolment.participant_id)
    parts += map(_trial_part, trials)
    if choosing := enrolment.stage == "own_songs":
        everything = outline(enrolment, trials_of([enrolment.participant_id]))
        parts += [_part(part) for part in everything if part.stage == "own_songs"]
    # A device seldom reports in the middle of a trial, but a stored take shows its step done.
    after_takes = [number + 1 for number in steps_tapped(trials[:1])]
    completed = enrolment.outcome == Enrolment.Outcome.COMPLETED
    return {
        "study": enrolment.study.slug,
        "user_id": enrolment.participant.user_id,
        "session_id": enrolment.session_id,
        "reference": enrolment.reference,
        "preview": enrolment.preview,
        "outcome": enrolment.outcome,
        "steps_done": max([enrolment.steps_done, *after_takes]),
        "seconds_spent": enrolment.seconds_spent,
        "time_limit_minutes": design.time_limit_minutes,
        "mode": design.mode,
        "practice_trials": len(opening) - 1,
        "own_songs": design.own_songs,
        "suggested_titles": _suggested_titles(design.study) if choosing else [],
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


@Prepared
def _design_with_study(pk: int) -> QuerySet[DesignVersion]:
    return DesignVersion.objects.select_related("study").filter(pk=pk)


def _suggested_titles(study: Study) -> list[str]:
    titles = study.songs.order_by("song_title").values_list("song_title", flat=True)
    return list(titles[:MAX_SUGGESTIONS])


def _opening_part(part: Part) -> dict[str, Any]:
    if part.tune is None:
        return _part(part)
    return _part(part, part.tune, "practice-sound") | {"melody": part.tune.notes.as_roll()}


def _trial_part(trial: Trial) -> dict[str, Any]:
    stimulus = trial.stimulus
    part = _part(trial, stimulus, "trial-sound") | {"plays": trial.plays}
    if stimulus.score_image:
        part["score"] = reverse("trial-score", args=[trial.position])
    if "theme" in trial.steps and stimulus.notes is not None:
        part["melody"] = stimulus.notes.as_roll()
    return part


def _part(
    part: Part | Trial, song: Tune | Stimulus | None = None, sound: str = ""
) -> dict[str, Any]:
    return {
        "stage": part.stage,
        "position": part.position,
        "first_step": part.first_step,
        "steps": part.steps,
        "song": song and {key: getattr(song, key) for key in ("title", "artist", "year", "lyrics")},
        "sound": reverse(sound, args=[part.position]) if has_clip(part.steps) else None,
        "score": None,
        "melody": None,
        "plays": 0,
    }
