import numpy as np
import pytest

from retrieval.engine import EngineError
from retrieval.engine.voice import Hum, transcribe


@pytest.mark.parametrize(
    ("pitch", "hop", "cause"),
    [
        ([220, 246.9], 0.032, "not hertz"),
        ([-1], 0.032, "MIDI note numbers"),
        ([np.inf], 0.032, "MIDI note numbers"),
        (["la"], 0.032, "list of numbers"),
        ([[60, 62]], 0.032, "flat list"),
        ([60], 32, "hop must be between"),
        ([60], np.nan, "hop must be between"),
        ([60] * 3000, 0.25, "longer than the limit"),
    ],
)
def test_a_wrong_track_is_refused_with_its_cause(pitch, hop, cause):
    with pytest.raises(EngineError, match=cause):
        Hum(pitch, hop)


@pytest.mark.parametrize("hop", [0.001, 0.01, 0.032, 0.1, 0.25])
def test_the_transcription_does_not_depend_on_the_hop(hop):
    seconds = (np.arange(round(3 / hop)) * hop + 1e-9).astype(int)
    notes = transcribe(Hum(np.array([60, np.nan, 64.5])[seconds], hop))

    assert notes.pitches.tolist() == [60, 64.5]
    assert notes.onsets == pytest.approx([0, 2], abs=0.04)
    assert notes.durations == pytest.approx([1, 1], abs=0.04)


def test_legato_notes_are_split_where_the_pitch_moves_but_not_by_vibrato():
    pitch = np.repeat([60, 62, 61, 67], [20, 10, 30, 40]) + 0.4 * np.sin(np.arange(100) * 1.1)
    notes = transcribe(Hum(pitch))

    assert notes.pitches == pytest.approx([60, 62, 61, 67], abs=0.25)
    assert notes.onsets == pytest.approx(np.array([0, 20, 30, 60]) * 0.032, abs=0.07)


@pytest.mark.parametrize("pitch", [[], [0] * 50, [0, 60, 0]])
def test_silence_and_clicks_have_no_notes(pitch):
    assert transcribe(Hum(pitch)).onsets.size == 0
