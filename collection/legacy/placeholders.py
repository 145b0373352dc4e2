"""The rows that a record names, without ever reaching into another study.

User ids and titles are unique across the server. Where another study holds the one that a record
names, this study gets a row of its own under a suffix.
"""

import re

from collection.legacy.song_list import ascii_title
from collection.models import Participant, Song, Study
from collection.records.names import titles, user_ids
from collection.studies.erasing import was_erased


def participant_for(study: Study, user_id: str) -> Participant | None:
    """A new one has no answers yet. None if they were erased, for a replay must restore nothing."""
    for candidate in user_ids(user_id):
        if was_erased(study, candidate):
            return None
        participant, _ = Participant.objects.get_or_create(
            user_id=candidate, defaults={"study": study}
        )
        # Only their own token may write for someone who enrolled in a browser.
        if participant.study_id == study.pk and not hasattr(participant, "enrolment"):
            return participant
    raise AssertionError("The ids never run out.")


def song_for(study: Study, title: str) -> Song:
    """The study's song of this title, or a published one, or else a private placeholder."""
    if song := _listed(study, title):
        return song
    for candidate in titles(title):
        song, created = Song.objects.get_or_create(
            song_title=candidate, defaults={"owner": study.owners.order_by("pk").first()}
        )
        is_ours = song.tasks.filter(study=study).exists()
        if candidate == title and (is_ours or song.published):
            return song
        if created or (is_ours and not song.melodies.exists()):
            return song
    raise AssertionError("The titles never run out.")


def _listed(study: Study, title: str) -> Song | None:
    if song := study.songs.filter(song_title=title).first():
        return song
    numbered = re.search(r"#(\d{1,15})\Z", title, re.ASCII)
    song = study.songs.filter(pk=numbered[1]).first() if numbered else None
    return song if song and ascii_title(song) == title else None
