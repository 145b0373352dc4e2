import csv
import io

import numpy as np
import pytest

from collection.formats.notes import Notes
from collection.models import Task
from qbtserver.console.analysis import figures
from retrieval.models import Score
from tests.console.pages import url
from tests.factories import make_participant, make_song, make_task, random_notes


def scored(person, song, rank, rhythm=None, both=None, stored=None, **fields):
    task = make_task(person, song, **fields)
    Task.objects.filter(pk=task.pk).update(**stored or {})
    Score.objects.create(task=task, candidates=51, rank=rank, rhythm_rank=rhythm, both_rank=both)


def rows(console, study, name, **query):
    table = console.get(url("analysis", study, **query)).context["tables"][name]
    return {label: cells for label, *cells in table.rows}


def test_table_2_describes_those_who_tapped_and_counts_their_answers(console, study):
    song = study.songs.first()
    for answers in (
        {"age": 20, "gender": "female", "handedness": -1},
        {"age": 31, "gender": "Female "},
        {},
    ):
        make_task(make_participant(study, **answers), song)
    make_participant(study, age=99)
    make_task(make_participant(study, age=99, preview=True), song)
    table = rows(console, study, "participants")
    assert table["Age"] == ["20 to 31, mean 25.50", "2"]
    assert table["Gender"] == ["Female 2", "2"]
    assert table["Handedness"] == ["Left 1", "1"]
    assert table["Tone-deaf"] == ["–", "0"]


def test_table_3_splits_answers_by_whether_the_song_was_recalled(console, study):
    first, second, third = study.songs.all()
    person = make_participant(study)
    for song, recall, answer in ((first, {}, 1), (second, {}, 4), (third, {"tap_data": []}, 3)):
        make_task(person, song, **recall)
        make_task(person, song, with_music=1, audio_helpful=answer)
    table = rows(console, study, "helpfulness")
    assert table["Yes: remembered more details"] == ["50.0", "0.0"]
    assert table["Yes: recognised it only on hearing it"] == ["0.0", "100.0"]
    assert table["Answers"] == ["2", "1"]


def test_table_5_gives_accuracies_and_mcnemars_test(console, study):
    song = study.songs.first()
    for rhythm, both in [(2, 1)] * 6 + [(1, 7), (20, 20)]:
        scored(make_participant(study), song, 1, rhythm, both)
    scored(make_participant(study), song, 9, 9, 9, stored={"excluded": True})
    scored(make_participant(study, preview=True), song, 9, 9, 9)
    table = rows(console, study, "matchers")
    assert table["Rhythmic contour"] == ["12.5", "87.5", "87.5", "8"]
    assert table["Both contours"] == ["75.0", "75.0", "87.5", "8"]
    assert table["Melodic contour"] == ["–", "–", "–", "0"]
    # Six takes against one: (6 - 1)² / 7, and twice the chance of at most one head in seven tosses.
    assert table["Both vs rhythmic: χ²"][0] == "3.57"
    assert table["Both vs rhythmic: p"][0] == "0.125"


def test_accuracy_is_split_by_cue_training_and_the_trials_familiarity(console, study):
    first, second, _ = study.songs.all()
    novice, expert = (make_participant(study, instrument_training=level) for level in (0, 4))
    scored(novice, first, 4, song_familiarity=1)
    scored(novice, first, 2, with_music=1)
    scored(expert, first, 1, song_familiarity=5)
    scored(expert, second, 1, with_music=1)

    def mrr_and_takes(name, **query):
        return [(cells[3], cells[-1]) for cells in rows(console, study, name, **query).values()]

    nothing = ("–", "0")
    assert mrr_and_takes("memory") == [("0.625", "2"), ("0.750", "2")]
    assert mrr_and_takes("memory", song=second.pk) == [nothing, ("1.000", "1")]
    assert mrr_and_takes("training") == [("0.375", "2"), nothing, ("1.000", "2"), nothing]
    assert mrr_and_takes("familiarity") == [("0.375", "2"), nothing, ("1.000", "1"), ("1.000", "1")]


def test_table_6_shows_that_heights_part_two_songs_of_one_rhythm(console, study):
    notes = random_notes(1)
    mirrored = Notes(notes.onsets, notes.durations, 130 - notes.pitches)
    twins = [make_song("Birthday", notes), make_song("Banner", mirrored)]
    for song in (*twins * 20, study.songs.first()):
        make_task(make_participant(study), song)
    response = console.get(url("pair", study, first=twins[0].pk, second=twins[1].pk))
    rhythm, melody, both = response.context["table"].rows[:3]
    assert 20 < float(rhythm[1]) < 80  # Every take ties, so rhythm alone is at chance.
    assert (melody, both) == (["Melodic contour", "100.0", "40"], ["Both contours", "100.0", "40"])
    assert (
        "two different"
        in console.get(url("pair", study, first=twins[0].pk, second=twins[0].pk)).text
    )


def test_table_6_waits_for_every_batch_and_follows_a_change_of_ground_truth(
    console, study, monkeypatch
):
    monkeypatch.setattr("qbtserver.console.analysis.pairs.BATCH", 2)
    first, second, _ = study.songs.all()
    for song in (first, first, second):
        make_task(make_participant(study), song)

    def ask():
        return console.get(url("pair", study, first=first.pk, second=second.pk))

    assert "2 of 3" in ask().text
    assert ask().context["table"].rows[3] == ["Alignment (default)", "100.0", "3"]
    first.melodies.update(in_use=False)
    first.melodies.create(packed_notes=second.ground_truth().packed_notes)
    assert "2 of 3" in ask().text
    assert ask().context["table"].rows[3] == ["Alignment (default)", "0.0", "3"]


def test_a_table_downloads_with_answers_kept_as_text(console, study):
    make_task(make_participant(study, gender="=1+1"), study.songs.first())
    content = console.get(url("analysis", study, csv="participants")).content
    assert ["Gender", "'=1+1 1", "1"] in csv.reader(io.StringIO(content.decode("utf-8-sig")))


def test_figure_3_draws_the_quartiles_normalised_under_the_ground_truth(study):
    song = study.songs.first()
    for level in range(5):
        taps = {"tap_data": [2, 3, 6], "tap_y_data": [100, 100 + 25 * level, 200]}
        make_task(make_participant(study, instrument_training=level), song, with_music=1, **taps)
    make_task(make_participant(study, instrument_training=5), song)
    highest, lowest = figures.contours(study.tasks.order_by("pk"), song.ground_truth().notes).axes
    assert [line[1].tolist() for line in highest.collections[0].get_segments()] == [
        [0.25, 0.75],
        [0.25, 1],
    ]
    assert [line[1].tolist() for line in lowest.collections[0].get_segments()] == [
        [0.25, 0],
        [0.25, 0.25],
    ]
    assert len(highest.lines[0].get_xdata()) == len(song.ground_truth().notes)


def test_figure_4_draws_absolute_and_normalised_times(study):
    make_task(make_participant(study), study.songs.first(), tap_data=[2, 3, 6])
    absolute, normalised = figures.timing(study.tasks.all(), None).axes
    np.testing.assert_allclose(absolute.lines[0].get_xdata(), [0, 1, 4])
    np.testing.assert_allclose(normalised.lines[0].get_xdata(), [0, 0.25, 1])


@pytest.mark.parametrize(
    ("name", "file_format", "start"),
    [("contours", "svg", b"<?xml"), ("contours", "pdf", b"%PDF"), ("timing", "png", b"\x89PNG")],
)
@pytest.mark.parametrize("taps", [{"tap_data": []}, {"tap_data": [1, 1, 1]}])
def test_figures_download_even_without_usable_takes(console, study, name, file_format, start, taps):
    song = make_song('月亮 $\\frac$ "x"')
    make_task(make_participant(study), song, **taps)
    assert console.get(url("figure", study, song, name, file_format)).content.startswith(start)


@pytest.mark.parametrize("name", figures.FIGURES)
def test_a_crowded_figure_holds_its_takes_as_an_image(console, study, name, monkeypatch):
    song = study.songs.first()
    make_task(make_participant(study), song)
    assert "<image" not in console.get(url("figure", study, song, name, "svg")).text
    monkeypatch.setattr(figures, "MAX_VECTOR_TAPS", 10)
    assert "<image" in console.get(url("figure", study, song, name, "svg")).text
