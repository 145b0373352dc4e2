from dataclasses import replace

import numpy as np
import pytest

from retrieval.engine import Catalogue, EngineError, Taps
from retrieval.engine.evaluation import Query, find_places, mean_reciprocal_rank
from retrieval.engine.taps.align import Aligner
from retrieval.engine.taps.alignment import Alignment, tap_terms
from retrieval.engine.taps.fitting import fit
from retrieval.engine.taps.gradient import add_gradient
from retrieval.engine.taps.model import TapModel
from retrieval.engine.taps.prior import PRIOR
from retrieval.engine.taps.query import PreparedTaps
from tests.engine.tunes import references, tapped, tune

CATALOGUE = Catalogue.build(references(60))


def skipping_quick_notes(song, seed):
    """A lab whose people never tap the note that follows a quick one."""
    onsets = tapped(tune(song), stop=22, wobble=0.12, seed=seed).onsets
    quick = np.diff(tune(song).onsets[:22], prepend=-1) < 0.3
    return Query(Taps(onsets[~quick]), song)


def test_fitting_learns_a_labs_own_errors():
    taught = [skipping_quick_notes(song, seed) for song in range(30) for seed in range(2)]
    unseen = [skipping_quick_notes(song, seed) for song in range(30, 60) for seed in range(2)]
    before, after = (
        mean_reciprocal_rank(find_places(Aligner(model), CATALOGUE, unseen))
        for model in (PRIOR, fit([(CATALOGUE, taught)]))
    )
    assert after > before + 0.1


def test_too_few_queries_are_refused():
    with pytest.raises(EngineError, match="There are 1, of 1"):
        fit([(CATALOGUE, [Query(tapped(tune(1)), 1), Query(Taps([0, 1]), 2)])])


@pytest.mark.parametrize("part", ["taps", "notes", "edges"])
def test_the_gradient_agrees_with_finite_differences(part):
    taps = PreparedTaps(skipping_quick_notes(3, 0).content)

    def align(model):
        terms = tap_terms(model, taps)
        return terms, Alignment(model, taps, terms, CATALOGUE.derived("taps"), np.array([3]))

    terms, found = align(PRIOR)
    gradient = {name: np.zeros(getattr(PRIOR, name).shape) for name in ("taps", "notes", "edges")}
    features = (taps.block.features, found.block.features, found.block.edges)
    start, path = found.block.starts[0], found.paths[0]
    add_gradient(tuple(gradient.values()), 1.0, path, start, (terms, found.note_terms), features)

    weights = getattr(PRIOR, part)
    nudge = np.random.default_rng(0).normal(0, 2e-4, weights.shape).astype(np.float32)
    up, down = (align(replace(PRIOR, **{part: weights + s * nudge}))[1].costs[0] for s in (1, -1))
    assert (up - down) / 2 == pytest.approx((gradient[part] * nudge).sum(), rel=0.03)


def test_a_saved_model_loads_as_the_same_matcher(tmp_path):
    PRIOR.save(tmp_path / "model.json")
    loaded = Aligner(TapModel.load(tmp_path / "model.json"))
    assert loaded.version == Aligner(PRIOR).version != Aligner().version


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", '{"taps": {"leap": {}}}', '{"taps": {"match": {"gain": {"last": NaN}}}}'],
)
def test_a_file_that_is_no_model_is_refused(tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(EngineError, match="is not a model"):
        TapModel.load(tmp_path / "model.json")
