import numpy as np
import pytest

from retrieval.engine import MAX_TAPS, EngineError, Melody, Taps


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0, 2, 1],), "must not decrease"),
        (([0, np.nan],), "finite"),
        (([0, 1e300],), "finite"),
        ((["a"],), "list of numbers"),
        (([[0, 1]],), "flat list"),
        (([0, 1], [5]), "heights has 1 values"),
        (([0, 1], None, [5]), "releases has 1 values"),
        ((range(MAX_TAPS + 1),), "the most is"),
    ],
)
def test_bad_taps_are_refused_with_the_cause(arguments, cause):
    with pytest.raises(EngineError, match=cause):
        Taps(*arguments)


def test_a_melody_needs_a_pitch_for_each_onset():
    with pytest.raises(EngineError, match="pitches has 1 values"):
        Melody([0, 1], [60])


def test_a_slice_of_taps_keeps_heights_and_missing_values():
    taps = Taps([0, 1, 2], [5, None, 7])[1:]
    np.testing.assert_array_equal(taps.heights, [np.nan, 7])
    assert taps.releases is None
