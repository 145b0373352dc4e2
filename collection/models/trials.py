"""What each participant was given, and what they sent besides their tasks."""

from django.db import models

from collection.formats.notes import Notes
from collection.models.participants import Participant
from collection.models.songs import Recording, Song
from collection.models.studies import Study


class Stimulus(models.Model):
    """A song as it was shown and heard. Rows never change: an edited song makes a new one."""

    song = models.ForeignKey(Song, models.CASCADE, related_name="stimuli")
    digest = models.CharField(max_length=64, unique=True)
    title = models.CharField(max_length=255)
    artist = models.CharField(max_length=255, blank=True)
    year = models.IntegerField(null=True)
    lyrics = models.TextField(blank=True)
    recording = models.ForeignKey(Recording, models.PROTECT, null=True)
    packed_notes = models.BinaryField(null=True, help_text="Played if there is no recording.")
    score_image = models.FileField(max_length=200, blank=True)

    class Meta:
        db_table = "stimuli"
        verbose_name_plural = "stimuli"

    @property
    def notes(self) -> Notes | None:
        return None if self.packed_notes is None else Notes.from_bytes(self.packed_notes)

    @property
    def has_sound(self) -> bool:
        return self.recording_id is not None or self.packed_notes is not None


class Trial(models.Model):
    """One song in one participant's session."""

    stage = "songs"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    position = models.PositiveIntegerField(help_text="From 1; its tasks' task_order.")
    stimulus = models.ForeignKey(Stimulus, models.PROTECT)
    steps = models.JSONField(help_text="The names of its steps, in order.")
    first_step = models.PositiveIntegerField(help_text="How many of the session's come before.")
    plays = models.PositiveSmallIntegerField(default=0, help_text="Times that the clip started.")
    finished_at = models.DateTimeField(null=True)

    # These three let one index answer which songs are least covered.
    study = models.ForeignKey(Study, models.PROTECT, related_name="trials", db_index=False)
    song = models.ForeignKey(Song, models.PROTECT, related_name="trials")
    counts_until = models.DateTimeField(
        null=True, help_text="When it stops counting as coverage; NULL once it counts for good."
    )

    class Meta:
        db_table = "trials"
        unique_together = [("participant", "position")]
        indexes = [models.Index(fields=["study", "song", "counts_until"])]

    @property
    def end_step(self) -> int:
        return self.first_step + len(self.steps)


class Decline(models.Model):
    """In a voice study: a song that someone turned down, or a recording that they left out."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="declines")
    step = models.PositiveIntegerField(help_text="Which of the session's, from 0.")
    step_name = models.CharField(max_length=30, help_text="`theme` if it was the whole song.")
    trial = models.ForeignKey(Trial, models.CASCADE, null=True)

    class Meta:
        db_table = "declines"
        unique_together = [("participant", "step")]


class Answer(models.Model):
    """A reply to one of a study's extra questions, with the question as it was asked."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers")
    position = models.PositiveSmallIntegerField()
    question = models.TextField()
    answer = models.TextField(null=True)

    class Meta:
        db_table = "answers"
        unique_together = [("participant", "position")]


class RefusedUpload(models.Model):
    """Something that a participant's device sent and the server refused, kept as it came."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="refused_uploads")
    step = models.PositiveIntegerField(help_text="Which of the session's steps sent it, from 0.")
    path = models.CharField(max_length=200)
    status = models.PositiveSmallIntegerField()
    reason = models.TextField(blank=True)
    content_type = models.CharField(max_length=200, blank=True)
    body = models.BinaryField()
    digest = models.CharField(max_length=64)
    received_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "refused_uploads"
        unique_together = [("participant", "step", "digest")]
