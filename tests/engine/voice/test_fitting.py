import pytest

from collection.formats.pv import read_pitch
from retrieval.corpus import load_corpus
from retrieval.engine import EngineError, get_matcher
from retrieval.engine.evaluation import Query, find_places, mean_reciprocal_rank
from retrieval.engine.voice import Hum
from retrieval.engine.voice.fitting import fit
from retrieval.engine.voice.matcher import HumMatcher
from retrieval.engine.voice.model import VoiceModel
from retrieval.engine.voice.vocalsearch import WIDEST
from tests.corpora import corpus
from tests.engine.voice.singers import catalogue_of, sing, tune

TUNES = [tune(seed) for seed in range(100)]
CATALOGUE = catalogue_of(TUNES)


def queries(songs, sloppiness):
    return [Query(sing(TUNES[n], n % 30, 10, sloppiness=sloppiness, seed=n), n) for n in songs]


def test_a_fitted_model_finds_other_songs_as_well_as_the_default_and_survives_saving(tmp_path):
    model = fit([(CATALOGUE, queries(range(60), 1.5))])
    model.save(tmp_path / "model.json")
    matcher = HumMatcher(VoiceModel.load(tmp_path / "model.json"))

    assert matcher.model == model
    assert matcher.version != get_matcher("hum").version
    fitted, default = (
        mean_reciprocal_rank(find_places(each, CATALOGUE, queries(range(60, 100), 1.5)))
        for each in (matcher, get_matcher("hum"))
    )
    assert fitted > default - 0.05


def test_a_wrong_semitone_costs_less_after_learning_from_sloppy_singers():
    careful, sloppy = (
        fit([(CATALOGUE, queries(range(30), sloppiness))]).vocalsearch["interval_error"][WIDEST + 1]
        for sloppiness in (0.2, 1.5)
    )
    assert sloppy < careful - 1


def test_silent_queries_teach_nothing():
    with pytest.raises(EngineError, match="at least 20 queries of 5 songs"):
        fit([(CATALOGUE, [Query(Hum([0] * 100), 0)])])


def test_real_singers_are_found_among_the_distractors():
    folder = corpus("mir-qbsh")
    real = load_corpus(
        [folder / "songs", corpus("distractors")],
        folder / "queries.list",
        load_query=lambda listed: Hum(read_pitch(listed.path)),
    )
    places = find_places(get_matcher("hum"), real.catalogue, real.queries[::20])
    assert mean_reciprocal_rank(places) > 0.93
