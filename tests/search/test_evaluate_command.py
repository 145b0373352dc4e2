import json

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from collection.models import VoiceTake
from tests.factories import make_participant, make_study, make_task
from tests.search.commands import qbt
from tests.search.sounds import RATE, hummed


def report(*options):
    return json.loads(qbt("evaluate", "--json", *options))


def test_a_corpus_is_measured_without_a_database(folders, tmp_path):
    options = folders()
    listed = tmp_path / "queries.list"
    listed.write_text(listed.read_text().replace("tune 0", "tune 1"))

    found = report(*options)

    figures = found["matchers"]["align"]
    assert (found["queries"], found["songs"]) == (12, 6)
    assert (figures["top1"], figures["top10"]) == (pytest.approx(10 / 12), 1)
    assert figures["mrr_ci"][0] < figures["mrr"] < figures["mrr_ci"][1]


def test_matchers_are_compared_with_mcnemars_test(folders):
    # These takes have no heights, so the melodic contour ties every song.
    options = [*folders(), "--matcher", "align", "--matcher", "contour-melody"]

    test = report(*options)["mcnemar"][0]

    assert (test["top"], test["only_first"], test["only_second"]) == (1, 12, 0)
    assert test["p_value"] == pytest.approx(2 / 2**12)
    assert "align and contour-melody" in qbt("evaluate", *options)


def test_the_two_song_test_uses_only_those_songs(folders):
    found = report(*folders(), "--pair", "tune 1", "tune 2", "--matcher", "contour-melody")

    assert (found["queries"], found["songs"]) == (4, 2)
    assert found["matchers"]["contour-melody"]["top1"] == 0.5


@pytest.mark.django_db
def test_stored_tasks_count_unless_skipped_or_excluded():
    for slug in ("first", "second"):
        study = make_study(slug)
        participant = make_participant(study)
        tasks = [make_task(participant, song) for song in study.songs.all()]
        make_task(participant, study.songs.first(), tap_data=[])
    tasks[0].excluded = True
    tasks[0].save()

    assert report()["queries"] == 5
    found = report("--study", "second")
    assert (found["queries"], found["songs"], found["matchers"]["align"]["mrr"]) == (2, 3, 1)


@pytest.mark.django_db
def test_sung_tasks_are_evaluated_on_request():
    study = make_study()
    song = study.songs.first()
    VoiceTake.objects.create(
        task=make_task(make_participant(study), song, tap_data=[]),
        file=ContentFile(hummed(song.ground_truth().notes), "take.wav"),
        sample_rate=RATE,
        seconds=8,
    )

    assert report("--sung")["matchers"]["hum"]["mrr"] == 1
    with pytest.raises(CommandError, match="No stored task was tapped"):
        report()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--matcher", "psychic"], "Choose from align"),
        (["--matcher", "hum"], "takes a hum query"),
        (["--matcher", "absent.json"], "no model file"),
        (["--pair", "tune 1", "tune 9"], "tune 9"),
        (["--study", "pilot"], "--study"),
    ],
)
def test_a_mistaken_option_is_explained(folders, options, cause):
    with pytest.raises(CommandError, match=cause):
        qbt("evaluate", *folders(), *options)
