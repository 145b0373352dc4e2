"""Freezing a study's wording and design at the moment that someone meets them."""

from typing import TypeVar

from django.db import transaction

from collection.models import ConsentVersion, DesignVersion, Study

V = TypeVar("V", ConsentVersion, DesignVersion)


def current_version(kind: type[V], study: Study) -> V:
    """The newest version, made now if the study has changed since the last."""
    content = {name: study.as_presented(name) for name in kind.FROZEN}
    versions = kind.objects.filter(study=study).order_by("number")

    def is_current(version: V) -> bool:
        return all(getattr(version, name) == value for name, value in content.items())

    if (newest := versions.last()) and is_current(newest):
        return newest
    with transaction.atomic():
        Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        if (newest := versions.last()) and is_current(newest):
            return newest
        number = newest.number + 1 if newest else 1
        return kind.objects.create(study=study, number=number, **content)
