"""An experimenter's whole story, on a new server, through nothing but its pages."""

import csv
import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

from collection.formats.midi_writer import to_midi
from tests.browser.axe import serious_faults
from tests.browser.participant import HEADINGS, Person
from tests.browser.touch import touches
from tests.factories import random_notes
from tests.servers import Server, wait_until

TUNES = {"Café Waltz": random_notes(1, count=12), "茉莉花": random_notes(2, count=12)}
SONG_LIST = """Title;Lyrics;Ground truth
Café Waltz;One two three;0.mid
茉莉花;好一朵美丽的茉莉花;1.mid
Lost;Its file is missing;2.mid
"""
PASSWORD = "correct horse battery"


@pytest.fixture
def new_server(tmp_path):
    with Server(tmp_path / "data", "--host", "127.0.0.1", DATABASE_URL="") as server:
        yield server


@pytest.fixture
def songs_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "songs.zip", "w") as archive:
        archive.writestr("songs.csv", SONG_LIST)
        for number, notes in enumerate(TUNES.values()):
            archive.writestr(f"{number}.mid", to_midi(notes))
    return tmp_path / "songs.zip"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name).click()


def sign_in(page, server):
    printed = wait_until(lambda: re.search(r"/console/welcome/\S+", server.log.read_text()))
    page.goto(server.url + printed.group())
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    press(page, "Save and sign in")
    page.get_by_role("link", name="Account").click()
    press(page, "Sign out")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def open_study(page, songs_zip):
    page.get_by_label("Title").fill("Two tunes")
    press(page, "Create the study")
    page.get_by_role("link", name="Upload songs").click()
    page.get_by_label("Files").set_input_files(songs_zip)
    press(page, "Check the files")
    expect(page.get_by_role("heading", level=1)).to_have_text("2 new songs, 1 left out.")
    expect(page.get_by_text("songs.csv, row 4")).to_be_visible()
    press(page, "Import and add to the study")

    page.get_by_role("link", name="Consent and design").click()
    page.locator("summary", has_text="Design").click()
    page.get_by_label("Practice trials").fill("0")
    press(page, "Save")
    assert serious_faults(page) == []
    press(page, "Open the study")
    return page.get_by_label("The study’s link").input_value()


def take_part(person, link):
    person.start(link)
    for step in list(HEADINGS) * len(TUNES):
        if step in ("recall", "repeat"):
            person.is_at(step)
            notes = TUNES[person.title()]
            heights = (120 + 6 * (notes.pitches - notes.pitches.mean())).tolist()
            person.tap(int(step == "repeat"), touches(notes.onsets.tolist(), heights))
        else:
            person.do(step)
    expect(person.page.get_by_text("Café Waltz")).to_be_visible()


def test_from_a_new_server_to_a_data_set(new_server, songs_zip, page, phone):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    sign_in(page, new_server)
    link = open_study(page, songs_zip)
    person = Person(phone)
    take_part(person, link)

    expect(page.get_by_role("link", name="4 Takes")).to_be_visible()
    expect(page.get_by_role("link", name="100% Right song first")).to_be_visible()
    open_tab(page, "Takes")
    page.get_by_role("link", name="茉莉花").first.click()
    expect(page.get_by_role("heading", name="Rank 1 of 2")).to_be_visible()
    expect(page.locator(".roll circle")).to_have_count(12)
    assert serious_faults(page) == []

    open_tab(page, "Analysis")
    expect(page.get_by_role("row", name="Alignment (default) 100.0")).to_be_visible()
    wait_until(lambda: page.locator(".plot").first.evaluate("image => image.naturalWidth"))
    assert serious_faults(page) == []

    open_tab(page, "Export")
    with page.expect_download() as download:
        press(page, "Download CSV")
    with zipfile.ZipFile(download.value.path()) as export:
        [name] = [name for name in export.namelist() if name.split("/")[-1] == "tasks.csv"]
        tasks = list(csv.DictReader(io.StringIO(export.read(name).decode("utf-8-sig"))))
    for task, (title, with_music, fingers) in zip(tasks, person.takes, strict=True):
        assert (task["song_title"], int(task["with_music"])) == (title, with_music)
        presses = [float(time) for time in task["tap_data"].split(",")]
        assert presses == pytest.approx([finger.down for finger in fingers], abs=0.001)

    open_tab(page, "Sharing")
    expect(page.get_by_role("cell", name="Exported: csv")).to_be_visible()
    assert errors == []
