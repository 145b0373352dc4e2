import io
import struct
import subprocess
import sys
import wave
from pathlib import Path

import av
import numpy as np
import pytest

from collection.formats import FormatError
from collection.formats.audio import decode_audio
from tests.corpora import unavailable


def tone(seconds=1, rate=48_000):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)


def encode(container, codec, samples, *, rate=48_000, layout="mono", **options):
    file = io.BytesIO()
    with av.open(file, "w", container, options=options) as output:
        stream = output.add_stream(codec, rate, layout=layout)
        channels = np.tile(samples.astype(np.float32), (av.AudioLayout(layout).nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
        frame.sample_rate = rate
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def silent_wav(*, rate=8000, channels=1, frames=8000):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(bytes(2 * channels * frames))
    return file.getvalue()


def test_a_tag_that_is_not_utf8_is_no_obstacle():
    wav, title = silent_wav(), "Café!\0".encode("latin-1")
    tag = b"INFOINAM" + struct.pack("<I", len(title)) + title
    chunks = wav[8:36] + b"LIST" + struct.pack("<I", len(tag)) + tag + wav[36:]
    tagged = b"RIFF" + struct.pack("<I", len(chunks)) + chunks
    assert decode_audio(tagged, max_seconds=2).seconds == 1


@pytest.mark.parametrize("layout", ["mono", "stereo"])
@pytest.mark.parametrize(
    ("container", "codec", "name", "lossless"),
    [
        ("wav", "pcm_u8", "wav", True),
        ("wav", "pcm_s24le", "wav", True),
        ("wav", "pcm_f32le", "wav", True),
        ("wav", "pcm_mulaw", "wav", False),
        ("flac", "flac", "flac", True),
        ("mp3", "libmp3lame", "mp3", False),
        ("ogg", "libopus", "ogg", False),
        ("webm", "libopus", "webm", False),
        ("ipod", "aac", "m4a", False),
        ("ipod", "alac", "m4a", True),
    ],
)
def test_every_format_gives_the_same_tone(container, codec, name, lossless, layout):
    audio = decode_audio(encode(container, codec, tone(), layout=layout), max_seconds=2, rate=8000)

    assert (audio.container, audio.lossless, audio.original_rate) == (name, lossless, 48_000)
    assert audio.seconds == pytest.approx(1, abs=0.05)
    assert np.abs(np.fft.rfft(audio.samples, 8000)).argmax() == 440
    assert audio.samples.std() == pytest.approx(tone().std(), rel=0.1)


def test_reads_the_fragmented_mp4_that_safari_records():
    data = encode("mp4", "aac", tone(), movflags="frag_keyframe+empty_moov")
    assert decode_audio(data, max_seconds=2).seconds == pytest.approx(1, abs=0.05)


def test_length_is_counted_when_the_file_states_none():
    data = encode("webm", "libopus", tone(3), live="1")
    assert decode_audio(data, max_seconds=4).seconds == pytest.approx(3, abs=0.05)
    with pytest.raises(FormatError, match="longer than the limit of 2 seconds"):
        decode_audio(data, max_seconds=2)


def test_a_recording_of_just_the_limit_passes_despite_the_encoders_padding():
    assert decode_audio(encode("ipod", "aac", tone(2)), max_seconds=2).seconds <= 2


@pytest.mark.parametrize(
    ("container", "codec"), [("wav", "pcm_s16le"), ("flac", "flac"), ("mp3", "libmp3lame")]
)
def test_a_recording_that_was_cut_off_gives_what_it_holds(container, codec):
    data = encode(container, codec, tone(4))
    assert 1 < decode_audio(data[: len(data) // 2 + 1], max_seconds=5).seconds < 2.1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"0 410 550 1100\n" * 50, "not a recording in WAV, MP3"),
        (b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96), "not a recording"),
        (encode("aiff", "pcm_s16be", tone()), "not a recording"),
        (silent_wav()[:30], "not a recording"),
        (silent_wav(frames=0), "holds no sound"),
        (silent_wav(rate=1, frames=5), "1 samples a second"),
        (silent_wav(channels=16), "16 channels"),
        (encode("wav", "pcm_f32le", np.full(4800, np.nan)), "not numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        decode_audio(data, max_seconds=10)


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    (tmp_path / "other.wav").write_bytes(silent_wav())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FormatError, match="not a recording"):
        decode_audio(b"ffconcat version 1.0\nfile other.wav\n", max_seconds=10)


@pytest.mark.parametrize(
    ("container", "codec"),
    [("wav", "pcm_s16le"), ("flac", "flac"), ("webm", "libopus"), ("ipod", "aac")],
)
def test_a_damaged_file_is_decoded_or_refused(container, codec):
    data, random = encode(container, codec, tone(0.3)), np.random.default_rng(0)
    refused = 0
    for _ in range(40):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[random.integers(-300, 300, 12)] = random.integers(256, size=12)
        try:
            assert np.abs(decode_audio(damaged.tobytes(), max_seconds=5).samples).max() <= 1
        except FormatError:
            refused += 1
    assert refused


def test_without_the_extra_the_error_says_what_to_install():
    script = (
        "import sys; sys.modules['av'] = sys.modules['swift_f0'] = None\n"
        "import retrieval.engine.voice, collection.formats.audio as audio\n"
        "audio.decode_audio(b'RIFF', max_seconds=1)"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "AudioUnavailable: Recordings need the audio extra: pip install" in error


def test_decoding_leaves_no_thread_behind():
    threads = Path("/proc/self/task")
    if not threads.exists():
        unavailable("Only Linux lists a process's threads.")
    data, before = silent_wav(), set(threads.iterdir())
    decode_audio(data, max_seconds=2)
    assert set(threads.iterdir()) <= before
