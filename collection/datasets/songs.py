"""A data set's songs: which are here already, and what the others will be called."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Q

from collection.bulk import add_songs, batches
from collection.datasets.dataset import Dataset, Record
from collection.datasets.inserting import Inserter, id_of
from collection.datasets.notes import read_notes
from collection.datasets.report import Report
from collection.datasets.studies import Studies
from collection.formats import FormatError
from collection.formats.song_list import OTHER_SECTION, SECTIONS, parse_time
from collection.models import Melody, Revision, Song, Study
from collection.records.names import read_title, titles
from collection.records.values import Remarks, read_columns
from collection.song_import.entries import tidy

BATCH = 500
DESCRIPTION = ("filename", "artist", "year", "start_time", "end_time", "song_section")
RAILS_DATE = re.compile(r"\A2000-01-01[ T]")  # Rails stores a time of day with this date.


@dataclass
class Incoming:
    song: Song
    melodies: list[Melody] = field(default_factory=list)
    stored: Song | None = None


class Songs:
    """Keyed by the data set's own titles. Nothing is written until `save`."""

    def __init__(self, dataset: Dataset, studies: Studies, report: Report) -> None:
        self._dataset, self._studies, self._report = dataset, studies, report
        self._incoming: dict[str, Incoming] = {}
        self._given_out: set[str] = set()
        melodies = defaultdict(list)
        for record in dataset.records("melodies"):
            melodies[record.fields.get("song_title")].append(_melody(record))
        for record in dataset.records("songs"):
            remarks = Remarks()
            song = _song(record, remarks)
            song.song_title = self._tidy(song.song_title)
            incoming = Incoming(song, melodies[song.song_title])
            first = self._incoming.setdefault(song.song_title, incoming).song
            if any(getattr(first, name) != getattr(song, name) for name in DESCRIPTION):
                remarks.losses.append("An earlier row has this title.")
            report.review(record, remarks)
        for batch in batches(self._incoming.values(), BATCH):
            self._place(batch)
        self._spellings = {_as_read(title): title for title in self._incoming}

    def title_here(self, title: str) -> str:
        """A title that the songs table lacks gets a private placeholder."""
        if title not in self._incoming:
            title = self._tidy(title)
        if title not in self._incoming:
            title = self._spellings.get(_as_read(title), title)
        if title not in self._incoming:
            self._incoming[title] = Incoming(Song(song_title=title))
            self._place([self._incoming[title]])
            if not self._incoming[title].stored:
                self._report.note(f"“{title}” is not among the songs, so gets a placeholder.")
        return self._incoming[title].song.song_title

    def save(self) -> None:
        new = [each for each in self._incoming.values() if not each.stored]
        Inserter(Song).insert([each.song for each in new])
        for each in new:
            for melody in each.melodies:
                melody.song = each.song
        Melody.objects.bulk_create(melody for each in new for melody in each.melodies)
        for each in self._incoming.values():
            if each.stored and each.stored.owner_id is None:
                _fill_blanks(each.stored, each.song)
        if new:
            Revision.advance(Revision.SONGS)
        self._report.new["songs"] = len(new)
        self._report.already_here["songs"] = len(self._incoming) - len(new)
        self._list_in_new_studies()

    def _tidy(self, title: str) -> str:
        """As `import_songs` would spell it, so that a song and its ground truth meet."""
        return title if self._dataset.is_ours else tidy(title) or title

    def _list_in_new_studies(self) -> None:
        """A study that was here keeps its songs, as people may be taking it."""
        rows = {title: each.stored or each.song for title, each in self._incoming.items()}
        listed = defaultdict(list)
        for record in self._dataset.records("study_songs"):
            study = self._studies.by_key.get(record.fields["study"])
            if study and (song := rows.get(record.fields.get("song_title") or "")):
                listed[study.slug].append(song)
        is_listed = self._dataset.has("study_songs", "song_title")
        for study in self._studies.new:
            songs = listed[study.slug] if is_listed else rows.values()
            add_songs(study, (song.pk for song in songs))

    def _place(self, batch: list[Incoming]) -> None:
        wanted = [incoming.song.song_title for incoming in batch]
        stored = Song.objects.prefetch_related("melodies").in_bulk(wanted, field_name="song_title")
        for incoming in batch:
            self._give_title(incoming, stored.get(incoming.song.song_title))

    def _give_title(self, incoming: Incoming, namesake: Song | None) -> None:
        wanted = incoming.song.song_title
        for title in titles(wanted):
            if title in self._given_out or (title != wanted and title in self._incoming):
                continue
            stored = namesake if title == wanted else Song.objects.filter(song_title=title).first()
            if stored is None or self._is_the_same(stored, incoming, exactly=title != wanted):
                break
        incoming.stored, incoming.song.song_title = stored, title
        self._given_out.add(title)
        if title != wanted and not stored:
            self._report.note(f"“{wanted}” is taken, so this song is “{title}”.")

    def _is_the_same(self, stored: Song, incoming: Incoming, *, exactly: bool) -> bool:
        tune = {bytes(melody.packed_notes) for melody in incoming.melodies}
        same_tune = tune == {bytes(melody.packed_notes) for melody in stored.melodies.all()}
        artists = {stored.artist.casefold(), incoming.song.artist.casefold()} - {""}
        if (tune and not same_tune) or (len(artists) > 1 and not tune):
            return False
        if stored.published and (same_tune or not exactly):
            return True
        uses = Q(pk__in=stored.studies.all()) | Q(pk__in=stored.tasks.values("study"))
        using = set(Study.objects.filter(uses))
        if using & set(self._studies.existing):
            return True
        # Anything else is someone's, unless an earlier import left it unused.
        return same_tune and not using and stored.owner_id is None


def _as_read(title: str) -> str:
    """The same for titles that differ only in case, spacing or how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", title).casefold().split())


def _song(record: Record, remarks: Remarks) -> Song:
    fields = {"song_title": record.fields.get("title"), **record.fields}
    for name in ("start_time", "end_time"):
        fields[name] = _in_seconds(fields.get(name))
    section = " ".join((fields.get("song_section") or "").casefold().split())
    fields["song_section"] = SECTIONS.get(section, OTHER_SECTION)
    columns = read_columns(Song, (*DESCRIPTION, "lyrics", "published"), fields, remarks)
    columns.setdefault("published", True)
    return Song(pk=id_of(record), song_title=read_title(fields, remarks), **columns)


def _in_seconds(time: str | None) -> str | None:
    try:
        return str(parse_time(RAILS_DATE.sub("", time))) if time and ":" in time else time
    except FormatError:
        return time  # To be reported as not a number.


def _melody(record: Record) -> Melody:
    remarks = Remarks()
    columns = read_columns(Melody, ("position", "label", "in_use"), record.fields, remarks)
    try:
        notes = read_notes(record.fields)
    except ValueError as error:
        raise FormatError(f"{record}: {error}") from error
    if remarks or notes is None:
        raise FormatError(f"{record}: {remarks or 'It has no onsets.'}")
    return Melody(packed_notes=notes.to_bytes(), **columns)


def _fill_blanks(stored: Song, given: Song) -> None:
    """A song that came from a bare MIDI file learns its artist and year."""
    blanks = [name for name in DESCRIPTION if getattr(stored, name) in ("", None)]
    filled = [name for name in blanks if getattr(given, name) not in ("", None)]
    for name in filled:
        setattr(stored, name, getattr(given, name))
    stored.save(update_fields=filled)
