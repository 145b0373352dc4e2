import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from retrieval.engine import EngineError
from retrieval.engine.voice import detect_onsets, track_pitch, transcribe
from tests.engine.voice.singers import RATE, sing, sound_of, tune

NOISE = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)
TAPS = np.array([0, 0.5, 0.65, 1.0, 1.8, 2.0, 2.6])


def knocks(times, *, rate=RATE, noise=0.003):
    random = np.random.default_rng(0)
    since = np.arange(int((times[-1] + 1) * rate))[:, None] / rate - times
    strengths = np.resize([0.5, 0.3], len(times))
    loudness = ((since >= 0) * np.exp(-np.abs(since) / 0.01)) @ strengths + noise
    return loudness * random.normal(size=len(loudness))


@pytest.mark.parametrize(
    ("key", "harmonics", "rate", "gain"),
    [(-17, 8, 8000, 1), (5, 5, 44_100, 0.003), (24, 1, RATE, 1), (36, 1, 48_000, 1)],
    ids=["bass on the telephone", "faint soprano", "whistle", "high whistle"],
)
def test_the_notes_of_a_recording_are_heard(key, harmonics, rate, gain):
    hum = sing(tune(0), notes=5, key=key)
    heard = track_pitch(gain * sound_of(hum, harmonics=harmonics, rate=rate), rate)

    assert transcribe(heard).pitches == pytest.approx(tune(0).pitches[:5] + key, abs=0.3)
    assert transcribe(heard).onsets == pytest.approx(tune(0).onsets[:5], abs=0.07)


@pytest.mark.parametrize("seconds", [1, 2, 3])
def test_a_perfectly_steady_whistle_is_heard(seconds):
    tone = np.resize(np.sin(2 * np.pi * np.arange(32) * 3000 / RATE), seconds * RATE)
    assert np.median(track_pitch(tone, RATE).pitch) == pytest.approx(102.2, abs=0.3)


@pytest.mark.parametrize("listen", [track_pitch, detect_onsets])
@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.zeros(RATE), "silent"),
        (np.full(RATE, 0.2), "silent"),
        (NOISE, "only noise"),
        (np.cumsum(NOISE), "only noise"),
        (NOISE[:100], "too short"),
        (np.zeros((RATE, 2)), "one channel"),
    ],
)
def test_a_recording_with_nothing_to_hear_is_refused(listen, samples, cause):
    with pytest.raises(EngineError, match=cause):
        listen(samples, RATE)


def test_threads_share_the_tracker():
    sounds = [sound_of(sing(tune(seed), notes=3)) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(track_pitch, sounds, [RATE] * 4))
    for sound, hum in zip(sounds, together, strict=True):
        assert np.array_equal(hum.pitch, track_pitch(sound, RATE).pitch)


@pytest.mark.skipif(sys.platform != "linux", reason="Threads are counted in /proc.")
def test_the_tracker_starts_no_thread_and_works_after_a_fork():
    script = """
import os, numpy as np
from retrieval.engine.voice import track_pitch
tone = np.sin(np.arange(16000) * 2 * np.pi * 440 / 16000)
threads = len(os.listdir("/proc/self/task"))
track_pitch(tone, 16000)
assert len(os.listdir("/proc/self/task")) == threads
if not os.fork():
    os._exit(round(np.median(track_pitch(tone, 16000).pitch)))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120) == b"69\n"


@pytest.mark.parametrize(
    ("start", "rate", "noise"), [(0, RATE, 0), (1, 8000, 0.003), (20, 44_100, 0.02)]
)
def test_knocks_are_found_on_time(start, rate, noise):
    found = detect_onsets(knocks(TAPS + start, rate=rate, noise=noise), rate)
    assert found == pytest.approx(TAPS + start, abs=0.025)


def test_an_echo_is_not_another_knock():
    sound = knocks(TAPS + 1)
    assert len(detect_onsets(sound + 0.5 * np.roll(sound, RATE // 20), RATE)) == len(TAPS)


def test_the_click_of_the_record_button_is_not_a_knock():
    sound = knocks(TAPS + 1)
    sound[:800] += 0.5 * NOISE[:800]
    assert detect_onsets(sound, RATE) == pytest.approx(TAPS + 1, abs=0.025)
