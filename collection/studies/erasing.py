"""Withdrawal: erasing a participant and all that came from them."""

from django.db import transaction
from django.utils import timezone

from collection.models import Enrolment, Participant, Recruit


@transaction.atomic
def erase_participant(participant: Participant) -> None:
    """Whatever refers to the participant or their tasks, in any app, goes by cascade.

    What stays is the fact that someone consented and withdrew, and the hash of their token.
    """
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
