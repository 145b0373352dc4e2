"""Sung queries, collected as Bainbridge, McPherson and Cunningham proposed in 2002."""

from django.db import models

from collection.formats.notes import Notes
from collection.models.design import Articulation, Method
from collection.models.tasks import Task


class VoiceTake(models.Model):
    """The recording of a task that was sung. That task has no taps and no memory condition."""

    class Part(models.TextChoices):
        PRESCRIBED = "prescribed", "A given theme, in a given way"
        OWN_CHOICE = "own_choice", "Their own song and passage"

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="voice")
    step = models.PositiveIntegerField(null=True, help_text="Which of the session's, from 0.")
    file = models.FileField(upload_to="voices", max_length=200, help_text="The original bytes.")
    content_type = models.CharField(max_length=50)
    sample_rate = models.PositiveIntegerField()
    seconds = models.FloatField()
    voice_processing = models.BooleanField(
        null=True, help_text="Whether the browser left any on, such as noise suppression."
    )
    part = models.CharField(max_length=10, choices=Part, default=Part.PRESCRIBED)
    method = models.CharField(max_length=10, choices=Method)
    articulation = models.CharField(max_length=10, choices=Articulation, blank=True)
    passage = models.CharField(max_length=200, blank=True, help_text="In the singer's words.")

    packed_transcription = models.BinaryField(null=True, help_text="NULL until it is made.")
    transcription_replaced = models.BooleanField(
        default=False, help_text="The experimenter's own, which is never overwritten."
    )

    class Meta:
        db_table = "voice_takes"

    @property
    def transcription(self) -> Notes | None:
        packed = self.packed_transcription
        return None if packed is None else Notes.from_bytes(packed)
