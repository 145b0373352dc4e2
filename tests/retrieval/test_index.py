import pytest

from retrieval import index
from retrieval.index import current_catalogue, index_path, refresh_index
from retrieval.indexer import Indexer
from tests.factories import make_song


@pytest.fixture
def song(db):
    song = make_song()
    refresh_index()
    return song


def indexed():
    return current_catalogue().songs.tolist()


def test_a_new_song_is_searchable_at_once_if_it_is_published(song):
    make_song("Private", published=False)
    added = make_song("Public")
    assert indexed() == [song.pk, added.pk]


def test_an_unchanged_index_is_not_rebuilt(song):
    written = index_path().stat().st_mtime_ns
    Indexer().step()
    assert indexed() == [song.pk]
    assert index_path().stat().st_mtime_ns == written


def test_a_large_index_serves_until_the_indexer_replaces_it(song, monkeypatch):
    monkeypatch.setattr(index, "QUICK_BUILD_MELODIES", 1)
    added = make_song()
    before = current_catalogue()
    assert before.songs.tolist() == [song.pk]

    Indexer().step()

    assert indexed() == [song.pk, added.pk]
    assert before.songs.tolist() == [song.pk], "a search under way keeps the file that it mapped"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: None,
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-400] + bytes(200 * [0xAB]) + data[-200:],
    ],
    ids=["missing", "empty", "cut short", "overwritten"],
)
def test_a_missing_or_damaged_index_is_rebuilt(song, damage):
    whole = index_path().read_bytes()
    index_path().unlink()
    if (damaged := damage(whole)) is not None:
        index_path().write_bytes(damaged)

    assert indexed() == [song.pk]
    assert index_path().read_bytes() == whole
