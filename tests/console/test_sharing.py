from collection.models import Song
from qbtserver.console.models import AuditEntry
from tests.console.pages import signed_in_client, url
from tests.factories import make_account, make_participant, make_song, make_study, make_task


def test_a_colleagues_role_decides_what_they_can_open(console, study):
    colleague = signed_in_client(make_account("ada"))

    def statuses():
        return [colleague.get(url(name, study)).status_code for name in ("analysis", "settings")]

    assert statuses() == [404, 404]
    console.post(url("sharing", study), {"name": "Ada", "role": "analyst"})
    assert statuses() == [200, 403]
    console.post(url("sharing", study), {"name": "ada", "role": "owner"})
    assert statuses() == [200, 200]
    console.post(url("unshare", study), {"name": "ada"})
    assert statuses() == [404, 404]
    assert "Pilot" not in colleague.get(url("home")).text
    assert study.audit_entries.filter(action="share").count() == 3


def test_the_last_owner_cannot_leave(console, study, owner):
    console.post(url("unshare", study), {"name": "owner"})
    console.post(url("sharing", study), {"name": "owner", "role": "analyst"})
    assert list(study.owners.all()) == [owner]


def test_another_studys_rows_cannot_be_reached_through_ones_own(console, study):
    other = make_study("other", songs=[make_song(published=False)])
    person = make_participant(other)
    task = make_task(person, other.songs.get())
    pages = [url(name, study, task) for name in ("take", "take-sound")]
    pages += [url("participant", study, person), url("analysis", study, song=task.song.pk)]
    pages += [url("figure", study, task.song, "timing", "svg"), url("song-sound", task.song)]
    actions = [url("exclude", study, task), url("erase", study, person)]
    assert {console.get(page).status_code for page in pages} == {404}
    assert {console.post(action).status_code for action in actions} == {404}


def test_an_analyst_cannot_take_a_private_song_into_their_own_study(analyst_console, study, owner):
    private = make_song(published=False, owner=owner)
    study.songs.add(private)
    theirs = make_study("theirs", songs=[], owner=study.analysts.get())
    assert analyst_console.get(url("song", private)).status_code == 200
    analyst_console.post(url("pick", theirs), {"songs": [private.pk]})
    assert not theirs.songs.exists()


def test_adding_or_publishing_all_leaves_out_bare_titles(admin_console, study, owner):
    bare = Song.objects.create(song_title="Typed by a participant")
    from_command_line = make_song(published=False)
    make_song(owner=owner, published=False)
    admin_console.post(url("pick", study), {"every": "true"})
    assert set(study.songs.filter(published=False)) == {from_command_line}
    admin_console.post(url("songs"), {"every": "true", "publish": ""})
    assert list(Song.objects.filter(published=False)) == [bare]


def test_an_export_appears_in_the_studys_log_and_the_servers(
    console, analyst_console, admin_console, study
):
    analyst_console.get("/api/v1/studies/pilot/exports/csv")
    entry = AuditEntry.objects.get()
    assert (entry.account_name, entry.action) == ("analyst", "export")
    assert list(console.get(url("sharing", study)).context["page"]) == [entry]
    assert list(admin_console.get(url("log")).context["page"]) == [entry]
