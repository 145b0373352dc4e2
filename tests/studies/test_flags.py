import pytest

from collection.studies.watching import flag_counts
from collection.tasks.flags import explain
from tests.factories import make_participant, make_study, make_task

pytestmark = pytest.mark.django_db

HUMAN = [0, 0.41, 0.79, 1.22, 1.6, 2.03, 2.41, 2.8]
CONTOUR = [50, 80, 120, 90, 200, 160, 60, 50]


def tap(study, **fields):
    return make_task(make_participant(study), study.songs.first(), **{"tap_data": HUMAN} | fields)


@pytest.mark.parametrize(
    ("fields", "labels"),
    [
        ({"tap_y_data": CONTOUR, "clock_step_ms": 1}, []),
        ({"tap_data": []}, []),
        ({"tap_data": [0, 1]}, ["Very few taps"]),
        ({"tap_data": [i * 0.4 + i % 2 * 0.001 for i in range(8)]}, ["Machine-regular"]),
        ({"tap_y_data": [100, 110] * 4, "pad_height": 400}, ["Flat height"]),
        ({"tap_y_data": [10, 20] * 4, "pad_height": 40}, []),
        ({"interruptions": ["hidden"], "clock_step_ms": 16.7}, ["Interrupted", "Coarse clock"]),
    ],
)
def test_a_take_earns_the_flags_that_fit_it_and_stays_in_results(fields, labels):
    study = make_study()
    tap(study, **fields)
    assert [flag.label for flag in explain(study.tasks.in_results().get())] == labels


def test_a_copy_is_flagged_wherever_it_starts_but_only_within_its_study():
    study = make_study()
    assert tap(study).flags == ""
    assert tap(study, tap_data=[time + 17.3 for time in HUMAN]).flags == "copy"
    assert tap(study, tap_data=[*HUMAN[:-1], 2.81]).flags == ""
    assert tap(make_study("other")).flags == ""
    assert flag_counts(study) == {"copy": 1}
