"""Keeping what a participant sends besides tasks: extra answers, and uploads that were refused."""

import hashlib
from typing import Any

from django.db import transaction
from django.db.models import Count, Sum
from django.db.models.functions import Length
from rest_framework.exceptions import ValidationError

from collection.models import Answer, Enrolment, RefusedUpload
from collection.models.design import parse_questions
from collection.studies.progress import lock

# For each participant. Past the bytes, an upload is still recorded, without its body.
MAX_REFUSED_UPLOADS = 2000
MAX_REFUSED_BYTES = 20_000_000


@transaction.atomic
def keep_answers(enrolment: Enrolment, answers: list[str | None]) -> None:
    """The first answers to arrive stand."""
    enrolment = lock(enrolment)
    assert enrolment.participant_id is not None
    questions = parse_questions(enrolment.frozen_design.extra_questions)
    if len(answers) != len(questions):
        raise ValidationError({"answers": f"Expected {len(questions)}, with null for no answer."})
    rows = []
    for position, (question, answer) in enumerate(zip(questions, answers, strict=True), start=1):
        if answer and question.choices and answer not in question.choices:
            raise ValidationError({"answers": f"Answer {position} is not one of the choices."})
        rows.append(
            Answer(
                participant_id=enrolment.participant_id,
                position=position,
                question=question.text,
                answer=answer or None,
            )
        )
    Answer.objects.bulk_create(rows, ignore_conflicts=True)


@transaction.atomic
def keep_aside(enrolment: Enrolment, body: bytes, *, step: int, **refusal: Any) -> None:
    participant_id = lock(enrolment).participant_id
    kept = RefusedUpload.objects.filter(participant=participant_id)
    so_far = kept.aggregate(uploads=Count("pk"), size=Sum(Length("body"), default=0))
    if so_far["uploads"] >= MAX_REFUSED_UPLOADS:
        raise ValidationError(f"{MAX_REFUSED_UPLOADS} uploads are already kept aside.")
    fits = so_far["size"] + len(body) <= MAX_REFUSED_BYTES
    RefusedUpload.objects.get_or_create(
        participant_id=participant_id,
        step=step,
        digest=hashlib.sha256(refusal["path"].encode() + body).hexdigest(),
        defaults=refusal | {"body": body if fits else b""},
    )
