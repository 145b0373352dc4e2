"""One round of each fault. `python -m benchmarks.faults` runs many."""

from benchmarks import faults
from benchmarks.load_client import Tally
from benchmarks.load_stage import audit, crowd, drive, study_server
from tests.factories import make_participant, make_song, make_study, make_task


def assert_all_there(outcome, *, despite):
    acknowledged, lost, doubled, unscored = outcome.audit
    assert acknowledged > faults.UPLOADS_BETWEEN_FAULTS
    assert (lost, doubled, unscored) == (0, 0, 0)
    assert outcome.failures.keys() == {despite}


def test_killing_the_workers_and_the_server_loses_no_acknowledged_task(tmp_path):
    assert_all_there(faults.kills(tmp_path, 1), despite="no connection")


def test_a_database_crash_is_a_503_from_which_the_server_recovers(tmp_path, postgres):
    assert_all_there(faults.database_crashes(tmp_path, 1, postgres), despite="status 503")


def test_a_crowd_that_joins_a_new_study_at_once_meets_no_error(tmp_path, postgres):
    tally = Tally()
    with study_server(tmp_path, DATABASE_URL=postgres.new_database()) as server:
        people = drive(crowd(12, [server.port], tally))
    assert all(person.trials for person in people)
    assert not tally.failures


def test_a_full_disk_is_a_503_from_which_the_server_recovers(tmp_path):
    assert_all_there(faults.full_disks(tmp_path / "disk", 1), despite="status 503")


def test_the_audit_notices_lost_altered_and_doubled_tasks(server):
    song = make_song()
    participant = make_participant(make_study(songs=[song]))
    first, second = (make_task(participant, song) for _ in range(2))
    acknowledged = {first.upload_id: first.tap_data, second.upload_id: [0.5], "gone": [0.5]}
    result = audit(server, Tally(acknowledged=acknowledged))
    assert (result.lost, result.doubled) == (2, 1)
