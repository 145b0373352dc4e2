"""What an import did, for the person who ran it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from collection.datasets.dataset import Record
from collection.formats import FormatError
from collection.models import Participant
from collection.records.values import Remarks

NOTES_SHOWN = 20
PAPER_HANDEDNESS = "3 left, 2 both, 55 right"


@dataclass
class Report:
    strict: bool  # Whether a value that cannot be stored stops the import.
    codes_in_doubt: bool  # Whether handedness may have other codes than it was read with.
    studies: list[str] = field(default_factory=list)
    new: Counter[str] = field(default_factory=Counter)
    already_here: Counter[str] = field(default_factory=Counter)
    erased: Counter[str] = field(default_factory=Counter)
    handedness: Counter[int | None] = field(default_factory=Counter)
    kept_aside: int = 0
    notes: list[str] = field(default_factory=list)
    notes_not_shown: int = 0

    def note(self, message: str) -> None:
        if len(self.notes) < NOTES_SHOWN:
            self.notes.append(message)
        else:
            self.notes_not_shown += 1

    def review(self, record: Record, remarks: Remarks) -> None:
        if self.strict and remarks.losses:
            raise FormatError(
                f"{record}: {remarks.losses[0]} "
                "Correct it, or add --lenient to import what can be read."
            )
        if remarks:
            self.note(f"{record}: {remarks}")

    def lines(self) -> Iterator[str]:
        yield from self.notes
        if self.notes_not_shown:
            yield f"... and {self.notes_not_shown:,} more."
        for table in ("songs", "users", "tasks"):
            others = {"already here": self.already_here, "erased earlier": self.erased}
            counts = [
                f"{count[table]:,} {words}" for words, count in others.items() if count[table]
            ]
            yield ", ".join([f"{table}: {self.new[table]:,} new", *counts])
        if self.kept_aside:
            yield f"{self.kept_aside:,} rows are also kept aside as they came."
        if self.codes_in_doubt:
            hands = [
                f"{self.handedness[each]} {each.label.lower()}" for each in Participant.Handedness
            ]
            yield f"Handedness: {', '.join(hands)} (the QBT-Extended paper: {PAPER_HANDEDNESS})."
        yield f"Studies: {', '.join(self.studies) or 'none'}"
