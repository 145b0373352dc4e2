"""The six lists of a record, made to pair up by index as stored tasks do."""

from typing import Any

from collection.models import Task
from collection.models.fields import Numbers
from collection.records.values import Fields, Remarks, number_list
from collection.tasks.validation import MAX_TAPS

PRESS_LISTS = ("tap_data", "tap_x_data", "tap_y_data")
RELEASE_LISTS = ("tap_off_data", "tap_off_x_data", "tap_off_y_data")
PRESS, RELEASE = 0, 1  # In this order, so that a release at the very time of a press can end it.


def read_taps(fields: Fields, remarks: Remarks) -> dict[str, Any] | None:
    """The lists as a task's fields, or None if not even the press times can be read."""
    lists: dict[str, Any] = {}
    for name in Task.TAP_LISTS:
        try:
            lists[name] = number_list(fields.get(name))
        except ValueError as error:
            remarks.losses.append(f"{name}: {error}")
    if "tap_data" not in lists:
        return None
    presses = lists["tap_data"]
    if fields.get("tap_data") is None or None in presses or len(presses) > MAX_TAPS:
        remarks.losses.append(f"tap_data: Expected up to {MAX_TAPS} press times.")
        return None

    for times, *positions in (PRESS_LISTS, RELEASE_LISTS):
        count = len(lists.setdefault(times, []))
        for name in positions:
            if lists.get(name) and len(lists[name]) != count:
                remarks.losses.append(
                    f"{name}: Has {len(lists.pop(name))} items for {count} times."
                )
            lists[name] = lists.get(name) or [None] * count

    releases = lists["tap_off_data"]
    if len(releases) != len(presses):
        _rearrange(lists, RELEASE_LISTS, _pair_by_time(presses, releases))
        if releases:
            remarks.repairs.append(
                f"{len(releases)} releases for {len(presses)} presses were paired by their times."
            )
    if presses != sorted(presses):
        _rearrange(lists, Task.TAP_LISTS, [*sorted(range(len(presses)), key=presses.__getitem__)])
        lists["interruptions"] = ["clock"]
        remarks.repairs.append("The presses ran backwards, and were put in order.")
    return lists


def _pair_by_time(presses: list[float], releases: Numbers) -> list[int | None]:
    """The index of each press's release, if it has one.

    A release ends the latest press before it that is still down, since the client drops the
    release of a cancelled touch. A release that ends no press is left out.
    """
    events = [(time, PRESS, index) for index, time in enumerate(presses)]
    events += [(time, RELEASE, index) for index, time in enumerate(releases) if time is not None]
    paired: list[int | None] = [None] * len(presses)
    down = []
    for _, kind, index in sorted(events):
        if kind == PRESS:
            down.append(index)
        elif down:
            paired[down.pop()] = index
    return paired


def _rearrange(lists: dict[str, Any], names: tuple[str, ...], order: list[int | None]) -> None:
    for name in names:
        lists[name] = [None if index is None else lists[name][index] for index in order]
