"""User ids and song titles: reading them, and what to try next when one is taken."""

import hashlib
import re
from collections.abc import Iterator
from itertools import count

from django.utils.text import Truncator

from collection.records.values import Fields, Remarks

UNKNOWN_SONG = "Unknown song"
ID_LENGTH = 100
TITLE_LENGTH = 255


def read_user_id(fields: Fields, remarks: Remarks) -> str:
    """An id that is safe in a URL. Records that spoil theirs in the same way stay together."""
    given = (fields.get("user_id") or "").strip()
    if re.fullmatch(rf"[\w-]{{1,{ID_LENGTH}}}", given):
        return given
    if not given:
        remarks.losses.append("user_id: It is missing.")
        return "unknown"
    remarks.repairs.append("The user_id is not made of letters, digits and dashes, so is replaced.")
    return f"unknown-{hashlib.blake2b(given.encode(), digest_size=8).hexdigest()}"


def read_title(fields: Fields, remarks: Remarks) -> str:
    given = fields.get("song_title") or ""
    if given and len(given) <= TITLE_LENGTH and "\0" not in given:
        return given
    remarks.losses.append("song_title: It is missing, or cannot be a title.")
    return (
        Truncator(given.replace("\0", "")).chars(TITLE_LENGTH // 2)[:TITLE_LENGTH] or UNKNOWN_SONG
    )


def user_ids(user_id: str) -> Iterator[str]:
    yield user_id
    for number in count(2):
        yield _with_suffix(user_id, f"-{number}", ID_LENGTH)


def titles(title: str) -> Iterator[str]:
    yield title
    for number in count(2):
        yield _with_suffix(title, f" ({number})", TITLE_LENGTH)


def _with_suffix(text: str, suffix: str, longest: int) -> str:
    return text[: longest - len(suffix)] + suffix
