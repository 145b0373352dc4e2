"""The bodies of the requests that carry a participant through a session."""

from typing import Any

from rest_framework import serializers

from collection.models import Enrolment
from collection.models.design import MAX_ANSWER_LENGTH, MAX_QUESTIONS

MAX_STEPS = 10_000_000


class ShownSongSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    artist = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    lyrics = serializers.CharField(help_text="If empty, the title is the cue.")


class PartSerializer(serializers.Serializer[Any]):
    stage = serializers.ChoiceField(["welcome", "practice", "songs", "own_songs"])
    position = serializers.IntegerField(help_text="From 1 within its stage.")
    first_step = serializers.IntegerField(help_text="How many of the session's steps come before.")
    steps = serializers.ListField(child=serializers.CharField())
    song = ShownSongSerializer(allow_null=True)
    sound = serializers.CharField(allow_null=True, help_text="The path of its clip.")
    score = serializers.CharField(allow_null=True, help_text="The path of a theme's notation.")
    melody = serializers.DictField(allow_null=True, help_text="A practice tune's or theme's notes.")
    plays = serializers.IntegerField()


class QuestionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField())


class ExitSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    url = serializers.CharField()


class SessionSerializer(serializers.Serializer[Any]):
    study = serializers.CharField()
    user_id = serializers.CharField()
    session_id = serializers.CharField()
    reference = serializers.CharField(help_text="To quote when asking for help.")
    preview = serializers.BooleanField()
    outcome = serializers.ChoiceField(Enrolment.Outcome.choices)
    steps_done = serializers.IntegerField()
    seconds_spent = serializers.IntegerField()
    time_limit_minutes = serializers.IntegerField(allow_null=True)
    mode = serializers.CharField()
    practice_trials = serializers.IntegerField()
    own_songs = serializers.IntegerField()
    suggested_titles = serializers.ListField(child=serializers.CharField())
    planned_trials = serializers.IntegerField()
    instructions = serializers.CharField()
    questions = QuestionSerializer(many=True)
    parts = PartSerializer(many=True, help_text="The present one, and a few after it.")
    exit = ExitSerializer(allow_null=True, help_text="Null until the server holds every take.")
    show_results = serializers.BooleanField()


class ProgressInput(serializers.Serializer[Any]):
    steps_done = serializers.IntegerField(min_value=0, max_value=MAX_STEPS)
    seconds = serializers.IntegerField(
        min_value=0, max_value=10**9, default=0, help_text="Spent in the session so far."
    )
    plays = serializers.IntegerField(
        min_value=0, max_value=1000, default=0, help_text="Of the present trial's clip."
    )


class AnswersInput(serializers.Serializer[Any]):
    answers = serializers.ListField(
        child=serializers.CharField(
            max_length=MAX_ANSWER_LENGTH, allow_null=True, allow_blank=True
        ),
        max_length=MAX_QUESTIONS,
    )


class RefusalInput(serializers.Serializer[Any]):
    step = serializers.IntegerField(min_value=0, max_value=MAX_STEPS)
    path = serializers.CharField(max_length=200)
    status = serializers.IntegerField(min_value=400, max_value=499)
    reason = serializers.CharField(max_length=1000, default="", allow_blank=True)


class PrivateLinkInput(serializers.Serializer[Any]):
    origin = serializers.RegexField(
        r"\Ahttps?://[!-~]+\Z", max_length=300, help_text="As the participant reaches the server."
    )


class PrivateLinkSerializer(serializers.Serializer[Any]):
    svg = serializers.CharField(help_text="The private link as a QR code.")
