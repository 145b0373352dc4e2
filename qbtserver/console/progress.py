"""How a study is filling, counted only when a page asks."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q

from collection.models import Enrolment, Study
from collection.studies.steps import STAGE_LABELS, STEP_LABELS
from collection.studies.watching import enrolments_of, flag_counts
from collection.tasks.flags import FLAGS

# A task that was tapped or sung, and so not skipped.
PERFORMED = Q(tap_count__gt=0) | Q(sung=True)


class Tally(NamedTuple):
    name: str
    label: str
    number: int
    explanation: str = ""


def place_label(stage: str, step: str) -> str:
    """For example, "Practice: Listening"."""
    return ": ".join(filter(None, (STAGE_LABELS.get(stage), STEP_LABELS.get(step))))


class Progress:
    def __init__(self, study: Study) -> None:
        self._study = study

    @cached_property
    def participants(self) -> int:
        """Those from an import or the 2013 app too, who have no outcome."""
        return self._study.participants.filter(preview=False).count()

    @cached_property
    def outcomes(self) -> list[Tally]:
        rows = enrolments_of(self._study).values_list("outcome").annotate(Count("pk"))
        counts = Counter(dict(rows))
        return [Tally(name, str(label), counts[name]) for name, label in Enrolment.Outcome.choices]

    @property
    def enrolled(self) -> int:
        return sum(outcome.number for outcome in self.outcomes)

    @cached_property
    def steps(self) -> list[Tally]:
        """Where those who have not ended are, in the order of the session."""
        unfinished = enrolments_of(self._study).filter(outcome=Enrolment.Outcome.IN_PROGRESS)
        rows = unfinished.values_list("stage", "step").annotate(Count("pk"))
        counts = {(stage, step): number for stage, step, number in rows}
        places = [(stage, step) for stage in STAGE_LABELS for step in (*STEP_LABELS, "")]
        return [
            Tally(place[1], place_label(*place), counts[place])
            for place in places
            if place in counts
        ]

    @cached_property
    def takes(self) -> dict[str, int]:
        return self._study.tasks.in_results().aggregate(
            made=Count("pk", filter=PERFORMED),
            skipped=Count("pk", filter=~PERFORMED),
            ranked=Count("score__rank"),
            first=Count("pk", filter=Q(score__rank=1)),
        )

    @cached_property
    def flags(self) -> list[Tally]:
        return [
            Tally(name, FLAGS[name].label, number, FLAGS[name].explanation)
            for name, number in flag_counts(self._study).most_common()
        ]

    @cached_property
    def kept_aside(self) -> int:
        """How many participants sent something that the server had to refuse."""
        affected = self._study.participants.filter(preview=False, refused_uploads__isnull=False)
        return affected.distinct().count()
