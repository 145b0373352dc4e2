"""Whatever the network, the browser or the server does, every take arrives exactly once."""

import json

from playwright.sync_api import expect

from collection.models import Enrolment, RefusedUpload, Task, Trial
from tests.browser.participant import HEADINGS, Person, short_study
from tests.browser.study.takes import assert_stored_exactly_once
from tests.browser.touch import PHONE, send_touches, touches
from tests.servers import wait_until

# Each clip trickles in, in 20 pieces that are 10 seconds apart.
SLOW_CLIPS = """{
  const fetch = window.fetch;
  window.fetch = async (path, options) => {
    const reply = await fetch(path, options);
    if (!path.includes("/clips/")) return reply;
    window.downloads = (window.downloads ?? 0) + 1;
    const bytes = new Uint8Array(await reply.arrayBuffer());
    const size = Math.ceil(bytes.length / 20);
    const start = async (stream) => {
      for (let at = 0; at < bytes.length; at += size) {
        await new Promise((resume) => setTimeout(resume, 10_000));
        options.signal.throwIfAborted();
        stream.enqueue(bytes.slice(at, at + size));
      }
      stream.close();
    };
    return new Response(new ReadableStream({ start }), reply);
  };
}"""


def break_storage(page, method, error):
    """Until the page calls `mendStorage()`. Each failure writes to the console."""
    page.evaluate(
        """([method, error]) => {
          const sound = IDBObjectStore.prototype[method];
          window.mendStorage = () => void (IDBObjectStore.prototype[method] = sound);
          IDBObjectStore.prototype[method] = () => {
            console.log(error);
            throw new DOMException("", error);
          };
        }""",
        [method, error],
    )


def lose_first_reply(page, pattern):
    def commit_and_hang_up(route):
        assert route.fetch().status == 201
        route.abort()

    page.route(pattern, commit_and_hang_up, times=1)


def test_trials_go_on_offline_and_the_code_waits_for_the_last_take(server, person):
    short_study(songs=3, exit_completed="PAID-7Q")
    page = person.page
    clips, replies = [], []
    # Chromium reports a body that was read as a stream as aborted, even when all of it came.
    for ending in ("requestfinished", "requestfailed"):
        page.on(ending, lambda request: "/clips/" in request.url and clips.append(request))
    page.on("response", lambda reply: reply.url.endswith("/session") and replies.append(reply))
    person.start(f"{server.url}/s/pilot/")
    wait_until(lambda: page.title() and len(clips) == 3)

    page.context.set_offline(True)
    person.do_trials(3)
    person.sees("Sending your answers")
    expect(page.get_by_text("We cannot reach the server. Steps still to send")).to_be_visible()
    expect(page.get_by_text("To send: ", exact=False).first).to_be_visible()
    assert not Task.objects.exists()
    assert all("PAID" not in text for text in [page.content(), *(r.text() for r in replies)])

    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(f"{server.url}/s/pilot/")
    expect(page.get_by_text("PAID-7Q")).to_be_visible()
    assert_stored_exactly_once(person.takes)


def test_a_reload_at_each_step_continues_there(server, person):
    short_study(songs=1)
    person.start(f"{server.url}/s/pilot/")
    for step in HEADINGS:
        person.is_at(step)
        person.page.reload()
        person.do(step)
    person.sees("Thank you")
    person.page.reload()
    person.sees("Thank you")

    assert_stored_exactly_once(person.takes)
    assert Trial.objects.get().plays == 1


def test_lost_replies_double_neither_an_enrolment_nor_a_take(server, person):
    short_study(songs=1, recruiter="mturk")
    page = person.page
    lose_first_reply(page, "**/enrolments")
    lose_first_reply(page, "**/tasks")
    page.goto(f"{server.url}/s/pilot/?workerId=A1B2")
    person.consent()
    expect(page.get_by_text("We could not reach the server. Check")).to_be_visible()

    person.start(f"{server.url}/s/pilot/?workerId=A1B2")
    person.do_trials()
    expect(page.locator(".code")).to_have_text(Enrolment.objects.get().completion_code)
    assert_stored_exactly_once(person.takes)


def test_busy_servers_and_wifi_login_pages_are_waited_out(server, person):
    short_study(songs=1)
    for status, kind in [(429, "application/json"), (503, "text/html"), (200, "text/html")]:
        answer = {"status": status, "content_type": kind, "body": "{}"}
        person.page.route(
            "**/tasks", lambda route, _, answer=answer: route.fulfill(**answer), times=1
        )
    person.start(f"{server.url}/s/pilot/")
    person.do_trials()
    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_second_tab_takes_over_and_the_first_cannot_go_back(server, person):
    short_study(songs=1)
    person.start(f"{server.url}/s/pilot/")
    person.do("cue")
    person.is_at("recall")

    second = Person(person.page.context.new_page(), person.takes)
    second.page.goto(person.page.url)
    second.do_steps("recall", "familiarity", "listen")
    person.sees("open in another tab")
    person.press("Continue here")
    second.sees("open in another tab")
    person.do_steps("repeat", "helpfulness")

    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_private_link_continues_on_another_device(server, person, new_context):
    short_study(songs=1)
    person.start(f"{server.url}/s/pilot/")
    person.do_steps("cue", "recall", "familiarity", "listen")
    wait_until(lambda: Trial.objects.get().plays)

    elsewhere = Person(new_context(**PHONE).new_page(), person.takes)
    elsewhere.page.goto(person.private_link())
    elsewhere.do_steps("listen", "repeat", "helpfulness")
    elsewhere.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_server_that_is_killed_and_restarted_gets_every_take(server, person):
    short_study()
    person.start(f"{server.url}/s/pilot/")
    person.do_trials()
    person.do_steps("cue", "recall", "familiarity", "listen")
    server.stop()
    try:
        person.do_steps("repeat", "helpfulness")
        person.sees("Sending your answers")
    finally:
        server.start()
    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_refused_take_is_kept_aside_and_blocks_nothing(server, person):
    short_study(songs=1, exit_completed="PAID")
    person.page.route(
        "**/tasks",
        lambda route: route.continue_(post_data=route.request.post_data_json | {"tap_x_data": []}),
        times=1,
    )
    person.start(f"{server.url}/s/pilot/")
    person.do_trials()
    expect(person.page.locator(".code")).to_have_text("PAID")

    assert_stored_exactly_once(person.takes[1:], kept_aside=2)
    take, rating = RefusedUpload.objects.order_by("pk")
    assert take.reason.startswith("tap_x_data: Has 0 items")
    assert len(json.loads(bytes(take.body))["tap_data"]) == 5
    assert json.loads(bytes(rating.body)) == {"song_familiarity": 3.5}


def test_a_refused_play_is_free_and_an_interrupted_one_is_counted(server, person):
    short_study(songs=1)
    page = person.page
    person.start(f"{server.url}/s/pilot/")
    person.do_steps("cue", "recall", "familiarity")
    person.is_at("listen")
    page.evaluate("""() => {
      const play = HTMLMediaElement.prototype.play;
      HTMLMediaElement.prototype.play = () => {
        HTMLMediaElement.prototype.play = play;
        window.clipSpeed = 0.0625;
        return Promise.reject(new DOMException("", "NotAllowedError"));
      };
    }""")
    person.press("Play")
    expect(page.get_by_text("The clip did not start")).to_be_visible()
    person.press("Play")
    wait_until(lambda: Trial.objects.get().plays)
    page.evaluate("window.clip.pause()")
    expect(page.get_by_text("The clip was interrupted")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The clip was interrupted")).to_be_visible()
    person.do_steps("listen", "repeat", "helpfulness")

    person.sees("Thank you")
    task = Task.objects.get(with_music=1)
    assert task.plays == 2
    assert "replayed" in task.flags


def test_a_clip_that_can_never_play_does_not_trap_anyone(server, person):
    short_study(songs=1)
    person.page.route("**/clips/1", lambda route: route.fulfill(content_type="audio/ogg", body="?"))
    person.start(f"{server.url}/s/pilot/")
    person.do_steps("cue", "recall", "familiarity")
    for _ in range(3):
        person.press("Play")
    person.press("It will not play")

    person.sees("Thank you")
    assert Task.objects.values_list("tap_count", "plays").get(with_music=1) == (0, 0)


def test_a_take_waits_in_memory_while_the_person_leaves_to_free_storage(server, person):
    short_study(songs=1, conditions="long_term")
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    person.do("cue")
    person.is_at("recall")
    break_storage(person.page, "add", "QuotaExceededError")
    person.tap(0)
    person.sees("not saved yet")

    with person.page.expect_console_message():
        person.page.evaluate("""() => {
          Object.defineProperty(document, "hidden", { value: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""")
    person.page.evaluate("mendStorage()")
    person.press("Try again")
    person.do("familiarity")

    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_the_outbox_outlives_a_failure_of_the_devices_storage(server, person):
    short_study(songs=1, conditions="long_term")
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    person.do("cue")
    person.is_at("recall")
    break_storage(person.page, "delete", "UnknownError")
    with person.page.expect_console_message():
        person.tap(0)
    person.page.evaluate("mendStorage()")
    person.do("familiarity")

    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_take_that_a_proxy_finds_too_large_stays_on_the_device(server, person):
    short_study(songs=1, conditions="long_term")
    page = person.page

    def small_bodies_only(route):
        if len(route.request.post_data or "") > 300:
            route.fulfill(status=413, content_type="text/html")
        else:
            route.continue_()

    person.start(f"{server.url}/s/pilot/", sound_check=False)
    page.route("**/api/**", small_bodies_only)
    person.do_steps("cue", "recall", "familiarity")
    person.sees("Thank you")
    assert not Task.objects.exists()

    page.unroute("**/api/**")
    page.reload()
    wait_until(Task.objects.exists, seconds=10)
    assert_stored_exactly_once(person.takes, kept_aside=2)


def test_a_double_tap_on_start_again_does_not_skip_the_take(server, person):
    short_study(songs=1, conditions="long_term")
    person.start(f"{server.url}/s/pilot/", sound_check=False)
    person.do("cue")
    send_touches(person.page, touches([0, 0.5]))

    person.button("Start again").dblclick(position={"x": 20, "y": 20})

    person.do_steps("recall", "familiarity")
    person.sees("Thank you")
    assert_stored_exactly_once(person.takes)


def test_a_long_clip_on_a_slow_network_is_waited_for(server, person):
    short_study(songs=1)
    page = person.page
    page.clock.install()
    page.add_init_script(SLOW_CLIPS)
    person.start(f"{server.url}/s/pilot/")
    person.do_steps("cue", "recall", "familiarity")

    for _ in range(20):
        page.clock.run_for(15_000)

    expect(person.button("Play")).to_be_enabled()
    assert page.evaluate("window.downloads") == 1
