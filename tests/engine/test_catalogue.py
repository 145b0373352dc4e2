import subprocess
import sys

import numpy as np
import pytest

from retrieval.engine import (
    Catalogue,
    CatalogueFileError,
    EngineError,
    Melody,
    Reference,
    get_matcher,
)
from retrieval.engine.catalogue import DERIVED
from tests.engine.tunes import references, tapped, tune


@pytest.fixture
def saved(tmp_path):
    Catalogue.build(references(5)).save(tmp_path / "index", stamp="seven")
    return tmp_path / "index"


def test_a_saved_catalogue_gives_the_same_answers(saved):
    opened, taps = Catalogue.open(saved), tapped(tune(3))
    built = Catalogue.build(references(5))
    assert opened.stamp == "seven"
    assert get_matcher().match(opened, taps).top() == get_matcher().match(built, taps).top()


def test_an_open_catalogue_outlives_its_replacement(saved):
    opened = Catalogue.open(saved)
    Catalogue.build([]).save(saved)
    assert len(Catalogue.open(saved)) == 0
    assert get_matcher().match(opened, tapped(tune(3))).top(1)[0].song == 3
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: bytes(4),
        lambda data: data[:-64],
        lambda data: data[:3000] + bytes([data[3000] ^ 1]) + data[3001:],
    ],
    ids=["empty", "zeros", "cut short", "one bit"],
)
def test_a_damaged_file_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(CatalogueFileError):
        Catalogue.open(saved)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(CatalogueFileError, match="cannot be opened"):
        Catalogue.open(tmp_path / "index")


def test_a_file_from_another_version_is_refused(saved, monkeypatch):
    monkeypatch.setitem(DERIVED, "taps", (DERIVED["taps"][0], -1))
    with pytest.raises(CatalogueFileError, match="another version"):
        Catalogue.open(saved)


@pytest.mark.parametrize("onsets", [[0, 2, 1], [0, np.nan], [np.inf], [1.8e9, 1.8e9 + 1]])
def test_bad_onsets_are_refused_with_their_song(onsets):
    with pytest.raises(EngineError, match="song 9"):
        Catalogue.build([*references(2), Reference(9, Melody(onsets)), Reference(10, tune(1))])


def test_a_take_without_ground_truth_is_left_out():
    catalogue = Catalogue.build([*references(2), Reference(9, tune(9), crowd=True)])
    assert catalogue.songs.tolist() == [0, 1]


def test_importing_the_engine_loads_neither_numba_nor_django():
    code = (
        "import sys, retrieval.corpus; sys.exit('numba' in sys.modules or 'django' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
