import io
import wave

import pytest
from playwright.sync_api import expect

from collection.demo import load_demo
from collection.models import Song
from tests.browser.axe import serious_faults
from tests.browser.touch import send_touches, touches
from tests.factories import make_song, random_notes
from tests.search.sounds import hummed, knocked

TITLE = "Happy Birthday"
PLAIN_HOST = "lab.test"
FAKE_MICROPHONE = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")

RECORD_UNTIL_FULL = """async (seconds) => {
  const recorder = await (await import("/static/shared/recorder.js")).Recorder.open();
  recorder.start(seconds);
  await new Promise((resolve) => recorder.addEventListener("full", resolve));
  return [recorder.settings, [...new Uint8Array(await recorder.stop().arrayBuffer())]];
}"""


@pytest.fixture
def tune(server):
    load_demo()
    return Song.objects.get(song_title=TITLE).ground_truth().notes


def tap(page, notes):
    heights = 150 + 12 * (notes.pitches - notes.pitches.mean())
    send_touches(page, touches(notes.onsets.tolist(), heights.tolist()))


def best(page):
    return page.locator(".result").first


def test_tapping_finds_a_demo_song_and_plays_it(phone, server, tune):
    requested = []
    phone.on("request", lambda request: requested.append(request.url))
    phone.goto(server.url)

    tap(phone, tune)

    expect(phone.get_by_role("status")).to_have_text(f"That sounds like “{TITLE}”.")
    expect(best(phone).locator(".roll circle")).to_have_count(len(tune))
    play = phone.get_by_role("button", name=f"Play the passage of {TITLE}")
    for pressed in ("true", "false"):
        play.tap()
        expect(play).to_have_attribute("aria-pressed", pressed)
    assert all(url.startswith(server.url) for url in requested)


def test_the_page_names_every_module_that_it_needs(phone, server):
    requested = set()
    phone.on("request", lambda request: requested.add(request.url))
    phone.goto(server.url)

    named = phone.locator("[rel=modulepreload], script[src]").evaluate_all(
        "elements => elements.map((element) => element.href ?? element.src)"
    )
    assert {url for url in requested if url.endswith(".js")} == set(named)
    assert all(phone.request.get(url).ok for url in named)


def test_a_few_taps_get_a_ranking_and_an_invitation_to_go_on(phone, server, tune):
    phone.goto(server.url)

    send_touches(phone, touches([0, 0.5, 1, 1.5]))

    expect(phone.get_by_role("status")).to_contain_text("Keep tapping")
    expect(phone.locator(".result")).to_have_count(5)
    phone.get_by_role("button", name="Start again").tap()
    expect(phone.locator(".result")).to_have_count(0)


def test_a_title_stays_text(phone, server):
    title, notes = "<img src=x> $& {title}", random_notes(3)
    make_song(title, notes)
    phone.goto(server.url)

    tap(phone, notes)

    expect(best(phone).locator("strong")).to_have_text(title)
    expect(phone.locator("img")).to_have_count(0)


def test_the_keys_find_a_song_in_another_key(phone, server, tune):
    phone.goto(server.url)
    phone.get_by_role("radio", name="Keys").check()

    for pitch in tune.pitches[:12] - tune.pitches.min() + 2:
        phone.locator(".key").nth(int(pitch)).tap()

    expect(phone.get_by_role("status")).to_have_text(f"That sounds like “{TITLE}”.")


def test_a_lost_connection_is_explained(phone, server, tune):
    phone.goto(server.url)
    phone.context.set_offline(True)

    send_touches(phone, touches([0, 0.5, 1, 1.5]))

    expect(phone.get_by_role("status")).to_contain_text("cannot be reached")


def test_starting_again_abandons_a_search_that_hangs(phone, server, tune):
    phone.goto(server.url)
    phone.route("**/search", lambda route: None, times=1)
    with phone.expect_request("**/search"):
        send_touches(phone, touches([0, 0.5, 1, 1.5]))

    phone.get_by_role("button", name="Start again").tap()
    tap(phone, tune)

    expect(best(phone)).to_contain_text(TITLE)


def test_a_hum_into_the_microphone_finds_the_song(launch, server, tune, tmp_path):
    (tmp_path / "hum.wav").write_bytes(hummed(tune))
    page = launch(
        *FAKE_MICROPHONE,
        f"--use-file-for-fake-audio-capture={tmp_path / 'hum.wav'}%noloop",
    )
    page.goto(server.url)
    page.get_by_role("radio", name="Hum").check()

    page.get_by_role("button", name="Record", exact=True).tap()
    expect(page.get_by_role("status")).to_contain_text("Listening")
    page.wait_for_timeout(7000)  # The fake microphone plays in real time.
    page.get_by_role("button", name="Stop").tap()

    expect(best(page)).to_contain_text(TITLE)
    expect(best(page).locator(".roll polyline").first).to_be_attached()


def test_the_recorder_writes_unprocessed_wav_up_to_the_length_given(launch, server):
    page = launch(*FAKE_MICROPHONE)
    page.goto(server.url)

    settings, recording = page.evaluate(RECORD_UNTIL_FULL, 0.25)

    with wave.open(io.BytesIO(bytes(recording))) as sound:
        assert sound.getframerate() >= 44_100
        assert len(sound.readframes(10**6)) == 2 * (sound.getframerate() // 4)
    for processing in ("echoCancellation", "noiseSuppression", "autoGainControl"):
        assert settings[processing] is False


def test_plain_http_explains_the_microphone_and_still_takes_a_file(launch, server):
    notes = random_notes(3)
    make_song("Knocked", notes)
    make_song()
    page = launch(f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1", "--no-proxy-server")
    page.goto(f"http://{PLAIN_HOST}:{server.port}")
    page.get_by_role("radio", name="Knock").check()

    expect(page.get_by_role("alert")).to_contain_text("HTTPS")
    file = {"name": "knocks.wav", "mimeType": "audio/wav", "buffer": knocked(notes)}
    page.get_by_label("choose a recording").set_input_files(file)

    expect(best(page)).to_contain_text("Knocked")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_mode_has_a_serious_accessibility_fault(phone, server, tune, scheme):
    phone.emulate_media(color_scheme=scheme)
    phone.goto(server.url)
    tap(phone, tune)
    expect(best(phone)).to_contain_text(TITLE)
    assert serious_faults(phone) == []

    for mode in ("Keys", "Hum"):
        phone.get_by_role("radio", name=mode).check()
        assert serious_faults(phone) == []

    phone.goto(f"{server.url}/nowhere")
    expect(phone.get_by_role("heading")).to_have_text("Page not found")
    assert serious_faults(phone) == []
