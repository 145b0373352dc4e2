import pytest

from retrieval import scorer
from retrieval.models import Score
from retrieval.scorer import Scorer
from tests.factories import (
    make_participant,
    make_song,
    make_study,
    make_task,
    random_notes,
    task_body,
)
from tests.servers import wait_until


@pytest.fixture
def study(db):
    return make_study()


@pytest.fixture
def song(study):
    return study.songs.first()


def scored(task):
    Scorer().catch_up()
    return Score.objects.get(task=task)


def test_a_task_is_ranked_among_its_studys_songs_alone(study, song):
    make_song("The same tune, in no study", song.ground_truth().notes)
    score = scored(make_task(make_participant(study), song))
    assert (score.rank, score.ties, score.candidates) == (1, 0, 3)
    assert (score.rhythm_rank, score.melody_rank, score.both_rank) == (1, 1, 1)


def test_tapping_another_song_does_not_rank_first(study, song):
    other_tune = task_body(study.songs.last())["tap_data"]
    score = scored(make_task(make_participant(study), song, tap_data=other_tune))
    assert score.rank > 1
    assert score.melody_rank is None


def test_contours_compare_a_take_with_the_openings_of_whole_songs(db):
    songs = [make_song(notes=random_notes(count, count)) for count in (80, 100, 200)]
    opening = task_body(songs[-1])["tap_data"][:25]
    task = make_task(make_participant(make_study(songs=songs)), songs[-1], tap_data=opening)
    assert scored(task).rhythm_rank == 1


def test_a_tie_is_not_resolved_in_the_right_songs_favour(study, song):
    study.songs.add(make_song("Twin", song.ground_truth().notes))
    score = scored(make_task(make_participant(study), song))
    assert (score.rank, score.ties) == (2, 1)


def test_one_tap_ranks_last_and_no_taps_get_no_score(study, song):
    make_task(make_participant(study), song, tap_data=[])
    assert scored(make_task(make_participant(study), song, tap_data=[1])).rank == 3
    assert Score.objects.count() == 1


def test_a_song_without_ground_truth_has_no_rank(study, song):
    task = make_task(make_participant(study), song)
    song.melodies.all().delete()
    assert scored(task).rank is None


def test_a_song_that_left_the_study_is_still_its_tasks_candidate(study, song):
    task = make_task(make_participant(study), song)
    study.songs.remove(song)
    assert (scored(task).rank, scored(task).candidates) == (1, 3)


def test_a_running_scorer_rescores_when_the_study_changes(study, song):
    task = make_task(make_participant(study), song)
    running = Scorer()
    running.catch_up()

    study.songs.add(make_song())
    running.catch_up()

    assert Score.objects.get(task=task).candidates == 4


def test_lost_and_outdated_scores_come_back(study, song, monkeypatch):
    for name, small in [("BATCH", 2), ("SWEEP_WINDOW", 3), ("LATE_COMMIT_WINDOW", 1)]:
        monkeypatch.setattr(scorer, name, small)
    tasks = [make_task(make_participant(study), song) for _ in range(8)]
    Scorer().catch_up()
    Score.objects.filter(task__in=tasks[:5]).delete()
    Score.objects.update(matcher_version="old", rank=3)

    Scorer().catch_up()

    assert list(Score.objects.values_list("rank", flat=True)) == [1] * 8


def test_the_server_scores_tasks_by_itself(server):
    study = make_study()
    task = make_task(make_participant(study), study.songs.first())
    assert wait_until(Score.objects.filter(task=task).first).rank == 1
