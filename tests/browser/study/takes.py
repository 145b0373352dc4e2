"""Comparing what was stored with what was tapped."""

import pytest

from collection.models import RefusedUpload, Task

MILLISECOND = 0.001
PIXEL = 1


def assert_same_taps(fingers, presses, releases, x, y):
    """Times are seconds from the first press."""
    origin = fingers[0].down
    assert list(presses) == pytest.approx([f.down - origin for f in fingers], abs=MILLISECOND)
    assert list(releases) == pytest.approx([f.up - origin for f in fingers], abs=MILLISECOND)
    assert list(x) == pytest.approx([finger.x for finger in fingers], abs=PIXEL)
    assert list(y) == pytest.approx([finger.y for finger in fingers], abs=PIXEL)


def assert_stored_exactly_once(takes, kept_aside=0):
    tasks = list(Task.objects.order_by("task_order", "with_music"))
    assert [(task.song_title, task.with_music) for task in tasks] == [take[:2] for take in takes]
    for task, (_, _, fingers) in zip(tasks, takes, strict=True):
        assert_same_taps(
            fingers, task.tap_data, task.tap_off_data, task.tap_x_data, task.tap_y_data
        )
    assert RefusedUpload.objects.count() == kept_aside
