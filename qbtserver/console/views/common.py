"""What most pages need."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, QueryDict

from collection.formats.notes import Notes

PAGE_SIZE = 50
CLICK_SECONDS = 0.05


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data, or None to leave the form unbound."""
    return request.POST if request.method == "POST" else None


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def roll_of(notes: Notes, label: str, **overlay: Any) -> dict[str, Any]:
    """What console/parts/roll.html draws."""
    durations = (
        [CLICK_SECONDS] * len(notes) if notes.durations is None else notes.durations.tolist()
    )
    pitches = None if notes.pitches is None else notes.pitches.tolist()
    melody = {"onsets": notes.onsets.tolist(), "durations": durations, "pitches": pitches}
    return {"melody": melody, "label": label, **overlay}
