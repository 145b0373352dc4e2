"""A person who takes a study in a real browser."""

import random
import re

from playwright.sync_api import expect

from collection.formats.notes import Notes
from tests.browser.axe import serious_faults
from tests.browser.touch import Touch, send_touches
from tests.factories import make_song, make_study

HEADINGS = {
    "cue": "Think of this song",
    "recall": "Tap the melody from memory",
    "familiarity": "How familiar was the song presented?",
    "listen": "Listen to the song",
    "repeat": "Tap the melody that you heard",
    "helpfulness": "Did hearing the music help?",
}

# Clips really play, but at the browser's top speed.
FAST_CLIPS = """{
  const play = HTMLMediaElement.prototype.play;
  HTMLMediaElement.prototype.play = function () {
    this.playbackRate = window.clipSpeed ?? 16;
    window.clip = this;
    return play.call(this);
  };
}"""


def short_study(songs=2, **fields):
    """Songs of a few notes, and no practice."""
    made = [
        make_song(
            f"Tune {number}",
            Notes.of([0, 0.2, 0.5, 0.6 + number / 20], [0.1] * 4, [60, 64, 62, 60 + number]),
            artist="Traditional",
            year=1900,
            lyrics=f"La la la\nverse {number}",
        )
        for number in range(1, songs + 1)
    ]
    return make_study(songs=made, **{"practice_trials": 0} | fields)


class Person:
    """`takes` lists what was tapped, as (title, with_music, touches)."""

    def __init__(self, page, takes=None):
        self.page = page
        self.takes = [] if takes is None else takes
        page.add_init_script(FAST_CLIPS)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def sees(self, heading):
        expect(self.page.get_by_role("heading", level=1, name=heading)).to_be_visible()

    def is_at(self, step):
        self.sees(HEADINGS[step])

    def consent(self):
        self.page.get_by_label("I agree to take part").check()
        self.press("Take part")

    def hear_check(self):
        """Play the sound check, and count its notes by its length."""
        self.press("Play the sound")
        expect(self.button("I heard nothing")).to_be_visible()
        return self.page.evaluate("Math.round(window.clip.duration / 0.5)")

    def pass_sound_check(self):
        self.press(str(self.hear_check()))

    def start(self, url, sound_check=True):
        """From the link to the end of the instructions."""
        self.page.goto(url)
        self.consent()
        if sound_check:
            self.pass_sound_check()
        for heading in ("About you", "How it works"):
            self.sees(heading)
            self.press("Continue")

    def title(self):
        return self.page.locator("#screen h2").inner_text()

    def tap(self, with_music, fingers=None):
        chance = random.Random(len(self.takes))
        fingers = fingers or [
            Touch(down, down + chance.uniform(0.03, 0.1), *(chance.randint(20, 170) for _ in "xy"))
            for down in (index * 0.3 + chance.uniform(0, 0.1) for index in range(5))
        ]
        self.takes.append((self.title(), with_music, fingers))
        send_touches(self.page, fingers)
        self.press("Done")

    def do(self, step):
        self.is_at(step)
        match step:
            case "cue":
                self.press("Continue")
            case "recall" | "repeat":
                self.tap(int(step == "repeat"))
            case "familiarity":
                self.page.get_by_role("slider").fill("3.5")
                self.press("Continue")
            case "listen":
                self.press("Play")
                self.is_at("repeat")
            case "helpfulness":
                self.page.get_by_label(re.compile("already knew the song")).check()
                self.press("Continue")

    def do_steps(self, *steps):
        for step in steps:
            self.do(step)

    def do_trials(self, count=1):
        self.do_steps(*list(HEADINGS) * count)

    def private_link(self):
        self.press("Your data")
        link = self.page.get_by_label("Your private link", exact=True).input_value()
        self.press("Close")
        return link


class Auditor(Person):
    """Also runs axe-core on each screen, in light and dark, the first time that it appears."""

    def __init__(self, page):
        super().__init__(page)
        self.faults = []
        self.audited = set()

    def sees(self, heading):
        super().sees(heading)
        if heading not in self.audited:
            self.audit(heading)

    def audit(self, name):
        self.audited.add(name)
        for scheme in ("light", "dark"):
            self.page.emulate_media(color_scheme=scheme)
            self.faults += [(name, scheme, fault) for fault in serious_faults(self.page)]
