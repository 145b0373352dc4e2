"""The client's request bodies: `key=value` pairs joined by `&`, with no escaping at all."""

import re
from itertools import pairwise

from collection.models import Participant, Task

USER_KEYS = (*Participant.PAPER_COLUMNS, "arrythmic")
TASK_KEYS = (*Task.PAPER_COLUMNS, "song_id")

FREE_TEXT = {"song_title", "experimenter_id", "specific_training"}
# Free text may itself contain `&key=`. These keys are sent after all of a task's free text, so
# their last mention is the real one; of every other key, the first is.
AFTER_FREE_TEXT = {"task_order", *Task.TAP_LISTS, "with_music", "song_familiarity", "audio_helpful"}
UNSET = "(null)"


def parse_body(body: bytes, keys: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
    """Cut the body at its known keys. Returns the fields, and what could not be understood."""
    problems = []
    text = body.decode(errors="replace")
    if text.encode() != body:
        problems.append("The body is not UTF-8.")

    marks: dict[str, tuple[int, int]] = {}
    for mark in re.finditer(rf"(?:\A|&)({'|'.join(keys)})=", text):
        if mark[1] in AFTER_FREE_TEXT or mark[1] not in marks:
            marks[mark[1]] = mark.span()
    cuts = [*sorted((*span, key) for key, span in marks.items()), (len(text), len(text), "")]
    if cuts[0][0] > 0 or not marks:
        problems.append("The body does not start with a known key.")

    fields = {}
    for (_, start, key), (end, _, _) in pairwise(cuts):
        value = text[start:end]
        if key not in FREE_TEXT and "&" in value:
            value = value.partition("&")[0]
            problems.append(f"An unknown or repeated key follows {key}.")
        fields[key] = "" if value == UNSET else value
    return _from_earlier_builds(fields, problems), problems


def _from_earlier_builds(fields: dict[str, str], problems: list[str]) -> dict[str, str]:
    if "arrythmic" in fields:
        fields.setdefault("arrhythmic", fields.pop("arrythmic"))
    if "song_id" in fields and "song_title" not in fields:
        fields |= {
            "song_title": f"Song {fields['song_id']}",
            "tap_y_data": "",
            "tap_off_y_data": "",
        }
        problems.append("A build that sends song_id measures y downward, so y is left out.")
    return fields
