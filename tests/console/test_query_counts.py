from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.console import add_survey, pages, rest_lists
from benchmarks.seeding import seed_studies
from qbtserver.console.models import AuditEntry
from tests.factories import make_participant, make_song, make_study, make_task, participant_token

MOST_QUERIES = 20


def grow(study, people):
    """More of everything that a page lists."""
    for _ in range(people):
        person = make_participant(study)
        participant_token(person)
        song = make_song(lyrics="La la")
        study.songs.add(song)
        study.survey.songs.add(song)
        make_study(f"other-{person.pk}")
        AuditEntry.record(AuditEntry.Action.EXPORT, None, study, "csv")
        for each in study.songs.order_by("pk")[: people + 1]:
            make_task(person, each)


def query_counts(client):
    counts = {}
    for name, page in (pages() | rest_lists()).items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200, name
        counts[name] = len(queries)
    return counts


def test_no_page_makes_more_queries_as_a_study_grows(admin_console):
    study = seed_studies(10)
    add_survey()
    grow(study, 1)
    small = query_counts(admin_console)
    grow(study, 8)
    assert query_counts(admin_console) == small
    assert max(small.values()) <= MOST_QUERIES
