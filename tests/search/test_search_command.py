import json

import pytest
from django.core.management import CommandError

from retrieval.engine.voice.hum import hum_of
from retrieval.matchers import melody_of
from tests.factories import make_song, random_notes, write_taps
from tests.search.commands import qbt
from tests.search.sounds import hummed, knocked


def firsts(output):
    return [json.loads(line)["results"][0]["song_title"] for line in output.splitlines()]


def test_taps_pitch_tracks_and_recordings_are_ranked_without_a_database(folders, tmp_path):
    songs = folders()[:2]
    track = hum_of(melody_of(random_notes(2))).pitch
    (tmp_path / "sung.pv").write_text("\n".join(map(str, track)))
    (tmp_path / "sung.WAV").write_bytes(hummed(random_notes(3)))
    (tmp_path / "knocked.wav").write_bytes(knocked(random_notes(4)))
    files = [tmp_path / name for name in ("1-0.onset", "sung.pv", "sung.WAV")]

    assert firsts(qbt("search", *files, *songs, "--json")) == ["tune 1", "tune 2", "tune 3"]
    knocks = qbt("search", tmp_path / "knocked.wav", *songs, "--mode", "tap", "--json")
    assert firsts(knocks) == ["tune 4"]


@pytest.mark.django_db
def test_the_published_songs_are_searched_by_default(tmp_path):
    make_song("Private", random_notes(1), published=False)
    make_song("Wanted", random_notes(1))
    write_taps(tmp_path / "take.onset", random_notes(1).onsets)

    heading, row = qbt("search", tmp_path / "take.onset").splitlines()

    assert "take.onset" in heading
    assert "Wanted" in row


def test_a_mirex_file_lists_each_querys_candidates(folders, tmp_path):
    qbt("search", *folders(), "--limit", 3, "--mirex", tmp_path / "results.txt")

    lines = (tmp_path / "results.txt").read_text().splitlines()
    assert len(lines) == 12
    assert lines[2].startswith(f"{tmp_path}/1-0.onset: tune_1 ")
    assert len(lines[2].split(": ")[1].split()) == 3


def test_a_mirex_file_that_cannot_be_written_is_refused_before_the_search(folders, tmp_path):
    with pytest.raises(CommandError, match="no folder"):
        qbt("search", *folders(), "--mirex", tmp_path / "absent" / "results.txt")


def test_a_bad_query_is_named_and_the_rest_are_still_searched(folders, tmp_path, capsys):
    options = folders()
    (tmp_path / "0-0.onset").write_text("one two")

    with pytest.raises(CommandError, match="1 of 12"):
        qbt("search", *options, "--mirex", tmp_path / "results.txt")

    assert "0-0.onset" in capsys.readouterr().err
    assert len((tmp_path / "results.txt").read_text().splitlines()) == 11
