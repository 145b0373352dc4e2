"""How a study is filling. Previews count nowhere here."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from collection.models import Enrolment, Recruit, RefusedUpload, Study, Task


class Coverage(NamedTuple):
    """Tasks with taps in each memory condition, tasks that were skipped, and recordings."""

    long_term: int = 0
    short_term: int = 0
    skipped: int = 0
    sung: int = 0


def enrolments_of(study: Study) -> QuerySet[Enrolment]:
    return study.enrolments.filter(preview=False)


def with_payment_facts(enrolments: QuerySet[Enrolment]) -> QuerySet[Any]:
    """Adds `recruiter_id`, `received_tasks` and `refused_uploads`, to go with `expected_tasks`."""
    return enrolments.annotate(
        recruiter_id=F("recruit__recruiter_id"),
        received_tasks=count_of(Task.objects.all(), "user", "participant__user_id"),
        refused_uploads=count_of(RefusedUpload.objects.all(), "participant", "participant"),
    )


def find_enrolments(study: Study, text: str) -> QuerySet[Enrolment]:
    """By recruiter id (even after withdrawal), completion code, user id or help reference."""
    text = text.strip()
    return study.enrolments.filter(
        Q(recruit__digest=Recruit.digest_of(study, text))
        | Q(completion_code__iexact=text)
        | Q(participant__user_id__istartswith=text)
        | Q(session_id__istartswith=text)
    )


def coverage(study: Study) -> dict[str, Coverage]:
    """By song title. A song with no tasks gives zeros."""
    tapped = Q(tap_count__gt=0)
    rows = (
        study.tasks.in_results()
        .values_list("song_id")
        .annotate(
            long_term=Count("pk", filter=tapped & Q(with_music=Task.Memory.LONG_TERM)),
            short_term=Count("pk", filter=tapped & Q(with_music=Task.Memory.SHORT_TERM)),
            skipped=Count("pk", filter=~tapped & Q(sung=False)),
            recordings=Count("pk", filter=Q(sung=True)),
        )
    )
    return defaultdict(Coverage, {title: Coverage(*counts) for title, *counts in rows})


def flag_counts(study: Study) -> Counter[str]:
    counts: Counter[str] = Counter()
    flagged = study.tasks.filter(preview=False).exclude(flags="")
    for flags, tasks in flagged.values_list("flags").annotate(Count("pk")):
        counts.update(dict.fromkeys(flags.split(), tasks))
    return counts


def count_of(rows: QuerySet[Any], field: str, key: str = "pk") -> Coalesce:
    """An annotation: how many of the rows hold this row's `key` in their `field`."""
    own = rows.filter(**{field: OuterRef(key)}).values(field)
    return Coalesce(Subquery(own.annotate(rows=Count("pk")).values("rows")), 0)
