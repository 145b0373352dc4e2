import unicodedata
import zipfile

import pytest

from collection.formats import FormatError, sources
from collection.formats.notes import Notes
from collection.song_import import read_songs
from tests.song_import.files import DOWN, SOUND, UP, write_folder, write_zip


def pitches(entry):
    return Notes.from_bytes(entry.melodies[0].packed_notes).pitches.tolist()


def titles(plan):
    return [entry.title for entry in plan.entries]


def test_a_folder_gives_a_song_for_each_file_and_names_the_bad_ones(tmp_path):
    files = {"Up.MID": UP, "deep/Taps.onset": "0 500", "Broken.mid": UP[:-5], "README.txt": "Hi"}
    plan = read_songs(write_folder(tmp_path, files))
    assert titles(plan) == ["Up", "Taps"]
    assert list(map(str, plan.problems)) == ["Broken.mid: The file is cut off in track 1."]


def test_a_damaged_table_does_not_stop_the_files_around_it(tmp_path):
    plan = read_songs(
        write_folder(tmp_path, {"Bad.xlsx": "?", "Notes.csv": "60,0,1", "Up.mid": UP})
    )
    assert titles(plan) == ["Notes", "Up"]
    assert [problem.where for problem in plan.problems] == ["Bad.xlsx"]


def test_files_that_differ_only_in_suffix_are_one_song(tmp_path):
    files = {"Up.mid": UP, "Up.onset": "0 500", "Up.csv": "1,0,1", "Up.wav": SOUND}
    [entry] = read_songs(write_folder(tmp_path, files)).entries
    assert (pitches(entry), entry.audio.name) == ([60, 62, 64], "Up.wav")


def test_one_file_is_read_without_its_neighbours(tmp_path):
    write_folder(tmp_path, {"Up.mid": UP, "Down.mid": DOWN})
    assert titles(read_songs(tmp_path / "Up.mid")) == ["Up"]


@pytest.mark.parametrize("given", ["", "lyrics.csv"])
def test_the_2013_list_finds_its_audio_and_the_ground_truth_named_like_it(tmp_path, given):
    lyrics = 'Song Title,Artist,Year,Filename,Lyrics\nGoing Up,Us,1999,up.wav,"la, la"\n'
    write_folder(tmp_path, {"lyrics.csv": lyrics, "files/UP.wav": SOUND, "midi/up.mid": UP})
    plan = read_songs(tmp_path / given)
    [entry] = plan.entries
    assert (entry.title, entry.lyrics, entry.filename) == ("Going Up", "la, la", "UP.wav")
    assert (pitches(entry), entry.audio.name) == ([60, 62, 64], "files/UP.wav")
    assert plan.problems == plan.warnings == []


def test_each_bad_row_is_named_and_the_rest_are_read(tmp_path):
    rows = [
        "Title,MIDI,Audio",
        "A,sub\\up.mid,",
        "",
        "B,gone.mid,",
        "C,bad.mid,",
        "D,up,bad.wav",
        "E,,",
        "F,two.mid,",
    ]
    files = {
        "songs.csv": "\n".join(rows),
        "sub/up.mid": UP,
        "bad.mid": "?",
        "bad.wav": "?",
        "a/two.mid": UP,
        "b/two.mid": UP,
    }
    plan = read_songs(write_folder(tmp_path, files))
    assert titles(plan) == ["A"]
    causes = {
        4: "no ground truth named “gone.mid”",
        5: "bad.mid: This is not a MIDI",
        6: "bad.wav: ",
        7: "no ground truth, recording or lyrics",
        8: "could be a/two.mid or b/two.mid",
    }
    for problem, (row, cause) in zip(plan.problems, causes.items(), strict=True):
        assert problem.where == f"songs.csv, row {row}"
        assert cause in problem.message


def test_what_is_missing_or_unused_gets_a_warning(tmp_path):
    rows = "Title,Filename,Lyrics\nWords only,,la\nUp,up.mp3,\n"
    plan = read_songs(write_folder(tmp_path, {"songs.csv": rows, "up.mid": UP, "spare.mid": DOWN}))
    assert titles(plan) == ["Words only", "Up"]
    causes = ["has no ground truth", "“up.mp3” is not here", "No row"]
    for warning, cause in zip(plan.warnings, causes, strict=True):
        assert cause in warning.message


def test_an_unreadable_list_does_not_let_its_files_in_without_their_titles(tmp_path):
    plan = read_songs(write_folder(tmp_path, {"songs.csv": 'Title\n"Up', "1.mid": UP}))
    assert (plan.entries, [problem.where for problem in plan.problems]) == ([], ["songs.csv"])


@pytest.mark.parametrize(
    "typed", ["../up.mid", "a/../../up.mid", "..\\up.mid", "{outside}", "link.mid"]
)
def test_a_list_cannot_reach_outside_its_folder(tmp_path, typed):
    outside = write_folder(tmp_path, {"up.mid": UP}) / "up.mid"
    write_folder(tmp_path, {"list/songs.csv": f"Title,MIDI\nA,{typed.format(outside=outside)}"})
    (tmp_path / "list/link.mid").symlink_to(outside)
    plan = read_songs(tmp_path / "list/songs.csv")
    assert plan.entries == []
    assert "outside the list's folder" in plan.problems[0].message


def test_a_zip_made_on_a_mac_reads_like_a_folder(tmp_path):
    name = unicodedata.normalize("NFD", "Frère.mid").encode()
    stand_in = "x" * len(name)
    files = {
        "Songs/": "",
        "Songs/list.csv": "Title\nFrère",
        f"Songs/{stand_in}": UP,
        "Songs/.DS_Store": "?",
        "__MACOSX/Songs/._list.csv": "?",
    }
    path = write_zip(tmp_path / "songs.zip", files)
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), name))  # UTF-8, but not marked so
    plan = read_songs(path)
    assert (titles(plan), pitches(plan.entries[0])) == (["Frère"], [60, 62, 64])
    assert plan.problems == plan.warnings == []


def test_a_list_finds_its_files_in_a_zip_beside_it(tmp_path):
    write_zip(tmp_path / "midi.zip", {"Up.mid": UP})
    plan = read_songs(write_folder(tmp_path, {"songs.csv": "Title\nUp", "bad.zip": "?"}))
    assert pitches(plan.entries[0]) == [60, 62, 64]
    assert [problem.where for problem in plan.problems] == ["bad.zip"]


@pytest.mark.parametrize("limit", ["MAX_ZIP_BYTES", "MAX_ZIP_ENTRIES", "MAX_UNPACKED_BYTES"])
def test_a_zip_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(sources, limit, 1)
    with pytest.raises(FormatError, match="limit"):
        read_songs(write_zip(tmp_path / "songs.zip", {"Up.mid": UP, "Down.mid": DOWN}))


def test_a_huge_or_damaged_entry_is_left_out(tmp_path):
    files = {"Damaged.mid": DOWN, "Huge.mid": bytes(5 * 2**20), "Up.mid": UP}
    path = write_zip(tmp_path / "songs.zip", files, zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(DOWN, UP))
    plan = read_songs(path)
    assert titles(plan) == ["Up"]
    assert "damaged inside the zip" in plan.problems[0].message
    assert "limit of 4 MB" in plan.problems[1].message


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("none", "no such file"),
        ("", "no songs here"),
        ("a.pdf", "no songs here"),
        (".a.zip", "not a zip"),
    ],
)
def test_a_source_without_songs_is_refused(tmp_path, name, cause):
    with pytest.raises(FormatError, match=cause):
        read_songs(write_folder(tmp_path, {"a.pdf": "?", ".a.zip": "?"}) / name)


def test_a_list_without_its_title_column_is_not_taken_for_notes(tmp_path):
    (tmp_path / "songs.csv").write_text("Artist,Year,Start,End\nBach,1730,5,20\n")
    (problem,) = read_songs(tmp_path).problems
    assert "a “Title” column" in problem.message
