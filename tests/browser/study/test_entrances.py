"""The ways into a study and out of it."""

from playwright.sync_api import expect

from collection.models import Enrolment, Participant, Recruit, Study, Task
from collection.studies.erasing import erase_participant
from collection.studies.links import lab_link, preview_link
from tests.browser.participant import Person, short_study
from tests.browser.touch import PHONE

PROLIFIC = {
    "recruiter": "prolific",
    "exit_completed": "DONE1",
    "exit_no_consent": "NOPE2",
    "exit_no_sound": "DEAF3",
}
LYRICS_TRIAL = ("cue", "recall", "familiarity")


def expect_prolific_exit(page, code):
    link = page.get_by_role("link", name="Return to the recruiter")
    expect(link).to_have_attribute(
        "href", f"https://app.prolific.com/submissions/complete?cc={code}"
    )


def test_each_outcome_has_its_exit_and_an_id_enrols_once(server, person, new_context):
    short_study(**PROLIFIC)
    link = f"{server.url}/s/pilot/?PROLIFIC_PID=5f3a&STUDY_ID=77&other=1"
    person.page.goto(link)
    person.press("No, thanks")
    expect_prolific_exit(person.page, "NOPE2")
    assert not Participant.objects.exists()

    person.page.reload()
    person.consent()
    person.press("5" if person.hear_check() == 2 else "2")
    person.press("Leave the study: I have no sound")
    expect_prolific_exit(person.page, "DEAF3")
    assert Recruit.objects.values_list("recruiter_id", "parameters").get() == (
        "5f3a",
        {"STUDY_ID": "77"},
    )

    stranger = Person(new_context().new_page())
    stranger.page.goto(link)
    stranger.consent()
    expect(stranger.page.get_by_text("already started the study with this id")).to_be_visible()


def test_an_id_that_the_link_lacks_is_asked_for(server, person):
    short_study(**PROLIFIC)
    person.page.goto(f"{server.url}/s/pilot/?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}")
    person.page.get_by_label("Your participant or worker id").fill(" 5f3a ")
    person.consent()
    person.sees("Can you hear this?")
    person.page.reload()
    person.sees("Can you hear this?")
    assert Recruit.objects.get().recruiter_id == "5f3a"


def test_a_lab_device_runs_one_person_after_another(server, person):
    study = short_study(songs=1, conditions="long_term", **PROLIFIC)
    for _ in range(2):
        person.start(server.url + lab_link(study, "Room 2"), sound_check=False)
        person.do_steps(*LYRICS_TRIAL)
        person.press("Next participant")
        person.sees("Pilot")
    assert [task.experimenter_id for task in Task.objects.all()] == ["Room 2"] * 2
    assert Task.objects.values("user", "session_id").distinct().count() == 2


def test_withdrawing_in_an_old_tab_leaves_the_next_participant_alone(server, person):
    link = server.url + lab_link(short_study(songs=1, conditions="long_term"), "Room 2")
    person.start(link, sound_check=False)
    person.do("cue")
    person.page.route("**/tasks", lambda route: route.abort())
    person.do("recall")
    first = Participant.objects.get()

    following = Person(person.page.context.new_page())
    following.page.route("**/tasks", lambda route: route.abort())
    following.page.goto(link)
    for button in ("Your data", "Next participant"):
        following.press(button)
    following.consent()
    following.sees("About you")
    erase_participant(first)
    with person.page.expect_response("**/tasks"):
        person.page.unroute("**/tasks")
    person.page.wait_for_timeout(300)  # The old tab shows nothing of what it does next.

    following.page.reload()
    following.sees("About you")


def test_a_draft_opens_only_to_a_preview_which_stays_out_of_results(server, person):
    study = short_study(songs=1, conditions="long_term", status="draft")
    person.page.goto(f"{server.url}/s/pilot/")
    person.sees("not open at the moment")

    person.start(server.url + preview_link(study), sound_check=False)
    expect(person.page.get_by_text("Preview", exact=True)).to_be_visible()
    person.do_steps(*LYRICS_TRIAL)
    person.sees("Thank you")
    assert (Task.objects.count(), Task.objects.in_results().count()) == (1, 0)


def test_withdrawing_later_erases_all_and_a_late_upload_restores_nothing(
    server, person, new_context
):
    short_study(conditions="long_term")
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    person.do_steps(*LYRICS_TRIAL, "cue")
    link = person.private_link()
    person.page.context.set_offline(True)
    person.do("recall")
    Study.objects.update(status="closed")

    later = Person(new_context(**PHONE).new_page())
    later.page.goto(link)
    for button in ("Your data", "Withdraw from the study", "Erase my data"):
        later.press(button)
    later.sees("You have withdrawn")
    person.page.context.set_offline(False)
    person.sees("You have withdrawn")

    assert (Participant.objects.count(), Task.objects.count()) == (0, 0)
    assert Enrolment.objects.get().outcome == "withdrawn"
