"""The paper's `users` table: participants and their questionnaire, not Django's accounts."""

import uuid
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from collection.models.studies import Study


def new_id() -> str:
    return str(uuid.uuid4()).upper()


def slider(help_text: str) -> "models.FloatField[Any, float | None]":
    """An answer from 0 to 5, or NULL if the slider was never moved."""
    limits = [MinValueValidator(0), MaxValueValidator(5)]
    return models.FloatField(null=True, blank=True, validators=limits, help_text=help_text)


class Participant(models.Model):
    PAPER_COLUMNS = (
        "age",
        "gender",
        "listening_habits",
        "instrument_training",
        "theory_training",
        "handedness",
        "tone_deaf",
        "arrhythmic",
        "user_id",
        "native_language",
        "specific_training",
    )
    QUESTIONS = tuple(column for column in PAPER_COLUMNS if column != "user_id")

    class Handedness(models.IntegerChoices):
        LEFT = -1
        BOTH = 0
        RIGHT = 1

    class YesNo(models.IntegerChoices):
        UNSURE = -1
        NO = 0
        YES = 1

    age = models.IntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(120)]
    )
    gender = models.CharField(max_length=100, null=True, blank=True)
    listening_habits = slider("0 (never) to 5 (all the time).")
    instrument_training = slider("0 (none) to 5 (professional).")
    theory_training = slider("0 (none) to 5 (professional).")
    handedness = models.IntegerField(choices=Handedness, null=True, blank=True)
    tone_deaf = models.IntegerField(choices=YesNo, null=True, blank=True)
    arrhythmic = models.IntegerField(choices=YesNo, null=True, blank=True)
    user_id = models.CharField(max_length=100, unique=True, default=new_id)
    native_language = models.CharField(max_length=100, null=True, blank=True)
    specific_training = models.TextField(max_length=2000, null=True, blank=True)

    study = models.ForeignKey(Study, models.PROTECT, related_name="participants")
    preview = models.BooleanField(default=False, help_text="An experimenter trying the study.")
    may_reuse = models.BooleanField(default=False, help_text="Their takes may improve search.")
    may_publish = models.BooleanField(default=False, help_text="Their data may be published.")

    class Meta:
        db_table = "users"

    def __str__(self) -> str:
        return self.user_id
