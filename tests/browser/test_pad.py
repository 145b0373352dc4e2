import pytest

from tests.browser.touch import Touch, send_touches, touches
from tests.servers import wait_until

LISTS = ["tap_data", "tap_x_data", "tap_y_data", "tap_off_data", "tap_off_x_data", "tap_off_y_data"]

# A second pad on the home page's element, whose take the test can read.
WATCH = """async () => {
  const { TapPad } = await import("/static/shared/pad.js");
  window.pad = new TapPad(document.querySelector(".pad"));
}"""
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def watched(page, server):
    page.goto(server.url)
    page.evaluate(WATCH)
    return page


def take_of(page):
    return page.evaluate("pad.take()")


def assert_recorded(take, fingers):
    assert take["tap_data"] == pytest.approx([finger.down for finger in fingers], abs=0.001)
    assert take["tap_off_data"] == pytest.approx([finger.up for finger in fingers], abs=0.001)
    for name in ("tap", "tap_off"):
        assert take[f"{name}_x_data"] == pytest.approx([finger.x for finger in fingers], abs=1)
        assert take[f"{name}_y_data"] == pytest.approx([finger.y for finger in fingers], abs=1)


@pytest.mark.parametrize("slowdown", [1, 6])
def test_quick_taps_and_overlapping_thumbs_are_all_recorded_and_paired(phone, server, slowdown):
    chromium = phone.context.new_cdp_session(watched(phone, server))
    chromium.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    quick = [Touch(i / 10, i / 10 + 0.04, 60 + i, 30 + 5 * i) for i in range(40)]
    rolling = [Touch(4 + i / 10, 4.15 + i / 10, 60 + i % 2 * 200, 40 + 9 * i) for i in range(10)]
    nested = [Touch(6, 9, 50, 50), Touch(6.1, 6.2, 250, 200)]

    send_touches(phone, quick + rolling + nested)

    take = take_of(phone)
    assert_recorded(take, quick + rolling + nested)
    assert (take["pointer_type"], take["interruptions"]) == ("touch", [])
    assert phone.evaluate("[visualViewport.scale, scrollY]") == [1, 0]


def test_a_cancelled_touch_keeps_its_press_and_has_no_release(phone, server):
    send_touches(watched(phone, server), [Touch(0, 0.1, cancelled=True), Touch(0.5, 0.6)])

    take = take_of(phone)
    assert {len(take[name]) for name in LISTS} == {2}
    assert take["tap_off_data"] == [None, pytest.approx(0.6, abs=0.001)]
    assert take["interruptions"] == ["cancelled"]


def test_a_clock_that_runs_backwards_is_flagged_and_presses_stay_in_order(phone, server):
    send_touches(watched(phone, server), touches([0, 600]))
    send_touches(phone, touches([0]))

    take = take_of(phone)
    assert take["tap_data"] == pytest.approx([0, 600, 600], abs=0.001)
    assert take["interruptions"] == ["clock"]


def test_the_space_bar_taps_without_a_position_and_does_not_repeat(page, server):
    keyboard = watched(page, server).keyboard
    for _ in range(3):
        keyboard.down("Space")
    keyboard.up("Space")
    keyboard.press("Space")

    take = take_of(page)
    assert (take["pointer_type"], take["tap_y_data"]) == ("keyboard", [None, None])
    assert None not in take["tap_off_data"]

    page.locator(".pad").click()
    page.locator(".pad").click(button="right")
    assert (take_of(page)["pointer_type"], len(take_of(page)["tap_data"])) == ("mixed", 3)


def test_turning_the_phone_keeps_the_taps_and_flags_the_take(phone, server):
    send_touches(watched(phone, server), touches([0, 0.5]))
    before = take_of(phone)

    phone.set_viewport_size({"width": 844, "height": 390})
    wait_until(lambda: len(take_of(phone)["interruptions"]) == 2)

    after = take_of(phone)
    assert sorted(after["interruptions"]) == ["resized", "rotated"]
    assert after | {"interruptions": []} == before


def test_a_take_never_spans_a_hidden_page(phone, server):
    send_touches(watched(phone, server), touches([0, 0.5]))

    phone.evaluate(HIDE)
    send_touches(phone, touches([0]))

    take = take_of(phone)
    assert (len(take["tap_data"]), take["interruptions"]) == (2, ["hidden"])
