"""Admitting someone who has consented."""

from typing import Any

from django.core.signing import BadSignature
from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext as _
from rest_framework.exceptions import PermissionDenied, ValidationError

from collection.api.errors import Conflict, Withdrawn
from collection.models import ConsentVersion, DesignVersion, Enrolment, Participant, Recruit, Study
from collection.models.enrolments import hash_token
from collection.studies.dealing import usable_songs
from collection.studies.links import Entrance, read_ticket
from collection.studies.steps import closing_parts, makes_task, opening_parts, trial_steps
from collection.studies.versions import current_version


def enrol(study: Study, form: dict[str, Any]) -> tuple[Enrolment, str]:
    """Return the enrolment and its token. `form` is a validated `EnrolmentInput`.

    The token is derived from the client's random `request_key`, so someone whose reply was lost
    can ask again and is not locked out by their own recruiter id.
    """
    key = form.get("request_key") or get_random_string(43)
    token = salted_hmac(f"token for study {study.pk}", key, algorithm="sha256").hexdigest()
    earlier = Enrolment.objects.filter(token_hash=hash_token(token))
    if enrolment := earlier.first():
        _update_permissions(enrolment, form)
    else:
        try:
            enrolment = _admit(study, form, token)
        except IntegrityError:
            enrolment = earlier.first()
    if enrolment is None:
        message = _(
            "Someone has already started the study with this id. If it was you, return to the "
            "browser that you used, or open the private link that you were given."
        )
        raise Conflict({"recruiter_id": message})
    if enrolment.participant is None:
        raise Withdrawn
    return enrolment, token


def _admit(study: Study, form: dict[str, Any], token: str) -> Enrolment:
    entrance = _entrance(study, form.get("ticket", ""))
    recruited = bool(study.recruiter_parameter) and entrance == Entrance()
    if recruited and not form.get("recruiter_id"):
        raise ValidationError({"recruiter_id": _("This study needs the id from your recruiter.")})

    design = current_version(DesignVersion, study)
    if design.is_voice and not form["voice_consent"]:
        raise ValidationError({"voice_consent": _("This study needs to record your voice.")})
    available = len(usable_songs(design))
    if not available:
        raise PermissionDenied(_("This study has no songs yet."))
    planned = min(design.songs_per_participant or available, available)
    tasks_per_song = sum(map(makes_task, trial_steps(design)))
    enrolment = Enrolment(
        study=study,
        preview=entrance.preview,
        experimenter_id=entrance.experimenter_id,
        consent=_consent_seen(study, form.get("consent_version")),
        voice_consent=design.is_voice,
        design=design,
        step=opening_parts(design)[0].steps[0],
        planned_trials=planned,
        expected_tasks=planned * tasks_per_song + len(closing_parts(design)),
    )
    enrolment.issue_token(token)
    with transaction.atomic():
        enrolment.participant = Participant.objects.create(
            study=study,
            preview=entrance.preview,
            may_reuse=form["may_reuse"],
            may_publish=form["may_publish"],
        )
        enrolment.save()
        if recruited:
            _record_recruit(enrolment, form["recruiter_id"], form.get("parameters", {}))
    return enrolment


def _update_permissions(enrolment: Enrolment, form: dict[str, Any]) -> None:
    """Someone who had to send the form again may have ticked it differently."""
    Participant.objects.filter(enrolment=enrolment, enrolment__steps_done=0).update(
        may_reuse=form["may_reuse"], may_publish=form["may_publish"]
    )


def _entrance(study: Study, ticket: str) -> Entrance:
    try:
        entrance = read_ticket(study, ticket)
    except BadSignature:
        raise ValidationError({"ticket": _("This link is incomplete or has expired.")}) from None
    if study.status != Study.Status.OPEN and not entrance.preview:
        raise PermissionDenied(_("This study is not taking new participants."))
    return entrance


def _consent_seen(study: Study, number: int | None) -> ConsentVersion:
    """The wording may have been edited while the person was reading it."""
    if number is None:
        return current_version(ConsentVersion, study)
    try:
        return study.consent_versions.get(number=number)
    except ConsentVersion.DoesNotExist:
        raise ValidationError({"consent_version": "The study has no such version."}) from None


def _record_recruit(enrolment: Enrolment, recruiter_id: str, parameters: dict[str, str]) -> None:
    kept = enrolment.study.preset.kept_parameters
    Recruit.objects.create(
        enrolment=enrolment,
        recruiter_id=recruiter_id,
        digest=Recruit.digest_of(enrolment.study, recruiter_id),
        parameters={name: parameters[name] for name in kept if name in parameters},
    )
