"""What an import has read, and what became of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

# Wraps a loop to show how far it has come, as `tqdm` does.
Progress = Callable[[Sequence[Any]], Iterable[Any]]


class Remark(NamedTuple):
    where: str  # A file, or a row of a song list.
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


class PackedMelody(NamedTuple):
    label: str
    packed_notes: bytes
    in_use: bool


class AudioFile(NamedTuple):
    """A recording stays in its source until it is stored, so a plan takes little memory."""

    name: str
    sha256: str


@dataclass(frozen=True, slots=True)
class Entry:
    """One song, as its source gives it."""

    where: str
    title: str
    filename: str
    melodies: tuple[PackedMelody, ...] = ()
    audio: AudioFile | None = None
    artist: str = ""
    year: int | None = None
    lyrics: str = ""
    start_time: float | None = None
    end_time: float | None = None
    song_section: str = ""


DETAILS = ("artist", "year", "lyrics", "start_time", "end_time", "song_section")


@dataclass
class Plan:
    path: Path
    entries: list[Entry] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)  # What is left out, and why.
    warnings: list[Remark] = field(default_factory=list)


class Outcome(StrEnum):
    NEW = "new"
    RETITLED = "retitled"  # New, under its title with a suffix.
    COMPLETED = "completed"  # A song that lacked ground truth got what it lacked.
    UNCHANGED = "unchanged"


@dataclass(slots=True)
class Result:
    entry: Entry
    title: str
    outcome: Outcome
    song_id: int | None = None  # None for a new song in a preview.


@dataclass
class Report:
    results: list[Result]
    problems: list[Remark]
    warnings: list[Remark]

    @classmethod
    def of(cls, plan: Plan, results: list[Result]) -> "Report":
        retitled = [
            Remark(
                result.entry.where,
                f"“{result.entry.title}” is taken, so this song is “{result.title}”.",
            )
            for result in results
            if result.outcome is Outcome.RETITLED
        ]
        return cls(results, plan.problems, plan.warnings + retitled)

    @property
    def song_ids(self) -> list[int]:
        return list(dict.fromkeys(result.song_id for result in self.results if result.song_id))

    def summary(self) -> str:
        """For example, “12 new songs, 3 already here, 1 left out.”"""
        counts = Counter(result.outcome for result in self.results)
        new = counts[Outcome.NEW] + counts[Outcome.RETITLED]
        others = {
            "completed": counts[Outcome.COMPLETED],
            "already here": counts[Outcome.UNCHANGED],
            "left out": len(self.problems),
        }
        phrases = [f"{new:,} new song{'' if new == 1 else 's'}"]
        phrases += [f"{count:,} {words}" for words, count in others.items() if count]
        return ", ".join(phrases) + "."
