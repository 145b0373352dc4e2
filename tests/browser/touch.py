"""Real touch input for Chromium, stamped with chosen times so that tests need not sleep."""

import time
from dataclasses import dataclass
from typing import Any

PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
}


@dataclass(frozen=True)
class Touch:
    """Seconds from any origin, and pixels from the pad's bottom left with y upward."""

    down: float
    up: float
    x: float = 100
    y: float = 100
    cancelled: bool = False


def touches(onsets, heights=None, hold=0.05):
    heights = [100] * len(onsets) if heights is None else heights
    return [Touch(at, at + hold, y=y) for at, y in zip(onsets, heights, strict=True)]


def send_touches(page, fingers, selector=".pad"):
    """Play `fingers` on the pad, overlapping or not, as if the first came down just now."""
    pad = page.locator(selector).locator("visible=true")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    origin = time.time() - min(finger.down for finger in fingers)
    events = [(finger.down, "touchStart", index) for index, finger in enumerate(fingers)]
    events += [
        (finger.up, "touchCancel" if finger.cancelled else "touchEnd", index)
        for index, finger in enumerate(fingers)
    ]

    chromium = page.context.new_cdp_session(page)
    for at, kind, index in sorted(events, key=lambda event: event[0]):
        finger = fingers[index]
        point = {
            "id": index % 10,
            "x": box["x"] + finger.x,
            "y": box["y"] + box["height"] - finger.y,
        }
        points = [] if kind == "touchCancel" else [point]
        chromium.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": points, "timestamp": origin + at},
        )
    chromium.detach()
