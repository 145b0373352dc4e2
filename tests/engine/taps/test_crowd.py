import numpy as np

from retrieval.engine import Catalogue, Melody, Taps, get_matcher
from retrieval.engine.taps.crowd import Take, choose_takes
from tests.engine.tunes import references, tapped, tune

CATALOGUE = Catalogue.build(references(30))
REMEMBERED = tune(500)  # How everybody has song 7, which is nothing like its ground truth.


def takes_of(melody, owners, song=7):
    return [Take(song, tapped(melody, seed=k), owner, key=k) for k, owner in enumerate(owners)]


def chosen_keys(takes):
    return [reference.key for reference in choose_takes(CATALOGUE, takes)]


def test_a_song_gets_five_takes_at_most_and_one_from_each_person():
    assert chosen_keys(takes_of(tune(7), "aabcdefg")) == [0, 2, 3, 4, 5]


def test_people_who_agree_teach_the_search_their_version():
    chosen = choose_takes(CATALOGUE, takes_of(REMEMBERED, "abc"))
    taught, taps = Catalogue.build(references(30) + chosen), tapped(REMEMBERED, seed=9)
    hit = get_matcher().match(taught, taps, limit=1).top(1)[0]
    assert (hit.song, hit.key) == (7, 1007)
    untaught = get_matcher().match(taught, taps, crowd=False)
    assert untaught.top() == get_matcher().match(CATALOGUE, taps).top()


def test_nobody_can_back_their_own_take():
    assert chosen_keys(takes_of(REMEMBERED, "aaa")) == []


def test_takes_of_another_song_are_refused_however_many_agree():
    assert chosen_keys(takes_of(tune(8), "abcde")) == []


def test_junk_is_refused():
    random = np.random.default_rng(0)
    mashing = [Take(7, Taps(np.cumsum(random.exponential(0.4, 25))), k) for k in range(10)]
    steady = takes_of(Melody(np.arange(30) * 0.4), "abc")
    assert chosen_keys([*mashing, *steady, Take(7, tapped(tune(7), stop=5), "brief")]) == []


def test_takes_of_a_song_outside_the_catalogue_are_ignored():
    assert chosen_keys(takes_of(tune(99), "abc", song=99)) == []
