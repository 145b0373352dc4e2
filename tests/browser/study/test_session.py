"""The paper's session, from consent to the exports."""

import csv

from playwright.sync_api import expect

from collection.formats.onset import read_taps
from collection.models import Answer, Enrolment, Participant, Song, Task
from collection.models.fields import split_numbers
from tests.browser.participant import Person, short_study
from tests.browser.study.takes import assert_same_taps, assert_stored_exactly_once
from tests.browser.touch import Touch


def test_a_whole_session_reaches_the_database_and_both_exports(server, person, tmp_path):
    short_study(practice_trials=3, extra_questions="Do you sing? | Often | Never\nWhy?")
    Song.objects.filter(song_title="Tune 2").update(lyrics="")
    page = person.page
    page.goto(f"{server.url}/s/pilot/")
    page.get_by_label("may be published").check()
    person.consent()
    person.pass_sound_check()

    page.get_by_label("Age", exact=True).fill("31")
    page.get_by_label("Female").check()
    page.get_by_label("Native language").fill("Korean")
    page.get_by_label("How often do you listen").tap()
    page.get_by_label("Left").check()
    page.get_by_role("group", name="tone-deaf").get_by_label("No", exact=True).check()
    page.get_by_label("Never", exact=True).check()
    person.press("Continue")
    person.sees("How it works")
    person.press("Continue")

    for _ in range(3):
        person.do_trials()
        expect(page.locator(".roll circle")).to_have_count(5)
        person.press("Continue")
    person.press("Start")
    assert not Task.objects.exists()
    person.takes.clear()
    person.do_trials(2)
    person.sees("Thank you")

    assert_stored_exactly_once(person.takes)
    answers = Participant.objects.values(*Participant.QUESTIONS, "may_reuse", "may_publish").get()
    assert {name: value for name, value in answers.items() if value is not None} == {
        "age": 31,
        "gender": "Female",
        "native_language": "Korean",
        "listening_habits": 2.5,
        "handedness": -1,
        "tone_deaf": 0,
        "may_reuse": False,
        "may_publish": True,
    }
    assert list(Answer.objects.order_by("position").values_list("answer", flat=True)) == [
        "Never",
        None,
    ]
    details = ("song_id", "with_music", "cue", "song_familiarity", "audio_helpful", "plays")
    assert set(Task.objects.values_list(*details)) == {
        ("Tune 1", 0, "lyrics", 3.5, 0, 0),
        ("Tune 1", 1, "lyrics", None, 4, 1),
        ("Tune 2", 0, "title", 3.5, 0, 0),
        ("Tune 2", 1, "title", None, 4, 1),
    }
    assert set(Task.objects.values_list("pointer_type", "pad_width")) == {("touch", 350)}
    expect(page.locator(".results li")).to_have_count(2)

    server.qbt("export", tmp_path / "csv", "--format", "csv")
    server.qbt("export", tmp_path / "onset", "--format", "onset")
    with (tmp_path / "csv/tasks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {(row["song_title"], int(row["with_music"])): row for row in csv.DictReader(file)}
    assert len(rows) == len(person.takes) == 4
    for title, with_music, fingers in person.takes:
        row = rows[title, with_music]
        columns = ("tap_data", "tap_off_data", "tap_x_data", "tap_y_data")
        assert_same_taps(fingers, *(split_numbers(row[column]) for column in columns))
        [query] = (tmp_path / "onset/queries").glob(f"*/{row['id']}.onset")
        assert_same_taps(fingers, *read_taps(query))


def test_fast_taps_and_overlapping_thumbs_are_paired_on_a_slow_processor(server, person):
    short_study(songs=1)
    person.start(f"{server.url}/s/pilot/")
    person.do("cue")
    chromium = person.page.context.new_cdp_session(person.page)
    chromium.send("Emulation.setCPUThrottlingRate", {"rate": 6})

    person.is_at("recall")
    person.tap(0, [Touch(i / 10, i / 10 + 0.04, 30 + 5 * i, 20 + 7 * i) for i in range(40)])
    person.do_steps("familiarity", "listen")
    thumbs = [Touch(i / 10, i / 10 + 0.15, 60 + 200 * (i % 2), 20 + 7 * i) for i in range(40)]
    person.tap(1, thumbs)
    person.do("helpfulness")

    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_keyboard_is_enough(server, page):
    short_study(songs=1, conditions="long_term")
    person = Person(page)
    page.goto(f"{server.url}/s/pilot/")

    def keys(heading, presses):
        person.sees(heading)
        expect(page.get_by_role("heading", level=1)).to_be_focused()
        for key in presses.split():
            page.keyboard.press(key)

    keys("Pilot", "Tab Space Enter")
    keys("About you", "Tab 4 0 Enter")
    keys("How it works", "Tab Enter")
    keys("Think of this song", "Tab Enter")
    keys("from memory", "Space Space Space Tab Tab Tab Tab Enter")
    keys("How familiar", "Tab End Tab Enter")
    person.sees("Thank you")

    task = Task.objects.get()
    assert (task.pointer_type, task.tap_y_data, task.song_familiarity) == (
        "keyboard",
        [None] * 3,
        5,
    )
    assert task.user.age == 40


def test_a_skip_is_a_task_without_taps_and_familiarity_starts_unanswered(server, person):
    short_study(songs=1, conditions="long_term")
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    person.do("cue")
    person.press("Skip")
    person.is_at("familiarity")
    expect(person.button("Continue")).to_be_disabled()
    person.page.get_by_role("slider").tap(position={"x": 2, "y": 20})
    person.press("Continue")

    person.sees("Thank you")
    assert list(Task.objects.values_list("tap_count", "song_familiarity")) == [(0, 0)]


def test_no_song_starts_after_the_time_limit(server, person):
    short_study(songs=3, conditions="long_term", time_limit_minutes=2)
    person.page.clock.install()
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    Enrolment.objects.update(created_at="2020-01-01T00:00Z")
    person.do("cue")
    person.is_at("recall")
    person.page.clock.fast_forward("02:01")
    person.press("Skip")
    person.do("familiarity")

    person.sees("Thank you")
    assert Task.objects.count() == Enrolment.objects.get().expected_tasks == 1


def test_a_coarse_clock_is_warned_of_before_the_first_trial(server, person):
    short_study(conditions="long_term")
    person.page.add_init_script("""{
      const now = performance.now.bind(performance);
      performance.now = () => Math.floor(now() / 100) * 100;
    }""")
    person.page.goto(f"{server.url}/s/pilot/")
    person.consent()
    person.press("Continue")
    expect(person.page.get_by_text("clock is too coarse")).to_be_visible()
