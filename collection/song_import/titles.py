"""Deciding whether a song is here already and, if it is not, what it will be called."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from django.contrib.auth.models import User

from collection.models import Melody, Song

from .plan import DETAILS, Entry, Outcome, Result

Tune = frozenset[bytes]  # All of a song's melodies, whichever are in use.
NO_TUNE: Tune = frozenset()
BLANK = ("", None)


@dataclass(slots=True)
class _Holder:
    """The song that holds a title: a stored one, or an earlier one of this import."""

    title: str
    tune: Tune
    details: tuple[object, ...]  # `DETAILS`, then the recording's checksum.
    song_id: int | None = None
    is_visible: bool = True
    is_own: bool = True


@dataclass(slots=True)
class _Namesakes:
    """The songs that the importer may reuse among `Title`, `Title (2)` and so on."""

    by_tune: dict[Tune, list[_Holder]] = field(default_factory=dict)
    next_number: int = 1


class Titles:
    """Remembers what it has looked up and given out, so use one for one import."""

    def __init__(self, owner: User | None) -> None:
        self._owner = owner
        self._holders: dict[str, _Holder | None] = {}
        self._namesakes: dict[str, _Namesakes] = defaultdict(_Namesakes)

    def place(self, entries: Sequence[Entry]) -> list[Result]:
        self._look_up(entry.title for entry in entries)
        self._look_up(_numbered(entry.title, 2) for entry in entries if self._holders[entry.title])
        return [self._place(entry) for entry in entries]

    def _place(self, entry: Entry) -> Result:
        tune = frozenset(melody.packed_notes for melody in entry.melodies)
        details = (*(getattr(entry, name) for name in DETAILS), entry.audio and entry.audio.sha256)
        title = entry.title
        if self._holders[title]:
            title = self._free_title(entry.title)
            by_tune = self._namesakes[entry.title].by_tune
            alike = by_tune.get(tune, []) if tune else chain(*by_tune.values())
            for holder in alike:
                if _adds_nothing(details, holder.details):
                    return Result(entry, holder.title, Outcome.UNCHANGED, holder.song_id)
            for holder in by_tune.get(NO_TUNE, []):
                if holder.is_own and _agree(details, holder.details):
                    self._complete(holder, by_tune, tune, details)
                    return Result(entry, holder.title, Outcome.COMPLETED, holder.song_id)
        self._holders[title] = _Holder(title, tune, details)
        return Result(entry, title, Outcome.NEW if title == entry.title else Outcome.RETITLED)

    def _free_title(self, title: str) -> str:
        """The first title of the series that nothing holds. The holders before it are noted."""
        namesakes = self._namesakes[title]
        while True:
            numbered = _numbered(title, namesakes.next_number)
            self._look_up([numbered])
            holder = self._holders[numbered]
            if holder is None:
                return numbered
            if holder.is_visible:
                namesakes.by_tune.setdefault(holder.tune, []).append(holder)
            namesakes.next_number += 1

    @staticmethod
    def _complete(
        holder: _Holder, by_tune: dict[Tune, list[_Holder]], tune: Tune, details: tuple[object, ...]
    ) -> None:
        by_tune[NO_TUNE].remove(holder)
        by_tune.setdefault(tune, []).append(holder)
        holder.tune = tune
        holder.details = tuple(
            new if old in BLANK else old for new, old in zip(details, holder.details, strict=True)
        )

    def _look_up(self, titles: Iterable[str]) -> None:
        unknown = {title for title in titles if title not in self._holders}
        if not unknown:
            return
        self._holders.update(dict.fromkeys(unknown))
        songs = list(
            Song.objects.filter(song_title__in=unknown).values_list(
                "pk", "song_title", "owner", "published", *DETAILS, "recording__sha256"
            )
        )
        melodies = defaultdict(list)
        stored = Melody.objects.filter(song__in=[song[0] for song in songs])
        for song_id, packed_notes in stored.values_list("song", "packed_notes"):
            melodies[song_id].append(bytes(packed_notes))
        for song_id, title, owner_id, published, *details in songs:
            is_own = self._owns(owner_id)
            tune = frozenset(melodies[song_id])
            self._holders[title] = _Holder(
                title, tune, tuple(details), song_id, is_own or published, is_own
            )

    def _owns(self, owner_id: int | None) -> bool:
        """Songs without an owner are the command line's, and the server's administrators'."""
        if self._owner is None:
            return owner_id is None
        return owner_id == self._owner.pk or (owner_id is None and self._owner.is_superuser)


def _numbered(title: str, number: int) -> str:
    return title if number == 1 else f"{title} ({number})"


def _adds_nothing(new: tuple[object, ...], old: tuple[object, ...]) -> bool:
    return all(ours in BLANK or ours == theirs for ours, theirs in zip(new, old, strict=True))


def _agree(new: tuple[object, ...], old: tuple[object, ...]) -> bool:
    return all(
        ours in BLANK or theirs in BLANK or ours == theirs
        for ours, theirs in zip(new, old, strict=True)
    )
