"""A cheap way for any process to learn that what it derived from the database is out of date."""

import secrets

from django.db import models


class Revision(models.Model):
    """A token for a topic, replaced in the transaction that changes it.

    Tokens are random rather than counted, so a restored database never matches a stale cache.
    """

    SONGS = "songs"  # Any song or melody.
    STUDIES = "studies"  # Which songs a study holds.

    topic = models.CharField(max_length=20, primary_key=True)
    token = models.CharField(max_length=16)

    class Meta:
        db_table = "revisions"

    @classmethod
    def advance(cls, topic: str) -> None:
        """Signals call this when a row is saved or deleted; bulk writes must call it themselves."""
        Revision.objects.bulk_create(
            [Revision(topic=topic, token=secrets.token_hex(8))],
            update_conflicts=True,
            unique_fields=["topic"],
            update_fields=["token"],
        )

    @classmethod
    def of(cls, *topics: str) -> str:
        tokens = dict(cls.objects.values_list("topic", "token"))
        return " ".join(tokens.get(topic, "none") for topic in topics)
