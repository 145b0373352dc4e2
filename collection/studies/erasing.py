"""Withdrawal: erasing a participant and all that came from them."""

from django.db import transaction
from django.utils import timezone

from collection.models import Enrolment, Participant, Recruit, Study
from collection.models.enrolments import hash_token


@transaction.atomic
def erase_participant(participant: Participant) -> None:
    """Whatever refers to the participant or their tasks, in any app, goes by cascade.

    What stays is the fact that someone consented and withdrew, and the hash of their token.
    """
    Enrolment.objects.get_or_create(
        participant=participant,
        defaults={
            "study": participant.study,
            "preview": participant.preview,
            "token_hash": _tombstone(participant.study, participant.user_id),
        },
    )
    Recruit.objects.filter(enrolment__participant=participant).update(
        recruiter_id="", parameters={}
    )
    Enrolment.objects.filter(participant=participant).update(
        outcome=Enrolment.Outcome.WITHDRAWN,
        ended_at=timezone.now(),
        stage="end",
        step="",
        session_id="",
        experimenter_id="",
        seconds_spent=0,
    )
    participant.delete()


def was_erased(study: Study, user_id: str) -> bool:
    """For those who came by import or the 2013 client, and so had no token to revoke."""
    return study.enrolments.filter(token_hash=_tombstone(study, user_id)).exists()


def _tombstone(study: Study, user_id: str) -> str:
    return hash_token(f"{study.pk} {user_id}")
