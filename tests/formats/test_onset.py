import numpy as np
import pytest

from collection.formats import FormatError, onset, pv
from collection.formats.query_list import ListedQuery, format_query_list, read_query_list
from tests.factories import write_taps


@pytest.mark.parametrize(
    "data",
    [
        b"100 600.5 1100\n",
        b"100\r\n600.5\r\n\r\n1100\r\n",
        b"\xef\xbb\xbf100\t600.5\t1.1e3",
        b"100, 600.5, 1100,",
        b"100,600.5,1100",
        b"100;600,5;1100",
        "100 600.5 1100".encode("utf-16"),
    ],
)
def test_times_become_seconds_from_the_first_tap_however_they_were_saved(data):
    assert onset.parse_times(data) == pytest.approx([0, 0.5005, 1])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"0 500 400", "backwards, from 500 to 400"),
        (b"0 five", "“five” is not a number"),
        (b"0 inf", "“inf” is not a number"),
        (b"0 nan 9", "Time 2"),
        (b"0 0.5 1.0 2.1", "look like seconds"),
    ],
)
def test_bad_times_are_refused_with_the_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        onset.parse_times(data)


def test_a_take_survives_writing_and_reading_with_its_gaps(tmp_path):
    path = tmp_path / "take.1.onset"
    write_taps(path, [2, 2.5], [2.1, None], [None, None], [10.5, 80])
    assert path.read_text() == "0.000 500.000\n"
    taps = onset.read_taps(path)
    np.testing.assert_allclose(taps.releases, [0.1, np.nan])
    assert (taps.onsets.tolist(), taps.x, taps.y.tolist()) == ([0, 0.5], None, [10.5, 80])


def test_a_side_file_of_another_length_is_refused(tmp_path):
    write_taps(tmp_path / "a.onset", [0, 1], y=[5])
    with pytest.raises(FormatError, match=r"a\.y_onset has 1 values for 2 taps"):
        onset.read_taps(tmp_path / "a.onset")


def test_a_missing_file_is_a_format_error(tmp_path):
    with pytest.raises(FormatError, match="No such file"):
        onset.read_times(tmp_path / "none.onset")


def test_a_pitch_track_is_read_unless_it_is_in_hertz(tmp_path):
    path = tmp_path / "hum.pv"
    path.write_text("0 \n57.25 \n")
    assert pv.read_pitch(path).tolist() == [0, 57.25]
    path.write_text("0\n220\n")
    with pytest.raises(FormatError, match="hertz"):
        pv.read_pitch(path)


def test_query_lists_are_read_in_our_form_and_in_mirexs(tmp_path):
    text = format_query_list([("my taps/1.onset", "My song.mid")])
    (tmp_path / "list").write_text(text + "\nq\\2.onset q/2.y_onset 7.mid\nmy taps/3.onset\n")
    assert read_query_list(tmp_path / "list") == [
        ListedQuery(tmp_path / "my taps/1.onset", "My song.mid"),
        ListedQuery(tmp_path / "q/2.onset", "7.mid", tmp_path / "q/2.y_onset"),
        ListedQuery(tmp_path / "my taps/3.onset", None),
    ]
