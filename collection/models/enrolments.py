"""A participant's session in a study, and the token that lets their browser write to it."""

import hashlib
import secrets

from django.db import models
from django.utils import timezone
from django.utils.crypto import get_random_string

from collection.models.participants import Participant, new_id
from collection.models.studies import Study
from collection.models.versions import ConsentVersion, DesignVersion


def hash_token(token: str) -> str:
    # Tokens are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def new_code() -> str:
    """Without the letters and digits that people mistake for one another."""
    return get_random_string(10, "ABCDEFGHJKMNPQRSTUVWXYZ23456789")


class Enrolment(models.Model):
    """The row outlives a withdrawal, without its participant, to refuse late uploads."""

    class Outcome(models.TextChoices):
        IN_PROGRESS = "in_progress", "In progress"
        COMPLETED = "completed", "Completed"
        NO_SOUND = "no_sound", "Could not hear"
        WITHDRAWN = "withdrawn", "Withdrawn"

    study = models.ForeignKey(Study, models.PROTECT, related_name="enrolments")
    participant = models.OneToOneField(Participant, models.SET_NULL, null=True)
    preview = models.BooleanField(default=False)
    token_hash = models.CharField(max_length=64, unique=True)
    session_id = models.CharField(max_length=100, default=new_id)
    experimenter_id = models.CharField(max_length=255, blank=True)
    consent = models.ForeignKey(ConsentVersion, models.RESTRICT, null=True)
    voice_consent = models.BooleanField(default=False, help_text="They agreed to be recorded.")
    design = models.ForeignKey(DesignVersion, models.RESTRICT, null=True)
    created_at = models.DateTimeField(auto_now_add=True, help_text="When they consented.")

    steps_done = models.PositiveIntegerField(default=0, help_text="Over the whole session.")
    stage = models.CharField(max_length=10, default="welcome")
    step = models.CharField(max_length=20, blank=True, help_text="The one that they are at.")
    seconds_spent = models.PositiveIntegerField(default=0, help_text="Without long breaks.")
    last_seen_at = models.DateTimeField(default=timezone.now)
    planned_trials = models.PositiveIntegerField(default=0)
    expected_tasks = models.PositiveIntegerField(default=0)
    outcome = models.CharField(max_length=12, choices=Outcome, default=Outcome.IN_PROGRESS)
    ended_at = models.DateTimeField(null=True)
    completion_code = models.CharField(max_length=10, default=new_code)

    class Meta:
        db_table = "enrolments"

    @property
    def frozen_design(self) -> DesignVersion:
        assert self.design is not None, "Only an enrolment made by `enrol` has a session."
        return self.design

    @property
    def reference(self) -> str:
        """What a participant quotes when they ask for help. It opens nothing."""
        return self.session_id[:8]

    def issue_token(self, token: str = "") -> str:
        """Return a new bearer token, of which only the hash is kept. The caller saves the row."""
        token = token or secrets.token_urlsafe(32)
        self.token_hash = hash_token(token)
        return token


class Recruit(models.Model):
    """A recruiter's id for a person, kept apart from the research data.

    Withdrawal blanks the id and keeps its digest, so that the person cannot enrol twice.
    """

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, primary_key=True)
    recruiter_id = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    parameters = models.JSONField(default=dict, help_text="Others that the preset keeps.")

    class Meta:
        db_table = "recruits"

    @staticmethod
    def digest_of(study: Study, recruiter_id: str) -> str:
        return hash_token(f"{study.pk} {recruiter_id.strip().casefold()}")
