import pytest

from collection.formats import FormatError, parse_parts

CONVERTED = "NoteOn Events:\n1.0,60,90\n1.5,62,80\nNoteOff Events:\n1.25,60,0\n2.5,62,0\n"


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("60,1.0,1.25\n62,1.5,2.5\n", ".csv"),
        ("My song\n\n62;1,5;2,5\r\n;;\r\n60;1;1,25\r\n", ".csv"),
        ("Velocity,Note-on (s),Note-off (s),Pitch\n90,1,1.25,60\n80,1.5,2.5,62", ".CSV"),
        ("n\tfrom\tto\n60\t1\t1.25\n62\t1.5\t2.5", ".tsv"),
        (CONVERTED, ".txt"),
    ],
)
def test_every_form_gives_the_same_notes(text, suffix):
    [(_, notes, _)] = parse_parts(text.encode(), suffix)
    assert notes.onsets.tolist() == [0, 0.5]
    assert notes.durations.tolist() == [0.25, 1]
    assert notes.pitches.tolist() == [60, 62]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("60,0,1\n62,1", "Row 2: .* three numbers"),
        ("60,0\n62,1,2", "Row 1: .* three numbers"),
        ("0.5,1,60", "0.5 is not a MIDI note number"),
        ("60,2,1", "ends at 1, before it starts at 2"),
        ("60,0,400\n62,500,900", "must be seconds"),
        ("note,on,off\n", "no notes"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        parse_parts(text.encode(), ".csv")
