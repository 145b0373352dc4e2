"""What the search API takes and gives."""

from typing import Any

import numpy as np
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from collection.tasks.validation import NumberList, check_presses
from retrieval.engine import MATCHERS, EngineError, Taps
from retrieval.engine.notes import MAX_NOTES, Notes
from retrieval.engine.voice import Hum
from retrieval.engine.voice.hum import MAX_HOP, MIN_HOP

from .queries import MAX_SECONDS, MODES

MAX_RESULTS = 100
LONGEST_USUAL_GAP_S = 20


@extend_schema_field({"type": "array", "items": {"type": "number", "nullable": True}})
class PitchList(serializers.Field):
    """`Hum` checks the frames, all at once."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if not isinstance(data, list):
            raise ValidationError("Expected a list of numbers.")
        return data


class Options(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, default=10)
    matcher = serializers.ChoiceField(
        list(MATCHERS), required=False, help_text="By default, the best for the kind of query."
    )


class SearchInput(Options):
    """One of `onsets`, `pitch` and `notes`."""

    onsets = NumberList(required=False, help_text="Tap times in seconds, from any origin.")
    y = NumberList(
        required=False, allow_null=True, help_text="Tap heights in any unit; larger is higher."
    )
    releases = NumberList(required=False, allow_null=True, help_text="When each tap ended.")
    pitch = PitchList(
        required=False,
        help_text=f"A MIDI pitch a frame, 0 where unvoiced, for up to {MAX_SECONDS} seconds.",
    )
    hop = serializers.FloatField(
        min_value=MIN_HOP, max_value=MAX_HOP, required=False, help_text="Seconds a `pitch` frame."
    )
    notes = NumberList(required=False, help_text=f"Up to {MAX_NOTES} MIDI notes, in any key.")

    def validate_onsets(self, onsets: list[Any]) -> list[Any]:
        check_presses(onsets)
        if len(onsets) > 2 and np.median(np.diff(onsets)) > LONGEST_USUAL_GAP_S:
            raise ValidationError("These look like milliseconds. Give times in seconds.")
        return onsets

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        builders = {"onsets": _taps, "pitch": _hum, "notes": _notes}
        given = [field for field in builders if field in attrs]
        if not given:
            raise ValidationError({"onsets": "Give onsets, or else pitch or notes."}, "required")
        if len(given) > 1:
            raise ValidationError({given[1]: f"Give either {given[0]} or {given[1]}, not both."})
        try:
            return attrs | {"query": builders[given[0]](attrs)}
        except EngineError as error:
            raise ValidationError({given[0]: str(error)}) from error


def _taps(attrs: dict[str, Any]) -> Taps:
    count = len(attrs["onsets"])
    for field in ("y", "releases"):
        if attrs.get(field) is not None and len(attrs[field]) != count:
            raise ValidationError(
                {field: f"Has {len(attrs[field])} items, but onsets has {count}."}
            )
    return Taps(attrs["onsets"], attrs.get("y"), attrs.get("releases"))


def _hum(attrs: dict[str, Any]) -> Hum:
    if "hop" not in attrs:
        raise ValidationError({"hop": "Give the seconds from one frame to the next."}, "required")
    if len(attrs["pitch"]) * attrs["hop"] > MAX_SECONDS:
        raise ValidationError({"pitch": f"It is longer than the limit of {MAX_SECONDS} seconds."})
    return Hum(attrs["pitch"], attrs["hop"])


def _notes(attrs: dict[str, Any]) -> Notes:
    return Notes(attrs["notes"])


class AudioInput(Options):
    file = serializers.FileField(
        help_text=f"WAV, MP3, FLAC, Ogg, WebM or M4A, of up to {MAX_SECONDS} seconds."
    )
    mode = serializers.ChoiceField(MODES, default="hum")


def _floats(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), **options)


class PassageSerializer(serializers.Serializer[Any]):
    onsets = _floats(help_text="Seconds from the passage's first note.")
    durations = _floats()
    pitches = _floats(allow_null=True, help_text="Null if the song is a bare rhythm.")


class ResultSerializer(serializers.Serializer[Any]):
    song_title = serializers.CharField()
    artist = serializers.CharField(allow_blank=True)
    probability = serializers.FloatField(help_text="The chance that this is the song.")
    start_s = serializers.FloatField(help_text="Where the match starts in the song's melody.")
    end_s = serializers.FloatField()
    passage = PassageSerializer(help_text="The notes that matched.")


class AnswerSerializer(serializers.Serializer[Any]):
    confident = serializers.BooleanField(help_text="The first result is very probably right.")
    matcher = serializers.CharField()
    results = ResultSerializer(many=True, help_text="Best first.")


class HeardSerializer(serializers.Serializer[Any]):
    onsets = _floats(required=False)
    pitch = _floats(required=False)
    hop = serializers.FloatField(required=False)


class AudioAnswerSerializer(AnswerSerializer):
    heard = HeardSerializer(help_text="The query that was found in the recording.")
    track = HeardSerializer(
        required=False, help_text="A hum, moved to the time and key of the first result's passage."
    )
