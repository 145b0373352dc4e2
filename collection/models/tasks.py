"""The paper's `tasks` table: one row for each time that someone was asked to tap a song.

Taps are kept as captured: seconds, and pixels rightward and upward from the pad's bottom left.
"""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from collection.models.fields import NumberListField
from collection.models.participants import Participant, slider
from collection.models.songs import Song
from collection.models.studies import Study
from collection.models.trials import Trial


class TaskQuerySet(models.QuerySet["Task"]):
    def in_results(self) -> TaskQuerySet:
        """Without previews and what an experimenter has excluded."""
        return self.filter(preview=False, excluded=False)


class Task(models.Model):
    TAP_LISTS = (
        "tap_data",
        "tap_off_data",
        "tap_x_data",
        "tap_y_data",
        "tap_off_x_data",
        "tap_off_y_data",
    )
    PAPER_COLUMNS = (
        "version_number",
        "song_title",
        "user_id",
        "session_id",
        "experimenter_id",
        "task_order",
        "device_type",
        "song_familiarity",
        "with_music",
        "audio_helpful",
        *TAP_LISTS,
    )

    class Memory(models.IntegerChoices):
        LONG_TERM = 0, "Long-term memory"
        SHORT_TERM = 1, "Short-term memory"

    class AudioHelpful(models.IntegerChoices):
        """The rows of the paper's Table 3."""

        NOT_ASKED = 0
        MORE_DETAIL = 1
        WRONG_SONG = 2
        RECOGNISED = 3
        KNEW_IT = 4
        STILL_UNKNOWN = 5
        LEARNED_IT = 6

    class Cue(models.TextChoices):
        LYRICS = "lyrics"
        TITLE = "title"

    version_number = models.CharField(max_length=50, blank=True)
    song = models.ForeignKey(
        Song, models.PROTECT, to_field="song_title", db_column="song_title", related_name="tasks"
    )
    user = models.ForeignKey(
        Participant, models.CASCADE, to_field="user_id", db_column="user_id", related_name="tasks"
    )
    session_id = models.CharField(max_length=100, blank=True)
    experimenter_id = models.CharField(max_length=255, blank=True)
    task_order = models.IntegerField(null=True, blank=True)
    device_type = models.CharField(max_length=100, blank=True)
    song_familiarity = slider("0 (not at all) to 5; asked after the long-term memory task.")
    with_music = models.IntegerField(choices=Memory, null=True)
    audio_helpful = models.IntegerField(choices=AudioHelpful, null=True, blank=True)
    tap_data = NumberListField(default=list, blank=True)
    tap_off_data = NumberListField(default=list, blank=True)
    tap_x_data = NumberListField(default=list, blank=True)
    tap_y_data = NumberListField(default=list, blank=True)
    tap_off_x_data = NumberListField(default=list, blank=True)
    tap_off_y_data = NumberListField(default=list, blank=True)

    upload_id = models.CharField(max_length=100, unique=True, help_text="Made by the client.")
    digest = models.CharField(max_length=32, help_text="Of the content as first sent.")
    received_at = models.DateTimeField(default=timezone.now, editable=False)
    # These three repeat what a join or a parse would give, so that counting stays cheap.
    study = models.ForeignKey(Study, models.PROTECT, related_name="tasks")
    preview = models.BooleanField(default=False)
    tap_count = models.IntegerField(default=0)

    sung = models.BooleanField(default=False, help_text="It has a VoiceTake in place of taps.")
    excluded = models.BooleanField(default=False)
    cue = models.CharField(max_length=10, choices=Cue, blank=True)
    pad_width = models.FloatField(null=True, blank=True)
    pad_height = models.FloatField(null=True, blank=True)
    pointer_type = models.CharField(max_length=20, blank=True)
    clock_step_ms = models.FloatField(null=True, blank=True)
    input_lag_ms = models.FloatField(null=True, blank=True)
    interruptions = models.JSONField(default=list, blank=True)
    trial = models.ForeignKey(
        Trial, models.RESTRICT, null=True, blank=True, related_name="tasks", db_index=False
    )
    plays = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Times that the clip had started before this take."
    )
    flags = models.CharField(
        max_length=200, blank=True, help_text="Names of quality flags, separated by spaces."
    )
    rhythm_digest = models.BigIntegerField(
        null=True, blank=True, db_index=True, help_text="Equal for takes that are copies."
    )

    objects = TaskQuerySet.as_manager()

    class Meta:
        db_table = "tasks"
        indexes = [
            # Rows are wide, so counting reads this alone.
            models.Index(
                fields=[
                    "study",
                    "song",
                    "preview",
                    "excluded",
                    "with_music",
                    "tap_count",
                    "sung",
                    "flags",
                ],
                name="tasks_counted",
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["trial", "with_music"],
                condition=models.Q(trial__isnull=False),
                name="one_take_for_each_condition",
            )
        ]

    @property
    def song_title(self) -> str:
        return str(self.song_id)
