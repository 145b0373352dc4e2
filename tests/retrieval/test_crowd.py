import numpy as np
import pytest

from collection.models import Task
from collection.studies.erasing import erase_participant
from retrieval import crowd, indexer
from retrieval.engine import Taps, get_matcher
from retrieval.engine.taps.crowd import TAKES_PER_SONG
from retrieval.index import current_catalogue, refresh_index
from retrieval.indexer import Indexer
from retrieval.models import Score
from retrieval.scorer import Scorer
from tests.factories import make_participant, make_study, make_task


@pytest.fixture
def study(db):
    return make_study()


@pytest.fixture
def song(study):
    return study.songs.first()


@pytest.fixture
def indexed_takes(monkeypatch):
    """Lets one running indexer settle, and returns the tasks that its index then holds."""
    monkeypatch.setattr(crowd, "SURVEY_EVERY_SECONDS", 0)
    monkeypatch.setattr(crowd, "REST_RATIO", 0)
    monkeypatch.setattr(indexer, "REST_RATIO", 0)
    running = Indexer()

    def settle():
        refresh_index()
        while running.step():
            pass
        catalogue = current_catalogue()
        return catalogue.keys[catalogue.crowd].tolist()

    return settle


def take(study, song, tune=None, **consent):
    onsets = (tune or song).ground_truth().notes.onsets
    unsteady = onsets + np.random.default_rng(Task.objects.count()).normal(0, 0.015, len(onsets))
    participant = make_participant(study, **{"may_reuse": True} | consent)
    return make_task(participant, song, tap_data=(unsteady + 5).tolist())


def test_only_takes_whose_owners_agreed_to_reuse_count(study, song, indexed_takes):
    take(study, song, may_reuse=False)
    take(study, song, preview=True)
    agreed = take(study, song)
    assert indexed_takes() == [agreed.pk]


def test_a_song_keeps_a_bounded_few(study, song, indexed_takes):
    for _ in range(TAKES_PER_SONG + 2):
        take(study, song)
    assert len(indexed_takes()) == TAKES_PER_SONG


def test_mislabelled_takes_cannot_capture_another_song(study, song, indexed_takes):
    other = study.songs.last()
    for _ in range(3):
        take(study, song, tune=other)

    assert indexed_takes() == []
    ranking = get_matcher().match(current_catalogue(), Taps(other.ground_truth().notes.onsets))
    assert ranking.top(1)[0].song == other.pk


def test_excluding_is_reversible_and_erasing_is_not(study, song, indexed_takes):
    task = take(study, song)
    assert indexed_takes() == [task.pk]

    Task.objects.update(excluded=True)
    assert indexed_takes() == []
    Task.objects.update(excluded=False)
    assert indexed_takes() == [task.pk]

    erase_participant(task.user)
    assert not refresh_index().crowd.any()


def test_crowd_takes_never_enter_a_score(study, song, indexed_takes):
    take(study, song)
    Scorer().catch_up()
    before = list(Score.objects.values())
    assert indexed_takes()

    Score.objects.all().delete()
    Scorer().catch_up()

    assert list(Score.objects.values()) == before
