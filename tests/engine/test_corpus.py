import pytest

from collection.formats import FormatError
from retrieval.corpus import load_corpus


@pytest.fixture
def folder(tmp_path):
    files = {
        "songs/b.onset": "0 500 1000",
        "songs/notes.txt": "not a song",
        "more/a.onset": "0 100",
        "more/b.onset": "0 200",
        "q.onset": "0 400 900",
        "q.y_onset": "3 1 2",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def load(folder, lines):
    (folder / "queries.list").write_text(lines)
    return load_corpus([folder / "songs", folder / "more"], folder / "queries.list")


@pytest.mark.parametrize("name", ["b.onset", "B.ONSET", "b", "b.mid", "songs/b.onset"])
def test_a_query_finds_its_song_in_the_first_folder_that_has_it(folder, name):
    corpus = load(folder, f"q.onset\t{name}\n")
    (query,) = corpus.queries
    assert len(corpus.catalogue) == 3
    assert corpus.files[query.song] == folder / "songs/b.onset"
    assert query.content.onsets.tolist() == [0, 0.4, 0.9]
    assert query.content.heights.tolist() == [3, 1, 2]


def test_a_folder_in_the_list_tells_songs_of_one_name_apart(folder):
    corpus = load(folder, "q.onset\tMore/b.onset\n")
    assert corpus.files[corpus.queries[0].song] == folder / "more/b.onset"


def test_a_name_that_fits_two_songs_of_one_folder_is_refused(folder):
    (folder / "songs/live").mkdir()
    (folder / "songs/live/b.onset").write_text("0 300")
    with pytest.raises(FormatError, match=r"could be .*songs/b\.onset or .*live/b\.onset"):
        load(folder, "q.onset\tb.onset\n")


def test_a_folder_that_is_given_twice_counts_once(folder):
    assert len(load_corpus([folder / "more", folder / "more"]).catalogue) == 2


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("q.onset\tc.mid", "c.mid is in none"),
        ("q.onset", "No right song"),
        ("x.onset\tb", "x.onset"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(folder, lines, cause):
    with pytest.raises(FormatError, match=cause):
        load(folder, lines)


def test_a_bad_song_is_named(folder):
    (folder / "more/broken.mid").write_text("no MIDI")
    with pytest.raises(FormatError, match=r"broken\.mid"):
        load_corpus([folder / "more"])


def test_a_folder_without_songs_is_refused(folder):
    with pytest.raises(FormatError, match="nowhere"):
        load_corpus([folder / "nowhere"])
