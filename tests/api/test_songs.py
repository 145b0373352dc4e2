from tests.factories import (
    account_client,
    make_account,
    make_participant,
    make_song,
    make_study,
    participant_client,
)

URL = "/api/v1/songs"


def titles(account, **filters):
    songs = account_client(account).get(URL, filters).json()["results"]
    return [song["song_title"] for song in songs]


def test_a_private_song_is_seen_by_its_owner_and_its_studys_analysts(db):
    owner, analyst, outsider = map(make_account, ["owner", "analyst", "outsider"])
    public, private = make_song("Public"), make_song("Private", owner=owner, published=False)
    make_study("secret", [public, private], owner).analysts.add(analyst)

    assert titles(owner) == titles(analyst, study="secret") == ["Public", "Private"]
    assert titles(outsider) == ["Public"]
    assert titles(outsider, study="secret") == []


def test_participants_and_strangers_cannot_list_songs(db, client):
    assert participant_client(make_participant(make_study())).get(URL).status_code == 403
    assert client.get(URL).status_code == 401
