"""What every participant page owes its readers: access for all, and a light first load."""

from playwright.sync_api import expect

from collection.models import Study
from tests.browser.participant import HEADINGS, Auditor, short_study


def test_no_screen_has_a_serious_accessibility_fault(server, phone):
    short_study(
        songs=1,
        practice_trials=1,
        recruiter="prolific",
        exit_completed="DONE",
        extra_questions="Sing? | Yes | No\nWhy?",
        contact="lab@example.org",
    )
    link = f"{server.url}/s/pilot/"
    auditor = Auditor(phone)
    phone.goto(link)
    auditor.sees("Pilot")
    auditor.press("No, thanks")
    auditor.sees("That’s fine")
    phone.goto(f"{link}?PROLIFIC_PID=1")
    auditor.consent()
    notes = auditor.hear_check()
    auditor.sees("Can you hear this?")
    auditor.press(str(notes))
    for heading in ("About you", "How it works"):
        auditor.sees(heading)
        auditor.press("Continue")
    auditor.do_trials()
    auditor.sees("The shape of the melody")
    auditor.press("Continue")
    auditor.sees("Practice is over")
    auditor.press("Start")
    auditor.do_steps(*list(HEADINGS)[:-1])
    phone.context.set_offline(True)
    auditor.do("helpfulness")
    auditor.sees("Sending your answers")
    phone.context.set_offline(False)
    expect(phone.locator(".results li")).to_have_count(1)
    auditor.sees("Thank you")
    auditor.press("Your data")
    auditor.press("Withdraw from the study")
    expect(phone.locator(".qr svg")).to_be_visible()
    auditor.audit("Your data")
    auditor.press("Erase my data")
    auditor.sees("You have withdrawn")

    Study.objects.update(status="closed")
    for suffix, heading in [
        ("", "This study has closed"),
        ("#private=wrong", "We cannot find your session"),
        ("?ticket=wrong", "This link is incomplete"),
    ]:
        phone.goto(link + suffix)
        auditor.sees(heading)
    assert auditor.faults == []


def test_the_first_page_is_light_and_asks_nothing_of_third_parties(server, person):
    short_study()
    replies = []
    person.page.on("response", lambda reply: replies.append(reply))
    person.page.goto(f"{server.url}/s/pilot/")
    expect(person.button("Take part")).to_be_visible()
    person.page.wait_for_load_state("networkidle")

    assert all(reply.ok and reply.url.startswith(server.url) for reply in replies)
    measured = [reply.request.sizes() for reply in replies]
    sizes = [size["responseHeadersSize"] + size["responseBodySize"] for size in measured]
    assert sum(sizes) < 60_000


def test_the_pad_and_its_buttons_fit_in_landscape_and_large_text_never_overflows(server, person):
    short_study(conditions="long_term")
    page = person.page
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    person.do("cue")
    for width, height in [(390, 664), (844, 340)]:
        page.set_viewport_size({"width": width, "height": height})
        for control in (page.locator(".pad"), person.button("Done")):
            expect(control).to_be_in_viewport(ratio=1)

    page.set_viewport_size({"width": 390, "height": 664})
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".pad").bounding_box()["height"] > 200
