import numpy as np
import pytest

from collection.formats.midi_writer import to_midi
from collection.formats.query_list import format_query_list
from tests.engine.voice.singers import sing
from tests.factories import random_notes, write_taps


@pytest.fixture
def folders(tmp_path):
    """Makes a corpus of random tunes and simulated takes, and gives the options that name it."""

    def make(songs=6, takes=2, sung=False):
        random, listed = np.random.default_rng(0), []
        (tmp_path / "songs").mkdir()
        for song in range(songs):
            notes = random_notes(song)
            (tmp_path / f"songs/tune {song}.mid").write_bytes(to_midi(notes))
            for take in range(takes):
                query = tmp_path / f"{song}-{take}.{'pv' if sung else 'onset'}"
                if sung:
                    np.savetxt(query, sing(notes, key=take, sloppiness=0.5, seed=take).pitch)
                else:
                    write_taps(query, 1.1 * notes.onsets + random.normal(0, 0.02, len(notes)))
                listed.append((query.name, f"tune {song}.mid"))
        (tmp_path / "queries.list").write_text(format_query_list(listed))
        return ["--songs", tmp_path / "songs", "--queries", tmp_path / "queries.list"]

    return make
