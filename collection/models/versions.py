"""Frozen copies of a study's wording and design, so that later edits never alter the record."""

from django.db import models

from collection.models.studies import Study


class Version(models.Model):
    """Rows never change."""

    number = models.PositiveIntegerField(help_text="Counts from 1 within the study.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class ConsentVersion(Version):
    study = models.ForeignKey(Study, models.CASCADE, related_name="consent_versions")
    consent_text = models.TextField()

    FROZEN = ("consent_text",)

    class Meta:
        db_table = "consent_versions"
        unique_together = [("study", "number")]


class DesignVersion(Version):
    study = models.ForeignKey(Study, models.CASCADE, related_name="design_versions")
    mode = models.CharField(max_length=5, default=Study.Mode.TAPS)
    voice_methods = models.CharField(max_length=100, default="")
    voice_articulations = models.CharField(max_length=10, default="")
    own_songs = models.PositiveSmallIntegerField(default=0)
    conditions = models.CharField(max_length=10)
    songs_per_participant = models.PositiveSmallIntegerField(null=True)
    time_limit_minutes = models.PositiveSmallIntegerField(null=True)
    practice_trials = models.PositiveSmallIntegerField()
    practice_titles = models.JSONField(default=list)
    instructions = models.TextField()
    extra_questions = models.TextField()

    FROZEN = (
        "mode",
        "voice_methods",
        "voice_articulations",
        "own_songs",
        "conditions",
        "songs_per_participant",
        "time_limit_minutes",
        "practice_trials",
        "practice_titles",
        "instructions",
        "extra_questions",
    )

    class Meta:
        db_table = "design_versions"
        unique_together = [("study", "number")]

    @property
    def is_voice(self) -> bool:
        return self.mode == Study.Mode.VOICE
