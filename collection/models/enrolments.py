"""A participant's session in a study, and the token that lets their browser write to it."""

import hashlib
import secrets

from django.db import models

from collection.models.participants import Participant, new_id
from collection.models.studies import Study


def hash_token(token: str) -> str:
    # Tokens are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


class Enrolment(models.Model):
    """The row outlives a withdrawal, without its participant, to refuse late uploads."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="enrolments")
    participant = models.OneToOneField(Participant, models.SET_NULL, null=True)
    token_hash = models.CharField(max_length=64, unique=True)
    session_id = models.CharField(max_length=100, default=new_id)
    experimenter_id = models.CharField(max_length=255, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "enrolments"

    def issue_token(self) -> str:
        """Return a new bearer token, of which only the hash is kept. The caller saves the row."""
        token = secrets.token_urlsafe(32)
        self.token_hash = hash_token(token)
        return token
