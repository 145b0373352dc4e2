"""Withdrawal: erasing a participant and all that came from them."""

from django.db import connection, transaction
from django.utils import timezone

from collection.models import Enrolment, Participant, Recruit, Song, Study, VoiceTake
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
    # Held, so that no upload slips in between listing their rows and deleting them.
    Participant.objects.select_for_update().filter(pk=participant.pk).first()
    chosen = participant.tasks.filter(voice__part=VoiceTake.Part.OWN_CHOICE)
    typed_titles = list(chosen.values_list("song_id", flat=True))
    participant.delete()
    # A title that only they typed is one of their answers.
    placeholders = Song.objects.filter(published=False, melodies=None, recording=None, studies=None)
    placeholders.filter(song_title__in=typed_titles, tasks=None, trials=None).delete()
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_write_ahead_log, robust=True)


def _empty_write_ahead_log() -> None:
    """SQLite blanks deleted rows, but its log holds older copies until they are written over."""
    with connection.cursor() as cursor:
        (patience_ms,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Uploads wait while this does, so it gives way to a long reader such as an export.
        cursor.execute("PRAGMA busy_timeout = 200")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience_ms}")


def was_erased(study: Study, user_id: str) -> bool:
    """For those who came by import or the 2013 client, and so had no token to revoke."""
    return study.enrolments.filter(token_hash=_tombstone(study, user_id)).exists()


def _tombstone(study: Study, user_id: str) -> str:
    return hash_token(f"{study.pk} {user_id}")
