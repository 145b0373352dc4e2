"""What makes a task valid. Equal times, a missing release, one tap and no taps all are."""

from itertools import pairwise
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from collection.models import Task
from collection.models.fields import Numbers

MAX_TAPS = 2000
# Wide enough for seconds since 1970, and it shuts out NaN and the infinities.
MAX_MAGNITUDE = 1e11
INTERRUPTIONS = ["hidden", "rotated", "resized", "cancelled", "clock"]
RATINGS = ("song_familiarity", "audio_helpful")


@extend_schema_field(
    {"type": "array", "maxItems": MAX_TAPS, "items": {"type": "number", "nullable": True}}
)
class NumberList(serializers.Field):
    """Checks the numbers in one pass; a ListField of FloatFields is many times slower."""

    def to_internal_value(self, data: Any) -> Numbers:
        if not isinstance(data, list):
            raise serializers.ValidationError("Expected a list of numbers.")
        if len(data) > MAX_TAPS:
            raise serializers.ValidationError(f"{len(data)} taps is over the limit of {MAX_TAPS}.")
        for index, value in enumerate(data):
            if value is None or (type(value) in (float, int) and abs(value) < MAX_MAGNITUDE):
                continue
            raise serializers.ValidationError(
                f"Item {index} is not a finite number smaller than {MAX_MAGNITUDE:g}."
            )
        return [None if value is None else float(value) for value in data]

    def to_representation(self, value: Numbers) -> Numbers:
        return value


def check_presses(times: Numbers) -> Numbers:
    presses = [time for time in times if time is not None]
    if len(presses) < len(times):
        raise serializers.ValidationError(f"Item {times.index(None)} is null: a press has a time.")
    for index, (earlier, later) in enumerate(pairwise(presses), start=1):
        if later < earlier:
            raise serializers.ValidationError(
                f"Presses run backwards: item {index} ({later}) is before {earlier}."
            )
    return times


class TaskInput(serializers.ModelSerializer[Task]):
    upload_id = serializers.RegexField(
        r"\A[\w:-]+\Z",
        max_length=100,
        help_text="Made by the client, such as a UUID. Sending it again stores the task once.",
    )
    user_id = serializers.CharField(
        max_length=100, required=False, help_text="A participant's own token implies it."
    )
    song_title = serializers.CharField(max_length=255, trim_whitespace=False)
    tap_data = NumberList(help_text="Press times in seconds, from any origin; empty if skipped.")
    tap_off_data = NumberList(required=False, help_text="Release times, paired by index.")
    tap_x_data = NumberList(required=False, help_text="Pixels from the pad's left edge.")
    tap_y_data = NumberList(required=False, help_text="Pixels up from the pad's bottom edge.")
    tap_off_x_data = NumberList(required=False)
    tap_off_y_data = NumberList(required=False)
    interruptions = serializers.ListField(
        child=serializers.ChoiceField(INTERRUPTIONS), max_length=len(INTERRUPTIONS), required=False
    )

    class Meta:
        model = Task
        fields = (
            "upload_id",
            *Task.PAPER_COLUMNS,
            "cue",
            "pad_width",
            "pad_height",
            "pointer_type",
            "clock_step_ms",
            "input_lag_ms",
            "interruptions",
        )
        extra_kwargs = {"task_order": {"min_value": 0, "max_value": 1_000_000}}

    def validate_tap_data(self, times: Numbers) -> Numbers:
        return check_presses(times)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        count = len(attrs["tap_data"])
        for name in Task.TAP_LISTS:
            if len(attrs.setdefault(name, [None] * count)) != count:
                raise serializers.ValidationError(
                    {name: f"Has {len(attrs[name])} items, but tap_data has {count}."}
                )
        return attrs


class RatingInput(serializers.ModelSerializer[Task]):
    class Meta:
        model = Task
        fields = RATINGS
