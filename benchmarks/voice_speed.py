"""How long a 10-second hum takes: in the library, beside dtaidistance, and through HTTP.

    python -m benchmarks.voice_speed --data DIR [--queries 40] [--melodies 100000]

The hums are the first 10 seconds of IOACAS queries, against that corpus's songs and the
distractors. Through HTTP they go as 48 kHz WAV, like the home page's recordings.
"""

import argparse
import io
import json
import tempfile
import time
import wave
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from dtaidistance import dtw

from benchmarks.synthetic import synthetic_references
from collection.formats.audio import decode_audio
from collection.formats.query_list import read_query_list
from retrieval.corpus import load_corpus
from retrieval.engine import Catalogue, get_matcher
from retrieval.engine.voice import Hum, track_pitch
from retrieval.engine.voice.scan import contour_of
from retrieval.engine.voice.singing import prepare
from tests.servers import Server

SECONDS = 10
RATE = 48_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--queries", type=int, default=40)
    parser.add_argument("--melodies", type=int, default=100_000)
    options = parser.parse_args()
    folders = [options.data / "ioacas" / "songs", options.data / "distractors"]
    corpus = load_corpus(folders)
    files = list(islice(recordings(options.data / "ioacas" / "queries.list"), options.queries))
    decode = partial(decode_audio, max_seconds=SECONDS)
    sounds = [decode(file) for file in files]
    hums = [track_pitch(sound.samples, sound.rate) for sound in sounds]

    print(f"{len(files)} hums of {SECONDS} s, {len(corpus.catalogue):,} songs; medians")
    show("decoding", decode, files)
    show("pitch tracking", lambda sound: track_pitch(sound.samples, sound.rate), sounds)
    ours = show("matching", partial(search, corpus.catalogue), hums)
    theirs = show("dtaidistance", subsequence_dtw(corpus.catalogue), hums)
    print(f"  matching is {theirs / ours:.1f} times as fast")
    through_http(folders, files)

    count = options.melodies - len(corpus.files)
    padding = synthetic_references(corpus.melodies, count, first_song=len(corpus.files))
    large = Catalogue.build([*corpus.references, *padding])
    size = sum(array.nbytes for array in large.derived("voice").values())
    print(f"{len(large):,} melodies, mostly synthetic; {size / 1e6:.0f} MB of the index")
    show("matching", partial(search, large), hums[:15])


def recordings(query_list: Path) -> Iterable[bytes]:
    """Every fifth query that is long enough, so that they are of many singers."""
    for listed in read_query_list(query_list)[::5]:
        audio = decode_audio(listed.path.read_bytes(), max_seconds=60, rate=RATE)
        if audio.seconds >= SECONDS:
            file = io.BytesIO()
            with wave.open(file, "wb") as writer:
                writer.setparams((1, 2, RATE, 0, "NONE", ""))
                writer.writeframes(
                    (audio.samples[: SECONDS * RATE] * 32767).astype("<i2").tobytes()
                )
            yield file.getvalue()


def show(label: str, work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    work(inputs[0])
    times = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - started)
    print(f"  {label:16} {1000 * np.median(times):7.1f} ms", flush=True)
    return float(np.median(times))


def search(catalogue: Catalogue, hum: Hum) -> object:
    return get_matcher("hum").match(catalogue, hum, limit=10).top(10)


def subsequence_dtw(catalogue: Catalogue) -> Callable[[Hum], object]:
    """dtaidistance's C code on the first pass's frames: one call a song, in one key, no path."""
    layout = catalogue.derived("voice")
    songs = np.split(layout["pitches"] / 2, layout["offsets"][1:-1])
    songs = [song - song.mean() for song in songs if len(song)]

    def match(hum: Hum) -> object:
        singing = prepare(hum)
        if singing is None:
            raise ValueError("A benchmark query has no singing.")
        contour = contour_of(singing)
        contour -= contour.mean()
        return [
            dtw.distance_fast(contour, song, psi=(0, 0, len(song), len(song)), use_pruning=False)
            for song in songs
        ]

    return match


def through_http(folders: Sequence[Path], files: Sequence[bytes]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(Path(scratch))
        for folder in folders:
            server.qbt("import_songs", folder)
        server.qbt("shell", "-c", "from retrieval.index import refresh_index; refresh_index()")
        settings.configure()  # Encoding a form reads the default charset.
        forms = [{"file": io.BytesIO(file), "mode": "hum"} for file in files]
        with server, closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            bodies = [encode_multipart(BOUNDARY, form) for form in forms]
            connection.request("GET", "/healthz")  # Waits until the workers have started.
            connection.getresponse().read()
            started = time.perf_counter()
            post(connection, bodies[0])
            print(f"  the first, once  {1000 * (time.perf_counter() - started):7.1f} ms")
            show("through HTTP", partial(post, connection), bodies)


def post(connection: HTTPConnection, body: bytes) -> None:
    connection.request("POST", "/api/v1/search/audio", body, {"Content-Type": MULTIPART_CONTENT})
    answer = json.load(connection.getresponse())
    if not answer.get("results"):
        raise RuntimeError(f"The search failed: {answer}")


if __name__ == "__main__":
    main()
