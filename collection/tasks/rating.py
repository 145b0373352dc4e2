"""The rating that follows a take. It is written once, and sending the same again is harmless."""

from typing import Any, NamedTuple

from rest_framework.exceptions import NotFound

from collection.api.errors import Conflict
from collection.database import write_statement
from collection.models import Task
from collection.prepared import execute_each
from collection.tasks.validation import RATINGS, RatingInput

# One statement needs no lock: it changes nothing if either rating differs from what is there.
FILL_IN = """
    UPDATE tasks
    SET song_familiarity = coalesce(song_familiarity, %s),
        audio_helpful = coalesce(audio_helpful, %s)
    WHERE coalesce(song_familiarity = %s, true) AND coalesce(audio_helpful = %s, true)
        AND user_id = %s AND upload_id = %s
    RETURNING song_familiarity, audio_helpful
"""

_rating_input = RatingInput()


class Rating(NamedTuple):
    user_id: str
    upload_id: str
    values: tuple[float | None, ...]  # In the order of RATINGS.


def read_rating(user_id: str, upload_id: str, sent: Any) -> Rating:
    given = _rating_input.run_validation(sent)
    return Rating(user_id, upload_id, tuple(map(given.get, RATINGS)))


def rate_tasks(ratings: list[Rating]) -> list[dict[str, float | None]]:
    """Return each task's ratings as they now stand."""
    rows = [(*each.values, *each.values, each.user_id, each.upload_id) for each in ratings]
    with write_statement():
        outcomes = execute_each(FILL_IN, rows)
    for rating, stored in zip(ratings, outcomes, strict=True):
        if not stored:
            raise _refusal(rating)
    return [dict(zip(RATINGS, stored, strict=True)) for (stored,) in outcomes]


def _refusal(rating: Rating) -> Exception:
    task = Task.objects.filter(user__user_id=rating.user_id, upload_id=rating.upload_id)
    for stored in task.values_list(*RATINGS):
        for name, old, new in zip(RATINGS, stored, rating.values, strict=True):
            if None not in (old, new) and old != new:
                return Conflict({name: "This task already has another rating."})
    return NotFound("No task has this id.")
